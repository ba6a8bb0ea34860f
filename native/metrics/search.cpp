#include "metrics/search.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

namespace tensaku::metrics {
namespace {

// Each weight outweighs any sum of the one before it.
using Weight = std::int64_t;
constexpr Weight kEdit = 1, kStep = Weight{1} << 16, kMatch = -(Weight{1} << 32);
constexpr Weight kUnreached = Weight{1} << 60;

// The search over all arcs is quadratic in the cells, so longer sentences go without it.
constexpr int kMostCellsForAllArcs = 121 * 121;

// A way to reach a cell: its weight, and the cell where its last arc begins.
struct Path {
  Weight weight = kUnreached;
  int origin = 0;
  bool changes = true;

  void offer(const Path& other) {
    if (other.weight < weight) *this = other;
  }
};

Weight weight_of(Walk walk) { return walk.steps * kStep + walk.changes() * kEdit; }

// Gives each cell its lightest path: offers it the matches that end there, then calls
// visit(row, column, paths), in sorted order.
template <typename Visit>
std::vector<Path> sweep(const Lattice& lattice, const std::vector<Match>& matches, Visit visit) {
  std::vector<Path> paths(lattice.rows() * lattice.columns());
  paths[0].weight = 0;
  auto match = matches.begin();
  for (int row = 0; row < lattice.rows(); ++row) {
    for (int column = 0; column < lattice.columns(); ++column) {
      if (!lattice.holds(row, column)) continue;
      for (; match != matches.end() && match->arc.end == row && match->arc.last == column;
           ++match) {
        const int from = lattice.cell(match->arc.start, match->arc.first);
        paths[lattice.cell(row, column)].offer({paths[from].weight + kMatch, from, match->changes});
      }
      visit(row, column, paths);
    }
  }
  return paths;
}

// Linear in the cells: an unmatched edit is a state that a path stays in, and needs no arc.
// This admits every arc of M2, and a few that its way of joining walks overlooks.
std::vector<Path> search_states(const Lattice& lattice, const std::vector<Match>& matches) {
  using OpenEdits = std::array<Path, kMaxKept + 1>;  // By the tokens kept so far.
  std::vector<OpenEdits> two_rows(2 * lattice.columns());
  return sweep(lattice, matches, [&](int row, int column, std::vector<Path>& paths) {
    Path& best = paths[lattice.cell(row, column)];
    OpenEdits edits;
    for (Step step : kSteps) {
      if (!lattice.tables(row, column, step)) continue;
      const int from_row = row - rows_of(step), from_column = column - columns_of(step);
      const int from = lattice.cell(from_row, from_column);
      const bool keeps = lattice.keeps(row, column, step);
      (keeps ? best : edits[0]).offer({paths[from].weight + weight_of({1, keeps}), from, !keeps});
      const OpenEdits& before = two_rows[lattice.cell(from_row % 2, from_column)];
      for (int kept = 0; kept + keeps <= kMaxKept; ++kept)
        edits[kept + keeps].offer({before[kept].weight + kStep, before[kept].origin});
    }
    for (const Path& edit : edits) best.offer(edit);
    two_rows[lattice.cell(row % 2, column)] = edits;
  });
}

std::vector<Path> search_all_arcs(const Lattice& lattice, const std::vector<Match>& matches) {
  return sweep(lattice, matches, [&](int row, int column, std::vector<Path>& paths) {
    const int from = lattice.cell(row, column);
    const Arc rest{row, lattice.rows() - 1, column, lattice.columns() - 1};
    lattice.each_arc(rest, [&](const Arc& arc, Walk walk) {
      paths[lattice.cell(arc.end, arc.last)].offer(
          {paths[from].weight + weight_of(walk), from, walk.changes()});
    });
  });
}

std::vector<Arc> trace(const std::vector<Path>& paths, int columns) {
  std::vector<Arc> edits;
  for (int at = static_cast<int>(paths.size()) - 1; at > 0; at = paths[at].origin) {
    const int from = paths[at].origin;
    if (paths[at].changes)
      edits.push_back({from / columns, at / columns, from % columns, at % columns});
  }
  std::reverse(edits.begin(), edits.end());
  return edits;
}

}  // namespace

std::vector<Arc> best_edits(const Lattice& lattice, const std::vector<Match>& matches) {
  const std::vector<Path> paths = search_states(lattice, matches);
  const std::vector<Arc> edits = trace(paths, lattice.columns());
  const auto is_an_arc = [&](const Arc& edit) {
    const Weight weight = paths[lattice.cell(edit.end, edit.last)].weight -
                          paths[lattice.cell(edit.start, edit.first)].weight;
    if (weight == kMatch) return true;
    const auto walk = lattice.walk(edit);
    return walk && weight_of(*walk) == weight;
  };
  if (paths.size() > kMostCellsForAllArcs || std::all_of(edits.begin(), edits.end(), is_an_arc))
    return edits;
  return trace(search_all_arcs(lattice, matches), lattice.columns());
}

}  // namespace tensaku::metrics
