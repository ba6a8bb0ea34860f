// The reading of a hypothesis as edits that agrees best with one annotator.
#pragma once

#include <vector>

#include "metrics/lattice.hpp"
#include "metrics/matches.hpp"

namespace tensaku::metrics {

// The changing arcs, in order, of the path with the most matches, then the fewest steps outside
// them, then the fewest unmatched edits.
std::vector<Arc> best_edits(const Lattice& lattice, const std::vector<Match>& matches);

}  // namespace tensaku::metrics
