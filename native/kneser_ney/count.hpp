// Counts each word of the text with its longest context.
// Input: a token file. Output: records of context and word, in context order.
#pragma once

#include "kneser_ney/ngram.hpp"

namespace tensaku {

// The n-gram that sorts last when read backwards, and how often each of its suffixes occurs.
// lmplz puts these raw counts, not the adjusted ones, into its discount statistics. With a small
// vocabulary that moves probabilities in the third decimal, so we do as it does.
struct LastNgram {
  std::array<WordId, kHighestOrder> backwards{};
  std::array<std::uint64_t, kHighestOrder> counts{};  // by length - 1

  void observe(const WordId* ngram_backwards, std::size_t length);
};

struct Counts {
  Vocabulary vocabulary;
  LastNgram last;
  Merge ngrams;
};

Counts count_ngrams(LineReader& text, std::size_t order, const Workspace& workspace);

}  // namespace tensaku
