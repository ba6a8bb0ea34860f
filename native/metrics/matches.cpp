#include "metrics/matches.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <tuple>

namespace tensaku::metrics {
namespace {

// Every arc over the edit's span whose stretch of the hypothesis spells one of its corrections.
std::vector<Arc> spellings(const Lattice& lattice, const GoldEdit& edit) {
  std::vector<Arc> arcs;
  for (const Tokens& text : edit.corrections) {
    const int size = static_cast<int>(text.size());
    if (size == 0 && edit.start == edit.end) continue;
    for (int first = 0; first + size < lattice.columns(); ++first)
      if (lattice.holds(edit.start, first) &&
          std::equal(text.begin(), text.end(), lattice.hypothesis().begin() + first))
        arcs.push_back({edit.start, edit.end, first, first + size});
  }
  return arcs;
}

// The sorted list of all insertion arcs in one row. It is quadratic in size, so only places in
// it are computed. A single step that both tables hold stands in it twice.
class InsertionList {
 public:
  InsertionList(const Lattice& lattice, int row)
      : lattice_(lattice), row_(row), reach_(lattice.columns()), places_(lattice.columns() + 1) {
    for (int column = lattice.columns() - 2; column >= 0; --column)
      if (lattice.tables(row, column + 1, kInsert)) reach_[column] = reach_[column + 1] + 1;
    for (int column = 0; column < lattice.columns(); ++column)
      places_[column + 1] = places_[column] + reach_[column] + doubled(column);
  }

  int size() const { return places_.back(); }
  bool holds(const Arc& arc) const { return arc.last - arc.first <= reach_[arc.first]; }
  int last_place(const Arc& arc) const {
    return places_[arc.first] + doubled(arc.first) + arc.last - arc.first - 1;
  }
  int first_place(const Arc& arc) const {
    return arc.last - arc.first == 1 ? places_[arc.first] : last_place(arc);
  }
  // The first arc that starts where this one ends, or the end of the list.
  int after(const Arc& arc) const { return reach_[arc.last] ? places_[arc.last] : size(); }
  // The last arc that ends where this one starts, or -1.
  int before(const Arc& arc) const {
    if (!lattice_.tables(row_, arc.first, kInsert)) return -1;
    return last_place({row_, row_, arc.first - 1, arc.first});
  }

 private:
  bool doubled(int column) const {
    return reach_[column] && lattice_.tables(row_, column + 1, kInsert) == 2;
  }

  const Lattice& lattice_;
  int row_;
  std::vector<int> reach_;   // How many tokens in a row can be inserted from each column.
  std::vector<int> places_;  // Where the arcs from each column begin.
};

struct Candidate {
  int place, edit;
  Arc arc;
};

std::vector<Candidate> candidates_in(const InsertionList& list, const Lattice& lattice,
                                     const std::vector<const GoldEdit*>& edits) {
  std::vector<Candidate> found;
  for (int edit = 0; edit < static_cast<int>(edits.size()); ++edit)
    for (const Arc& arc : spellings(lattice, *edits[edit]))
      if (list.holds(arc))
        for (int place = list.first_place(arc); place <= list.last_place(arc); ++place)
          found.push_back({place, edit, arc});
  std::sort(found.begin(), found.end(), [](const Candidate& a, const Candidate& b) {
    return std::tie(a.place, a.edit) < std::tie(b.place, b.edit);
  });
  return found;
}

// M2 visits the list from its two ends in turn. A match uses up its gold edit and those nearer
// that end, and the visit goes on at the same end, from the arc that adjoins the match.
void match_insertions(const Lattice& lattice, const std::vector<const GoldEdit*>& edits,
                      std::vector<Match>& matches) {
  const InsertionList list(lattice, edits.front()->start);
  const std::vector<Candidate> candidates = candidates_in(list, lattice, edits);
  int left = 0, right = list.size() - 1;
  int first_edit = 0, last_edit = static_cast<int>(edits.size()) - 1;
  const auto open = [&](const Candidate& c) {
    return left <= c.place && c.place <= right && first_edit <= c.edit && c.edit <= last_edit;
  };
  for (bool from_left = true;;) {
    const auto lowest = std::find_if(candidates.begin(), candidates.end(), open);
    if (lowest == candidates.end()) return;
    const auto highest = std::find_if(candidates.rbegin(), candidates.rend(), open);
    // How many visits pass before each end comes to its candidate.
    const int left_wait = 2 * (lowest->place - left) + !from_left;
    const int right_wait = 2 * (right - highest->place) + from_left;
    const int wait = std::min(left_wait, right_wait);
    left += (wait + from_left) / 2;
    right -= (wait + !from_left) / 2;
    from_left = left_wait < right_wait;
    if (from_left) {
      matches.push_back({lowest->arc, true});
      first_edit = lowest->edit + 1;
      left = list.after(lowest->arc);
    } else {
      matches.push_back({highest->arc, true});
      last_edit = highest->edit - 1;
      right = list.before(highest->arc);
    }
  }
}

void match_replacement(const Lattice& lattice, const GoldEdit& edit, std::vector<Match>& matches) {
  for (const Arc& arc : spellings(lattice, edit))
    if (const auto walk = lattice.walk(arc)) matches.push_back({arc, walk->changes()});
}

}  // namespace

std::vector<Match> find_matches(const Lattice& lattice, const std::vector<GoldEdit>& gold) {
  std::vector<Match> matches;
  std::map<int, std::vector<const GoldEdit*>> insertions;
  for (const GoldEdit& edit : gold) {
    if (edit.start < 0 || edit.end < edit.start || edit.end >= lattice.rows())
      throw std::invalid_argument("a gold edit lies outside its sentence");
    if (edit.start == edit.end)
      insertions[edit.start].push_back(&edit);
    else
      match_replacement(lattice, edit, matches);
  }
  for (const auto& at_offset : insertions) match_insertions(lattice, at_offset.second, matches);
  std::stable_sort(matches.begin(), matches.end(), [](const Match& a, const Match& b) {
    return std::tie(a.arc.end, a.arc.last) < std::tie(b.arc.end, b.arc.last);
  });
  return matches;
}

}  // namespace tensaku::metrics
