#include "decoder/search.hpp"

#include <tuple>

namespace tensaku {

const Lattice& Search::run(const Limits& limits, std::optional<std::string_view> correction) {
  const auto length = static_cast<std::uint32_t>(options_.source_length());
  limits_ = limits;
  correction_ = correction;
  ceilings_.reset();
  while (boundaries_.size() <= length) boundaries_.push_back(hash_extend(0, boundaries_.size()));
  const LmAutomaton::State start = options_.lm().start();
  gaps_.assign(1, {0, length});
  hypotheses_.assign(
      1, {0, options_.future(0, length), {}, 0, {}, 0, 1, start, ceilings_.row(start), 0});
  stack_starts_ = {0, 1};
  lattice_.nodes.assign(1, {0, 0});
  lattice_.arcs.clear();
  if (hypotheses_[0].total == kImpossible) return lattice_;
  for (std::size_t covered = 1; covered < length; ++covered) {
    fill_stack(covered);
    stack_.close([&](const Stack::Group& group) { keep(group); });
    stack_starts_.push_back(static_cast<std::uint32_t>(hypotheses_.size()));
  }
  fill_stack(length);
  const std::size_t first_arc = lattice_.arcs.size();
  stack_.close([&](const Stack::Group& group) { stack_.append_arcs(group, lattice_.arcs); });
  add_node(first_arc);
  return lattice_;
}

void Search::fill_stack(std::size_t covered) {
  checkpoint_();
  stack_.reset(limits_.stack, limits_.beam);
  is_last_stack_ = covered == options_.source_length();
  const auto longest = static_cast<std::uint32_t>(std::min(covered, options_.longest_span()));
  const auto first = [&](std::size_t length) { return stack_starts_[covered - length]; };
  for (std::uint32_t length = 1; length <= longest; ++length) {
    for (auto from = first(length); from < first(length - 1); ++from) {
      continue_monotone(from, length);
    }
  }
  if (limits_.distortion == 0u) return;
  for (std::uint32_t length = 1; length <= longest; ++length) {
    if (ceilings_.greatest_gain(length) == kImpossible) continue;
    for (auto from = first(length); from < first(length - 1); ++from) try_jumps(from, length);
  }
}

void Search::continue_monotone(std::uint32_t from, std::uint32_t length) {
  const Hypothesis& hypothesis = hypotheses_[from];
  const Span span{hypothesis.span.end, hypothesis.span.end + length};
  for (std::uint32_t at = hypothesis.first_gap; at < hypothesis.end_gap; ++at) {
    const Span gap = gaps_[at];
    if (gap.start == span.start && span.end <= gap.end) return extend(from, gap, span);
  }
}

void Search::try_jumps(std::uint32_t from, std::uint32_t length) {
  const Hypothesis& hypothesis = hypotheses_[from];
  const double per_token = options_.weights()[kDistortion];
  const double base = hypothesis.total + std::max(hypothesis.towards_next[kSwap],
                                                  hypothesis.towards_next[kDiscontinuous]);
  double reach = limits_.distortion.value_or(options_.source_length());
  if (per_token > 0) {
    // Taking a span out of a gap never raises the estimate of the two together.
    const double spare = base + ceilings_.greatest_gain(length) - stack_.threshold();
    if (spare < per_token) return;
    reach = std::min(reach, spare / per_token);
  }
  const std::uint32_t here = hypothesis.span.end;
  const auto farthest = static_cast<std::uint32_t>(std::min(reach, 1e9));
  const std::size_t spans = options_.span(0, length);
  for (std::uint32_t at = hypothesis.first_gap; at < hypothesis.end_gap; ++at) {
    const Span gap = gaps_[at];
    if (gap.end - gap.start < length) continue;
    const double outside = base - options_.future(gap.start, gap.end);
    const std::uint32_t last = std::min(gap.end - length, here + farthest);
    for (auto start = std::max(gap.start, here - std::min(here, farthest)); start <= last;
         ++start) {
      const double rest = outside + options_.future(gap.start, start) +
                          options_.future(start + length, gap.end) - per_token * jump(here, start);
      if (rest + ceilings_.of_jump(Ceilings::kAnyWord, spans + start) >= stack_.threshold() &&
          rest + ceilings_.of_jump(hypothesis.row, spans + start) >= stack_.threshold() &&
          start != here) {
        extend(from, gap, {start, start + length});
      }
    }
  }
}

// Offers the stack each option of a span that lies in `gap`.
void Search::extend(std::uint32_t from, Span gap, Span span) {
  const std::size_t number = options_.span(span.start, span.end - span.start);
  const OptionRange range = options_.of_span(number);
  if (range.first == range.end) return;
  const Hypothesis& hypothesis = hypotheses_[from];
  if (!can_return(hypothesis, span)) return;
  const Orientation way = orientation(hypothesis.span, span);
  const double moved = hypothesis.score + hypothesis.towards_next[way] -
                       options_.weights()[kDistortion] * jump(hypothesis.span.end, span.start);
  const double future = hypothesis.total - hypothesis.score - options_.future(gap.start, gap.end) +
                        options_.future(gap.start, span.start) + options_.future(span.end, gap.end);
  const double* ceiling = ceilings_.of_options(hypothesis.row, number);
  for (std::uint32_t index = range.first; index < range.end; ++index, ++ceiling) {
    const Option& option = options_[index];
    double score = moved + option.towards_previous[way];
    if (!(score + future + *ceiling >= stack_.threshold())) continue;
    std::uint32_t written = hypothesis.written;
    if (correction_ && !write(option, written)) continue;
    LmAutomaton::State state = hypothesis.state;
    double lm_score = options_.lm_score(option, state);
    if (is_last_stack_) lm_score += options_.lm().end_score(state);
    score += option.fixed + options_.weights()[kLanguageModel] * lm_score;
    if (score + future < stack_.threshold()) continue;
    const std::uint64_t key = hash_extend(coverage_with(hypothesis, span) + option.signature,
                                          std::uint64_t{written} << 32 | state);
    stack_.add(key, {score, from, index}, score + future, state, written);
  }
}

// Whether the way back from the span to the first uncovered token is within the distortion limit.
bool Search::can_return(const Hypothesis& hypothesis, Span span) const {
  const std::uint32_t leftmost = gaps_[hypothesis.first_gap].start;
  return !limits_.distortion || span.start == leftmost ||
         span.end - leftmost <= *limits_.distortion;
}

// Advances through the correction. False if the option does not fit there.
bool Search::write(const Option& option, std::uint32_t& written) const {
  const std::size_t spelt = spelt_length(option.translation.text, correction_->substr(written));
  written += spelt;
  return spelt > 0 && is_last_stack_ == (written == correction_->size());
}

void Search::keep(const Stack::Group& group) {
  const std::size_t first_arc = lattice_.arcs.size();
  stack_.append_arcs(group, lattice_.arcs);
  add_node(first_arc);
  const Arc& best = lattice_.arcs[first_arc];
  const Hypothesis& previous = hypotheses_[best.from];
  const Option& option = options_[best.option];
  const Span span = option.span;
  const auto first_gap = static_cast<std::uint32_t>(gaps_.size());
  for (std::uint32_t at = previous.first_gap; at < previous.end_gap; ++at) {
    const Span gap = gaps_[at];
    if (gap.start < span.start) gaps_.push_back({gap.start, std::min(gap.end, span.start)});
    if (span.end < gap.end) gaps_.push_back({std::max(gap.start, span.end), gap.end});
  }
  hypotheses_.push_back({best.score, group.total, option.towards_next,
                         coverage_with(previous, span), span, first_gap,
                         static_cast<std::uint32_t>(gaps_.size()), group.state,
                         ceilings_.row(group.state), group.written});
}

// The node takes the arcs from `first_arc` on.
void Search::add_node(std::size_t first_arc) {
  std::vector<Arc>& arcs = lattice_.arcs;
  std::sort(arcs.begin() + first_arc, arcs.end(), [](const Arc& a, const Arc& b) {
    return std::tie(b.score, a.from, a.option) < std::tie(a.score, b.from, b.option);
  });
  lattice_.nodes.push_back(
      {static_cast<std::uint32_t>(first_arc), static_cast<std::uint32_t>(arcs.size())});
}

}  // namespace tensaku
