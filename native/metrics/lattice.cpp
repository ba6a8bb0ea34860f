#include "metrics/lattice.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace tensaku::metrics {

Lattice::Lattice(Tokens source, Tokens hypothesis)
    : source_(std::move(source)), hypothesis_(std::move(hypothesis)) {
  if (source_.size() > kMaxTokens || hypothesis_.size() > kMaxTokens)
    throw std::length_error("too many tokens for M2");
  steps_.resize(rows() * columns());
  for (int table : {0, 1}) add_cheapest_paths(back_pointers(table + 1), table);
}

// For each cell, a bit for every step that reaches it at the least cost.
std::vector<std::uint8_t> Lattice::back_pointers(int substitution) const {
  std::vector<std::uint8_t> pointers(steps_.size(), 1 << kInsert);
  std::vector<int> above(columns()), costs(columns());
  for (int column = 0; column < columns(); ++column) costs[column] = column;
  pointers[0] = 0;
  for (int row = 1; row < rows(); ++row) {
    above.swap(costs);
    costs[0] = row;
    pointers[cell(row, 0)] = 1 << kDelete;
    for (int column = 1; column < columns(); ++column) {
      const int diagonal = above[column - 1] + (keeps(row, column, kDiagonal) ? 0 : substitution);
      const int deleted = above[column] + 1, inserted = costs[column - 1] + 1;
      const int least = costs[column] = std::min({diagonal, deleted, inserted});
      pointers[cell(row, column)] = (diagonal == least) << kDiagonal |
                                    (deleted == least) << kDelete | (inserted == least) << kInsert;
    }
  }
  return pointers;
}

void Lattice::add_cheapest_paths(const std::vector<std::uint8_t>& pointers, int table) {
  std::vector<std::uint8_t> on_path(steps_.size());
  on_path.back() = true;
  for (int at = static_cast<int>(steps_.size()) - 1; at > 0; --at) {
    if (!on_path[at]) continue;
    steps_[at] |= pointers[at] << (table * kBitsPerTable);
    for (Step step : kSteps)
      if (pointers[at] >> step & 1) on_path[at - cell(rows_of(step), columns_of(step))] = true;
  }
}

std::optional<Walk> Lattice::walk(const Arc& arc) const {
  std::optional<Walk> found;
  if (holds(arc.start, arc.first) && holds(arc.end, arc.last))
    each_arc(arc, [&](const Arc& made, Walk walk) {
      if (made.end == arc.end && made.last == arc.last) found = walk;
    });
  return found;
}

}  // namespace tensaku::metrics
