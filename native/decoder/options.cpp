#include "decoder/options.hpp"

#include <numeric>

#include "support/vocabulary.hpp"

namespace tensaku {
namespace {

bool spells_part_of(std::string_view tokens, std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    if (spelt_length(tokens, text)) return true;
  }
  return false;
}

}  // namespace

void Options::collect(std::string_view sentence, std::optional<std::string_view> correction) {
  std::vector<std::string_view> tokens;
  for_each_token(sentence, [&](std::string_view token) { tokens.push_back(token); });
  length_ = tokens.size();
  longest_ = std::min(length_, table_.longest_source());
  lm_.clear();
  words_.clear();
  options_.clear();
  spans_.assign(longest_ * length_, {});
  for (std::size_t start = 0; start < length_; ++start) {
    std::uint64_t key = 0;
    for (std::size_t length = 1; length <= std::min(longest_, length_ - start); ++length) {
      key = hash_extend(key, hash_bytes(tokens[start + length - 1]));
      add_span(start, length, key, tokens[start], correction);
    }
  }
  estimate_future();
}

void Options::add_span(std::size_t start, std::size_t length, std::uint64_t key,
                       std::string_view token, std::optional<std::string_view> correction) {
  const std::size_t first = options_.size();
  table_.find(key, translations_);
  const bool is_unknown = translations_.empty() && length == 1;
  if (is_unknown) translations_.push_back({token, {}});
  for (const Translation& translation : translations_) {
    options_.push_back(make_option(start, start + length, translation, is_unknown));
  }
  const auto begin = options_.begin() + first;
  auto end = begin + std::min(table_limit_, translations_.size());
  std::partial_sort(begin, end, options_.end(), [](const Option& a, const Option& b) {
    return a.estimate != b.estimate ? a.estimate > b.estimate : a.first_word < b.first_word;
  });
  if (correction) {
    end = std::remove_if(begin, end, [&](const Option& option) {
      return !spells_part_of(option.translation.text, *correction);
    });
  }
  options_.erase(end, options_.end());
  spans_[span(start, length)] = {static_cast<std::uint32_t>(first),
                                 static_cast<std::uint32_t>(options_.size())};
}

Option Options::make_option(std::size_t start, std::size_t end, const Translation& translation,
                            bool is_unknown) {
  Option option{};
  option.span = {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end)};
  option.translation = translation;
  option.is_unknown = is_unknown;
  option.first_word = static_cast<std::uint32_t>(words_.size());
  const double lm_score = add_words(translation.text);
  option.end_word = static_cast<std::uint32_t>(words_.size());
  Features features{};
  add_fixed_features(option, features);
  option.fixed = std::inner_product(features.begin(), features.end(), weights_.begin(), 0.0);
  option.estimate = option.fixed + weights_[kLanguageModel] * lm_score;
  option.signature = hash_extend(mix(start), end);
  for (std::size_t way = 0; way < kOrientations; ++way) {
    const auto& scores = translation.scores.reordering;
    const float next = scores[kTowardsNext + way];
    option.towards_previous[way] = weights_[kTowardsPrevious + way] * scores[way];
    option.towards_next[way] = weights_[kTowardsNext + way] * next;
    option.signature = hash_extend(option.signature, from_bytes<std::uint32_t>(&next));
  }
  return option;
}

// Returns the words' unweighted score.
double Options::add_words(std::string_view text) {
  const std::size_t first = words_.size();
  double score = 0;
  State state = LmAutomaton::kNoContext;
  for_each_token(text, [&](std::string_view token) {
    const LmAutomaton::Word word = lm_.word(token);
    const LmAutomaton::Step step = lm_.step(state, word);
    score += step.score;
    state = step.next;
    words_.push_back({word, state, -score});
  });
  for (std::size_t at = first; at < words_.size(); ++at) words_[at].rest += score;
  return score;
}

void Options::add_fixed_features(const Option& option, Features& features) const {
  features[kWordPenalty] -= option.end_word - option.first_word;
  features[kPhrasePenalty] += 1;
  for (std::size_t score = 0; score < kPhraseScores; ++score) {
    features[kTranslationModel + score] += option.translation.scores.phrase[score];
  }
  if (option.is_unknown) features[kUnknownWordPenalty] += kLowestScore;
}

// While the model lists all that is known together with the next word, a longer context may make
// that word certain. From the first word where it does not, longer contexts can only add back-offs.
double Options::lm_ceiling(const Option& option, State known) {
  if (weights_[kLanguageModel] < 0 || !lm_.model().is_bounded()) return -kImpossible;
  double score = 0;
  bool is_open = true;
  for (std::uint32_t at = option.first_word; at < option.end_word; ++at) {
    const TargetWord& word = words_[at];
    const LmAutomaton::Step step = lm_.step(known, word.word);
    is_open = is_open && step.is_listed && lm_.length(known) + 1 < lm_.model().order();
    known = step.next;
    if (is_open) continue;
    score += step.score;
    if (known == word.state) return weights_[kLanguageModel] * (score + word.rest);
  }
  return weights_[kLanguageModel] * score;
}

void Options::estimate_future() {
  const std::size_t row = length_ + 1;
  future_.assign(row * row, kImpossible);
  for (std::size_t start = row; start-- > 0;) {
    future_[start * row + start] = 0;
    for (std::size_t length = 1; length <= std::min(longest_, length_ - start); ++length) {
      const OptionRange range = of_span(span(start, length));
      if (range.first == range.end) continue;
      for (std::size_t end = start + length; end < row; ++end) {
        double& best = future_[start * row + end];
        best = std::max(best, options_[range.first].estimate + future(start + length, end));
      }
    }
  }
}

}  // namespace tensaku
