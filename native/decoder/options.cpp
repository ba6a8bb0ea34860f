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
  for (std::uint32_t start = 0; start < length_; ++start) {
    std::uint64_t key = 0;
    for (std::uint32_t end = start + 1; end <= std::min(start + longest_, length_); ++end) {
      const auto first = static_cast<std::uint32_t>(options_.size());
      key = hash_extend(key, hash_bytes(tokens[end - 1]));
      add_options({start, end}, key, tokens[start]);
      if (correction) drop_options(first, *correction);
      spans_[span(start, end - start)] = {first, static_cast<std::uint32_t>(options_.size())};
    }
  }
  estimate_future();
}

void Options::add_options(Span span, std::uint64_t key, std::string_view first_token) {
  if (const auto shortlist = shortlists_.find(key); shortlist != shortlists_.end()) {
    translations_ = shortlist->second;
  } else {
    table_.find(key, translations_);
  }
  const bool is_unknown = translations_.empty() && span.end - span.start == 1;
  if (is_unknown) translations_.push_back({first_token, {}});
  for (const Translation& translation : translations_) {
    options_.push_back(make_option(span, translation, is_unknown));
  }
  const auto first = options_.end() - translations_.size();
  const auto end = first + std::min(table_limit_, translations_.size());
  std::partial_sort(first, end, options_.end(), [](const Option& a, const Option& b) {
    return a.estimate != b.estimate ? a.estimate > b.estimate : a.first_word < b.first_word;
  });
  if (end == options_.end()) return;
  for (auto option = first; option != end; ++option)
    shortlists_[key].push_back(option->translation);
  options_.erase(end, options_.end());
}

// Of the options from `first` on, drops those that spell no part of the correction.
void Options::drop_options(std::size_t first, std::string_view correction) {
  const auto is_useless = [&](const Option& option) {
    return !spells_part_of(option.translation.text, correction);
  };
  options_.erase(std::remove_if(options_.begin() + first, options_.end(), is_useless),
                 options_.end());
}

Option Options::make_option(Span span, const Translation& translation, bool is_unknown) {
  Option option{};
  option.span = span;
  option.translation = translation;
  option.is_unknown = is_unknown;
  option.first_word = static_cast<std::uint32_t>(words_.size());
  const double lm_score = add_words(translation.text);
  option.end_word = static_cast<std::uint32_t>(words_.size());
  Features features{};
  add_fixed_features(option, features);
  option.fixed = std::inner_product(features.begin(), features.end(), weights_.begin(), 0.0);
  option.estimate = option.fixed + weights_[kLanguageModel] * lm_score;
  option.signature = hash_extend(mix(span.start), span.end);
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
