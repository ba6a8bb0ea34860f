// Turns counts into the lines of Moses's phrase table and msd-bidirectional-fe reordering table.
// Input: tallies sorted by source and target. Output: both tables in that order.
#pragma once

#include "extraction/lexicon.hpp"
#include "extraction/tally.hpp"

namespace tensaku {

// Returns the number of phrase pairs.
std::uint64_t score(Merge tallies, const PhraseCode& code, const Vocabulary& vocabulary,
                    const Lexicon& lexicon, ChunkWriter& phrase_table,
                    ChunkWriter& reordering_table);

}  // namespace tensaku
