// Corpus BLEU from per-sentence counts, as Moses's MERT computes it: four orders, no smoothing.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace tensaku {

constexpr std::size_t kBleuOrder = 4;
constexpr std::size_t kStatistics = 2 * kBleuOrder + 1;

// Matches and total for each order, then the length of the closest reference.
using Statistics = std::array<std::int32_t, kStatistics>;

inline void add(Statistics& sum, const Statistics& added) {
  for (std::size_t at = 0; at < kStatistics; ++at) sum[at] += added[at];
}

inline void subtract(Statistics& sum, const Statistics& removed) {
  for (std::size_t at = 0; at < kStatistics; ++at) sum[at] -= removed[at];
}

// From 0 to 1.
inline double bleu(const Statistics& sum) {
  double matches = 1, totals = 1;
  for (std::size_t order = 0; order < kBleuOrder; ++order) {
    matches *= sum[2 * order];
    totals *= sum[2 * order + 1];
  }
  if (matches <= 0 || totals <= 0) return 0;
  const double length = sum[1], reference = sum.back();
  const double brevity = length < reference ? std::exp(1 - reference / length) : 1;
  return brevity * std::sqrt(std::sqrt(matches / totals));
}

// Texts are tokens with spaces between them. There is at least one reference.
std::vector<Statistics> count_matches(const std::vector<std::string>& hypotheses,
                                      const std::vector<std::string>& references);

}  // namespace tensaku
