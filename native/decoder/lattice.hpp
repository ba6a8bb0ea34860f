// What a search leaves behind: the hypotheses that survived, and every way to each of them.
#pragma once

#include <cstdint>
#include <vector>

#include "decoder/options.hpp"

namespace tensaku {

// A way to reach a hypothesis: an earlier one, and one more option.
struct Arc {
  double score;  // of the best derivation that ends so
  std::uint32_t from, option;
};

struct Lattice {
  struct Node {
    std::uint32_t first_arc, end_arc;  // the best first
  };

  // The first is the empty hypothesis, which has no arcs. The last has those that end a sentence.
  std::vector<Node> nodes;
  std::vector<Arc> arcs;

  bool is_complete() const { return nodes.back().first_arc != nodes.back().end_arc; }
  double score(std::size_t node) const { return node ? arcs[nodes[node].first_arc].score : 0; }
};

inline Orientation orientation(Span previous, Span next) {
  if (next.start == previous.end) return kMonotone;
  return next.end == previous.start ? kSwap : kDiscontinuous;
}

inline std::uint32_t jump(std::uint32_t from, std::uint32_t to) {
  return from < to ? to - from : from - to;
}

}  // namespace tensaku
