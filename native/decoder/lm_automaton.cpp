#include "decoder/lm_automaton.hpp"

namespace tensaku {

constexpr float kLn10 = 2.302585093f;

void LmAutomaton::clear() {
  states_.assign(1, Context{0, 0, 0, kNoContext, kNoContext});
  hashes_.clear();
  words_.clear();
  steps_.clear();
  start_ = step(kNoContext, word("<s>")).next;
  end_ = word("</s>");
}

LmAutomaton::Word LmAutomaton::word(std::string_view token) {
  const std::uint64_t spelling = hash_bytes(token);
  if (const Word* known = words_.find(spelling)) return *known;
  const std::uint64_t hash = model_.word(token);
  const auto [word, is_new] = words_.insert(hash, static_cast<Word>(hashes_.size()));
  if (is_new) hashes_.push_back(hash);
  return words_.insert(spelling, Word{word}).first;
}

LmAutomaton::Step LmAutomaton::new_step(State state, Word word) {
  const Context context = states_[state];
  Step result = state == kNoContext ? Step{0, kNoContext, true} : step(context.shorter, word);
  // An n-gram is listed only if the one without its first word is.
  const auto ngram = result.is_listed ? model_.find(context.key, hashes_[word]) : std::nullopt;
  result.score = ngram ? kLn10 * ngram->probability : result.score + context.backoff;
  result.is_listed = ngram.has_value();
  if (ngram && context.length + 1 < model_.order()) {
    const auto added = static_cast<State>(states_.size());
    states_.push_back({hash_extend(context.key, hashes_[word]), kLn10 * ngram->backoff,
                       context.length + 1, result.next,
                       state == kNoContext ? added : shortest(result.next)});
    result.next = added;
  }
  steps_.insert(step_key(state, word), result);
  return result;
}

}  // namespace tensaku
