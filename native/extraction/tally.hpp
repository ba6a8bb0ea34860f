// Sums the occurrences of each phrase pair and of each target phrase.
// Input: occurrences sorted by target, source and links.
// Output: an encoded Tally for each phrase pair, sorted by source and target.
#pragma once

#include <array>

#include "extraction/extract.hpp"

namespace tensaku {

// The views point into the record that was decoded.
struct Tally {
  std::string_view source;
  std::string_view target;
  std::array<std::string_view, 2> links;  // the most frequent, for each Direction
  std::array<std::uint64_t, kOrientations> previous{};
  std::array<std::uint64_t, kOrientations> next{};
  std::uint64_t target_count = 0;

  Tally() = default;
  Tally(std::string_view record, const PhraseCode& code);
  void encode(std::string& record) const;
  std::uint64_t count() const { return next[kMonotone] + next[kSwap] + next[kDiscontinuous]; }
};

Merge tally(Merge occurrences, const PhraseCode& code, const Workspace& workspace);

}  // namespace tensaku
