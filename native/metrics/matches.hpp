// The arcs of a lattice that M2 rewards for matching one annotator's edits.
#pragma once

#include <vector>

#include "metrics/lattice.hpp"

namespace tensaku::metrics {

// Replaces source[start:end] with any one of the corrections.
struct GoldEdit {
  int start, end;
  std::vector<Tokens> corrections;
};

struct Match {
  Arc arc;
  bool changes;  // False where an annotator replaced a token with itself.
};

// Sorted by the cell where they end. Insertions at one offset are taken in the order given.
std::vector<Match> find_matches(const Lattice& lattice, const std::vector<GoldEdit>& gold);

}  // namespace tensaku::metrics
