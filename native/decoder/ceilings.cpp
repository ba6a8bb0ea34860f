#include "decoder/ceilings.hpp"

namespace tensaku {

// The search adds the same terms in another order.
constexpr double kRounding = 1e-7;

void Ceilings::reset() {
  spans_ = options_.longest_span() * options_.source_length();
  rows_.clear();
  states_.clear();
  cells_.clear();
  ceilings_.clear();
  row(LmAutomaton::kNoContext);
  greatest_gain_.assign(options_.longest_span() + 1, kImpossible);
  for (std::size_t length = 1; length <= options_.longest_span(); ++length) {
    for (std::size_t start = 0; start + length <= options_.source_length(); ++start) {
      const double ceiling = of_jump(kAnyWord, options_.span(start, length));
      if (ceiling == kImpossible) continue;
      const double gain = ceiling - options_.future(start, start + length);
      greatest_gain_[length] = std::max(greatest_gain_[length], gain);
    }
  }
}

Ceilings::Row Ceilings::row(LmAutomaton::State state) {
  const LmAutomaton::State last_word = options_.lm().shortest(state);
  const auto [row, is_new] = rows_.insert(last_word + 1, static_cast<Row>(states_.size()));
  if (is_new) {
    states_.push_back(last_word);
    cells_.resize(cells_.size() + spans_, {kImpossible, kUnknown});
  }
  return row;
}

void Ceilings::fill(Row row, std::size_t span) {
  Cell& cell = cells_[row * spans_ + span];
  cell.first = static_cast<std::uint32_t>(ceilings_.size());
  const OptionRange range = options_.of_span(span);
  for (std::uint32_t index = range.first; index < range.end; ++index) {
    const Option& option = options_[index];
    ceilings_.push_back(option.fixed + options_.lm_ceiling(option, states_[row]) + kRounding);
    const auto& ways = option.towards_previous;
    cell.jump = std::max(cell.jump, ceilings_.back() + std::max(ways[kSwap], ways[kDiscontinuous]));
  }
}

}  // namespace tensaku
