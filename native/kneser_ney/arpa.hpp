// Joins probabilities with backoff weights, and writes them as an ARPA file.
// Input: a Model. Output: each order's n-grams in the order that the model holds them.
#pragma once

#include "kneser_ney/interpolate.hpp"

namespace tensaku {

void write_arpa(Model model, const std::vector<OrderStatistics>& statistics,
                const Vocabulary& vocabulary, ChunkWriter& out);

}  // namespace tensaku
