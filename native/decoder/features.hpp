// The features of a derivation, in the order of Moses's n-best lists.
#pragma once

#include <array>
#include <cstddef>

namespace tensaku {

enum Orientation : std::size_t { kMonotone, kSwap, kDiscontinuous, kOrientations };

// The most that a table can give a pair. Those that it lacks are 0.
constexpr std::size_t kPhraseScores = 8;
// Moses's logarithm of 0: the floor of every score in a table, and the price of an unknown token.
constexpr float kLowestScore = -100;

enum Feature : std::size_t {
  kTowardsPrevious = 0,  // one for each orientation
  kTowardsNext = kTowardsPrevious + kOrientations,
  kDistortion = kTowardsNext + kOrientations,
  kLanguageModel,
  kWordPenalty,
  kPhrasePenalty,
  kTranslationModel,  // one for each phrase score
  kUnknownWordPenalty = kTranslationModel + kPhraseScores,
  kFeatureCount,
};

using Features = std::array<double, kFeatureCount>;

}  // namespace tensaku
