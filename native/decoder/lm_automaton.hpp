// The part of the language model that one sentence needs, as an automaton that grows on demand.
// A state is the longest n-gram of the model, below the highest order, that the text ends with.
#pragma once

#include <vector>

#include "decoder/flat_map.hpp"
#include "decoder/language_model.hpp"

namespace tensaku {

class LmAutomaton {
 public:
  using State = std::uint32_t;
  using Word = std::uint32_t;
  static constexpr State kNoContext = 0;

  struct Step {
    float score;  // natural logarithm
    State next : 31;
    State is_listed : 1;  // whether the model lists the whole of the state and the word
  };

  explicit LmAutomaton(const LanguageModel& model) : model_(model) { clear(); }

  // Forgets every state and word.
  void clear();
  Word word(std::string_view token);

  Step step(State state, Word word) {
    const Step* known = steps_.find(step_key(state, word));
    return known ? *known : new_step(state, word);
  }

  State start() const { return start_; }
  double end_score(State state) { return step(state, end_).score; }
  std::size_t length(State state) const { return states_[state].length; }
  // The state that remembers only the last word.
  State shortest(State state) const { return states_[state].shortest; }
  const LanguageModel& model() const { return model_; }

 private:
  struct Context {
    std::uint64_t key;
    float backoff;
    std::uint32_t length;
    State shorter;  // without its first word
    State shortest;
  };

  static std::uint64_t step_key(State state, Word word) {
    return (std::uint64_t{state} + 1) << 32 | word;
  }

  Step new_step(State state, Word word);

  const LanguageModel& model_;
  std::vector<Context> states_;
  std::vector<std::uint64_t> hashes_;  // of each word
  FlatMap<Word> words_;
  FlatMap<Step> steps_;
  State start_;
  Word end_;
};

}  // namespace tensaku
