// The cheapest alignments of a source with a hypothesis, as M2 (Dahlmeier and Ng 2012) has them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace tensaku::metrics {

using Tokens = std::vector<int>;

constexpr int kMaxTokens = 2000;  // A side. Time and memory grow with the product of the sides.
constexpr int kMaxKept = 2;       // Unchanged tokens inside one edit.

// Steps into the cell (row, column), in the order of the cells that they come from.
enum Step { kDiagonal, kDelete, kInsert };
constexpr Step kSteps[] = {kDiagonal, kDelete, kInsert};
constexpr int rows_of(Step step) { return step != kInsert; }
constexpr int columns_of(Step step) { return step != kDelete; }

// Replaces source[start:end] with hypothesis[first:last].
struct Arc {
  int start, end, first, last;
};

struct Walk {
  int steps, kept;

  bool changes() const { return kept < steps; }
};

// A row for each source offset and a column for each hypothesis offset. It holds the steps on a
// cheapest path of either Levenshtein table: substitution costs 1 in one and 2 in the other.
class Lattice {
 public:
  Lattice(Tokens source, Tokens hypothesis);

  int rows() const { return static_cast<int>(source_.size()) + 1; }
  int columns() const { return static_cast<int>(hypothesis_.size()) + 1; }
  int cell(int row, int column) const { return row * columns() + column; }
  const Tokens& hypothesis() const { return hypothesis_; }

  bool holds(int row, int column) const { return steps_[cell(row, column)] || row + column == 0; }
  // In how many of the two tables this step into the cell lies on a cheapest path.
  int tables(int row, int column, Step step) const {
    const int bits = steps_[cell(row, column)] >> step;
    return (bits & 1) + (bits >> kBitsPerTable & 1);
  }
  bool keeps(int row, int column, Step step) const {
    return step == kDiagonal && source_[row - 1] == hypothesis_[column - 1];
  }

  // Calls visit(arc, walk) for each arc that M2 makes from the start of `within` to a cell in it.
  template <typename Visit>
  void each_arc(const Arc& within, Visit visit) const;
  // The walk that M2 joins into this arc, if it makes the arc at all.
  std::optional<Walk> walk(const Arc& arc) const;

 private:
  static constexpr int kBitsPerTable = 3;

  std::vector<std::uint8_t> back_pointers(int substitution) const;
  void add_cheapest_paths(const std::vector<std::uint8_t>& pointers, int table);

  Tokens source_, hypothesis_;
  std::vector<std::uint8_t> steps_;  // For each cell, a bit for each step and table.
};

// M2 closes the graph in sorted order, so each cell extends the first of the shortest walks to
// its predecessors, and no other, even where another has kept fewer tokens.
template <typename Visit>
void Lattice::each_arc(const Arc& within, Visit visit) const {
  constexpr Walk kNone{4 * kMaxTokens, 0};
  const int width = within.last - within.first + 1;
  std::vector<Walk> above(width + 1, kNone), walks(above);  // Entry 0: the column before.
  bool alive = true;
  for (int row = within.start; row <= within.end && alive; ++row, above.swap(walks)) {
    alive = false;
    for (int at = 1, column = within.first; at <= width; ++at, ++column) {
      Walk best = row == within.start && at == 1 ? Walk{0, 0} : kNone;
      for (Step step : kSteps) {
        const Walk& before = (rows_of(step) ? above : walks)[at - columns_of(step)];
        if (before.steps + 1 >= best.steps || !tables(row, column, step)) continue;
        const int kept = before.kept + keeps(row, column, step);
        if (kept <= kMaxKept) best = {before.steps + 1, kept};
      }
      walks[at] = best;
      if (best.steps == kNone.steps) continue;
      alive = true;
      if (best.changes() || best.steps == 1)
        visit(Arc{within.start, row, within.first, column}, best);
    }
  }
}

}  // namespace tensaku::metrics
