// Upper bounds on what an option adds to a hypothesis, given no more than its last target word.
// They cover the fixed features and the language model, and are worked out when first asked for.
#pragma once

#include <vector>

#include "decoder/options.hpp"

namespace tensaku {

class Ceilings {
 public:
  using Row = std::uint32_t;
  static constexpr Row kAnyWord = 0;

  explicit Ceilings(Options& options) : options_(options) {}

  // Call once the options are collected.
  void reset();
  // The bounds for hypotheses that end with the same word as `state`.
  Row row(LmAutomaton::State state);

  // Also covers the orientation towards the previous phrase, which must not be monotone.
  double of_jump(Row row, std::size_t span) {
    const Cell& cell = cells_[row * spans_ + span];
    if (cell.first == kUnknown) fill(row, span);
    return cell.jump;
  }

  // One for each option of the span. Valid until the next call.
  const double* of_options(Row row, std::size_t span) {
    of_jump(row, span);
    return ceilings_.data() + cells_[row * spans_ + span].first;
  }

  // The most by which a jump to a span of this length can beat the span's future estimate.
  double greatest_gain(std::size_t length) const { return greatest_gain_[length]; }

 private:
  static constexpr std::uint32_t kUnknown = ~std::uint32_t{0};

  struct Cell {
    double jump;
    std::uint32_t first;  // in ceilings_
  };

  void fill(Row row, std::size_t span);

  Options& options_;
  std::size_t spans_ = 0;
  FlatMap<Row> rows_;
  std::vector<LmAutomaton::State> states_;  // of each row
  std::vector<Cell> cells_;
  std::vector<double> ceilings_;
  std::vector<double> greatest_gain_;
};

}  // namespace tensaku
