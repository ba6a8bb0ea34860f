// Word translation probabilities in both directions, and the lexical weights of phrase pairs.
// Input: sentence pairs in any order. Output: lex.f2e and lex.e2f, their lines in byte order.
#pragma once

#include <array>
#include <vector>

#include "extraction/sentence_pair.hpp"
#include "support/python.hpp"

namespace tensaku {

// Direct is the target given the source, and inverse the source given the target.
enum Direction { kDirect, kInverse };

class Lexicon {
 public:
  void count(const SentencePair& pair);
  // Turns the counts into probabilities, rounded to the seven decimals that the files hold.
  void estimate(std::size_t vocabulary_size);
  void write(Direction direction, const Vocabulary& vocabulary, ChunkWriter& out) const;
  // The phrase pair must come from a counted sentence pair.
  double weight(Direction direction, const SentencePair& phrases) const;

 private:
  struct Entry {
    WordId source = kNull;
    WordId target = kNull;
    std::uint64_t count = 0;  // 0 marks a free slot
    std::array<double, 2> probability{};
  };

  std::size_t slot_of(WordId source, WordId target) const;
  void add(WordId source, WordId target);

  std::vector<Entry> slots_ = std::vector<Entry>(16);
  std::size_t size_ = 0;
};

}  // namespace tensaku
