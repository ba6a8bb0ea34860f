// Finds the phrase pairs that are consistent with an alignment (Koehn, Och and Marcu 2003).
// Input: encoded sentence pairs in any order.
// Output: occurrences, sorted. Each is target, source, links, and a byte of two orientations.
#pragma once

#include "extraction/phrase_code.hpp"
#include "support/sorter.hpp"

namespace tensaku {

// An occurrence's last byte is kOrientations * (towards the previous phrase) + (towards the next).
enum Orientation { kMonotone, kSwap, kDiscontinuous, kOrientations };

Merge extract(Spool& corpus, const PhraseCode& code, std::size_t max_length,
              const Workspace& workspace);

}  // namespace tensaku
