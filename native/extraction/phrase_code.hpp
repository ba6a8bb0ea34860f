// Phrases and their links as bytes, for sorting. Coded phrases sort as their text does in a
// Moses table, so that the tables come out in the order of `LC_ALL=C sort`.
#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "extraction/sentence_pair.hpp"

namespace tensaku {

constexpr std::size_t kLongestPhrase = 20;

// A token is its rank, big-endian in as few bytes as the vocabulary allows.
class PhraseCode {
 public:
  explicit PhraseCode(const Vocabulary& vocabulary)
      : words_(vocabulary.size()), ranks_(vocabulary.size()) {
    std::vector<std::string> spelt;
    for (WordId word = 0; word < words_.size(); ++word) {
      spelt.push_back(std::string(vocabulary[word]) + ' ');
    }
    std::iota(words_.begin(), words_.end(), 0);
    std::sort(words_.begin(), words_.end(), [&](WordId a, WordId b) { return spelt[a] < spelt[b]; });
    for (WordId rank = 0; rank < words_.size(); ++rank) ranks_[words_[rank]] = rank;
    while (words_.size() >> (8 * width_)) ++width_;
    put_word(separator_, kSeparator);
  }

  WordId rank(WordId word) const { return ranks_[word]; }
  WordId word(WordId rank) const { return words_[rank]; }
  std::size_t width() const { return width_; }
  // What ends each phrase.
  std::string_view separator() const { return separator_; }

  void put_word(std::string& out, WordId word) const {
    for (std::size_t byte = width_; byte-- > 0;) out += static_cast<char>(rank(word) >> (8 * byte));
  }

  // The bytes of the phrase at `at`, with its separator. Moves past them.
  std::string_view take_phrase(const char*& at) const {
    const char* const start = at;
    while (take_word(at) != kSeparator) continue;
    return {start, static_cast<std::size_t>(at - start)};
  }

  void decode(std::string_view phrase, std::vector<WordId>& words) const {
    const char* at = phrase.data();
    words.resize(phrase.size() / width_ - 1);
    for (WordId& word : words) word = take_word(at);
  }

 private:
  WordId take_word(const char*& at) const {
    WordId rank = 0;
    for (std::size_t byte = 0; byte < width_; ++byte) {
      rank = rank << 8 | static_cast<unsigned char>(*at++);
    }
    return words_[rank];
  }

  std::vector<WordId> words_;
  std::vector<WordId> ranks_;
  std::size_t width_ = 1;
  std::string separator_;
};

// Links are their number, then a source and a target byte for each. No phrase pair lacks links,
// so the number 0 is free to stand for the usual case: each token linked to its opposite alone.
inline std::string_view take_links(const char*& at) {
  const char* const start = at;
  const std::size_t links = take_varint(at);
  at += 2 * links;
  return {start, static_cast<std::size_t>(at - start)};
}

inline void decode_links(std::string_view code, std::size_t target_size, std::vector<Link>& links) {
  const char* at = code.data();
  const std::size_t listed = take_varint(at);
  links.resize(listed > 0 ? listed : target_size);
  for (std::uint32_t i = 0; i < links.size(); ++i) {
    links[i].source = listed > 0 ? at[2 * i] : i;
    links[i].target = listed > 0 ? at[2 * i + 1] : i;
  }
}

}  // namespace tensaku
