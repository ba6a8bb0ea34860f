// Discounts the counts and mixes each order with the one below.
// Input: adjusted counts in context order. Output: see Model. All values are log10.
#pragma once

#include "kneser_ney/discounts.hpp"
#include "kneser_ney/ngram.hpp"

namespace tensaku {

// An n-gram's record is its words backwards, then a float.
struct Model {
  Merge lower;                     // probabilities, each led by a byte of its order, sorted
  std::unique_ptr<Spool> highest;  // probabilities of the highest order, in context order
  Spools backoffs;                 // by length, sorted, for the n-grams that are contexts
};

Model interpolate(Spools contexts, const std::vector<Discounts>& discounts,
                  std::size_t vocabulary_size, const Workspace& workspace);

}  // namespace tensaku
