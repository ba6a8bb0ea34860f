// The translation options of one sentence, with the estimates and bounds that the search needs.
#pragma once

#include <limits>
#include <optional>
#include <unordered_map>

#include "decoder/lm_automaton.hpp"
#include "decoder/phrase_table.hpp"

namespace tensaku {

constexpr double kImpossible = -std::numeric_limits<double>::infinity();

// The source tokens of a phrase. Before the first phrase, both are 0.
struct Span {
  std::uint32_t start = 0, end = 0;
};

// Scores are weighted unless they say otherwise.
struct Option {
  double fixed;     // the features that depend on nothing around the phrase
  double estimate;  // those, and the language model with no context
  std::array<double, kOrientations> towards_previous, towards_next;
  std::uint64_t signature;  // of the span and towards_next: what later phrases can tell apart
  Span span;
  std::uint32_t first_word, end_word;  // in Options::words_
  Translation translation;
  bool is_unknown;
};

struct OptionRange {
  std::uint32_t first = 0, end = 0;
};

class Options {
 public:
  using State = LmAutomaton::State;

  Options(const PhraseTable& table, const LanguageModel& model, const Features& weights,
          std::size_t table_limit)
      : table_(table), lm_(model), weights_(weights), table_limit_(table_limit) {}

  // Takes the next sentence, which must outlive its use here. Given a `correction`, which has no
  // spaces, keeps only the options that spell some part of it.
  void collect(std::string_view sentence, std::optional<std::string_view> correction);

  std::size_t source_length() const { return length_; }
  std::size_t longest_span() const { return longest_; }
  std::size_t size() const { return options_.size(); }
  const Option& operator[](std::size_t index) const { return options_[index]; }
  // Spans of one length have consecutive numbers.
  std::size_t span(std::size_t start, std::size_t length) const {
    return (length - 1) * length_ + start;
  }
  // The best estimate first.
  OptionRange of_span(std::size_t span) const { return spans_[span]; }
  // The best sum of estimates that covers the tokens from `start` up to `end`.
  double future(std::size_t start, std::size_t end) const {
    return future_[start * (length_ + 1) + end];
  }

  // The unweighted language model score of the option's words after `state`, which it advances.
  double lm_score(const Option& option, State& state) {
    double score = 0;
    for (std::uint32_t at = option.first_word; at < option.end_word; ++at) {
      const TargetWord& word = words_[at];
      const LmAutomaton::Step step = lm_.step(state, word.word);
      score += step.score;
      state = step.next;
      if (state == word.state) {  // what came before the phrase is forgotten
        score += word.rest;
        state = words_[option.end_word - 1].state;
        break;
      }
    }
    return score;
  }

  // No weighted lm_score() is higher after a state that ends with the words of `known`.
  double lm_ceiling(const Option& option, State known);
  // The unweighted features that make up `fixed`.
  void add_fixed_features(const Option& option, Features& features) const;

  LmAutomaton& lm() { return lm_; }
  const Features& weights() const { return weights_; }

 private:
  // A word of a phrase, as the language model sees it with nothing before the phrase.
  struct TargetWord {
    LmAutomaton::Word word;
    State state;  // after it
    double rest;  // the unweighted score of the words after it
  };

  void add_options(Span span, std::uint64_t key, std::string_view first_token);
  void drop_options(std::size_t first, std::string_view correction);
  Option make_option(Span span, const Translation& translation, bool is_unknown);
  double add_words(std::string_view text);
  void estimate_future();

  const PhraseTable& table_;
  LmAutomaton lm_;
  const Features weights_;
  const std::size_t table_limit_;
  std::size_t length_ = 0, longest_ = 0;
  // A common phrase has thousands of translations, so those within the limit are chosen once.
  std::unordered_map<std::uint64_t, std::vector<Translation>> shortlists_;
  std::vector<Translation> translations_;
  std::vector<TargetWord> words_;
  std::vector<Option> options_;
  std::vector<OptionRange> spans_;
  std::vector<double> future_;
};

// How many bytes of `text` the tokens spell from its start, or 0 if they do not.
inline std::size_t spelt_length(std::string_view tokens, std::string_view text) {
  std::size_t at = 0;
  for (const char byte : tokens) {
    if (byte != ' ' && (at == text.size() || text[at++] != byte)) return 0;
  }
  return at;
}

}  // namespace tensaku
