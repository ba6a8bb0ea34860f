// Derives the counts of shorter n-grams: the number of distinct words seen before each.
// Input: counted n-grams in context order. Output: for each length of context, a record a
// context in that order: the context, then each word that follows it and its adjusted count.
#pragma once

#include "kneser_ney/count.hpp"
#include "kneser_ney/discounts.hpp"

namespace tensaku {

struct AdjustedCounts {
  Spools contexts;
  std::vector<OrderStatistics> statistics;  // by length of context
};

AdjustedCounts adjust_counts(Counts& counts, std::size_t order, const Workspace& workspace);

}  // namespace tensaku
