// Stack decoding: stack n holds the best hypotheses that cover n source tokens.
//
// Stacks are filled one at a time from the finished ones, monotone extensions first. Those raise
// the threshold early, and upper bounds (ceilings.hpp) then show that nearly every jump falls short
// without scoring it. The bounds change the time, never the survivors.
#pragma once

#include <functional>

#include "decoder/ceilings.hpp"
#include "decoder/stack.hpp"

namespace tensaku {

struct Limits {
  std::optional<std::size_t> distortion;
  std::size_t stack;
  double beam;  // how far below a stack's best score a hypothesis may be
};

class Search {
 public:
  // `checkpoint` is called before each stack, and may throw to give up.
  Search(Options& options, std::function<void()> checkpoint)
      : options_(options), checkpoint_(std::move(checkpoint)), ceilings_(options) {}

  // Searches the sentence that the options were collected for. Given a `correction`, which has no
  // spaces, only derivations that spell it count. The lattice is valid until the next run.
  const Lattice& run(const Limits& limits, std::optional<std::string_view> correction);

 private:
  // Numbered like the lattice's nodes.
  struct Hypothesis {
    double score;
    double total;  // with the future estimate
    std::array<double, kOrientations> towards_next;
    std::uint64_t coverage;  // a hash
    Span span;               // of the last phrase
    std::uint32_t first_gap, end_gap;
    LmAutomaton::State state;
    Ceilings::Row row;
    std::uint32_t written;
  };

  void fill_stack(std::size_t covered);
  void continue_monotone(std::uint32_t from, std::uint32_t length);
  void try_jumps(std::uint32_t from, std::uint32_t length);
  void extend(std::uint32_t from, Span gap, Span span);
  bool can_return(const Hypothesis& hypothesis, Span span) const;
  bool write(const Option& option, std::uint32_t& written) const;
  void keep(const Stack::Group& group);
  void add_node(std::size_t first_arc);

  std::uint64_t coverage_with(const Hypothesis& hypothesis, Span span) const {
    return hypothesis.coverage + boundaries_[span.end] - boundaries_[span.start];
  }

  Options& options_;
  std::function<void()> checkpoint_;
  Ceilings ceilings_;
  Limits limits_;
  std::optional<std::string_view> correction_;
  bool is_last_stack_;
  Stack stack_;
  Lattice lattice_;
  std::vector<Hypothesis> hypotheses_;
  std::vector<std::uint32_t> stack_starts_;  // in hypotheses_
  std::vector<Span> gaps_;                   // each hypothesis's uncovered stretches, from the left
  std::vector<std::uint64_t> boundaries_;    // a random number for each place between tokens
};

}  // namespace tensaku
