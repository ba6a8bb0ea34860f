#include "decoder/nbest.hpp"

namespace tensaku {

std::vector<Output> NBest::list(const Lattice& lattice, std::size_t count, bool ignore_spaces) {
  std::vector<Output> outputs;
  if (!lattice.is_complete()) return outputs;
  hash_options(ignore_spaces);
  visited_.clear();
  const auto last = static_cast<std::uint32_t>(lattice.nodes.size() - 1);
  suffixes_.assign(1, {0, last, 0, 0});
  heap_.assign(1, {lattice.score(last), 0, lattice.nodes[last].first_arc});
  while (!heap_.empty() && outputs.size() < count) {
    std::pop_heap(heap_.begin(), heap_.end());
    const Path path = heap_.back();
    heap_.pop_back();
    if (follow(lattice, path)) outputs.push_back(describe(suffixes_.size() - 1, path.score));
  }
  return outputs;
}

void NBest::hash_options(bool ignore_spaces) {
  constexpr std::uint64_t kBase = 0x9e3779b97f4a7c15ULL;
  texts_.assign(options_.size(), {});
  for (std::size_t index = 0; index < texts_.size(); ++index) {
    TextHash& hash = texts_[index];
    const auto add = [&](char byte) {
      if (byte == ' ' && ignore_spaces) return;
      hash = {hash.sum + hash.power * hash_extend(0, byte & 0xff), hash.power * kBase};
    };
    for (const char byte : options_[index].translation.text) add(byte);
    add(' ');
  }
}

// Follows best arcs to the start of the sentence, and queues the next best arc at each node.
// True if the path is a new output, which is then the last suffix.
bool NBest::follow(const Lattice& lattice, Path path) {
  for (;;) {
    const Arc& arc = lattice.arcs[path.arc];
    const Suffix& rest = suffixes_[path.suffix];
    if (path.arc + 1 < lattice.nodes[rest.node].end_arc) {
      const double loss = arc.score - lattice.arcs[path.arc + 1].score;
      heap_.push_back({path.score - loss, path.suffix, path.arc + 1});
      std::push_heap(heap_.begin(), heap_.end());
    }
    const std::uint64_t text = texts_[arc.option].sum + texts_[arc.option].power * rest.text;
    if (!visited_.insert(hash_extend(text, arc.from) | 1, true).second) return false;
    suffixes_.push_back({text, arc.from, arc.option, path.suffix});
    if (arc.from == 0) return true;
    path.suffix = static_cast<std::uint32_t>(suffixes_.size() - 1);
    path.arc = lattice.nodes[arc.from].first_arc;
  }
}

Output NBest::describe(std::size_t suffix, double score) {
  Output output{"", score, {}};
  Features& features = output.features;
  LmAutomaton::State state = options_.lm().start();
  const Option* previous = nullptr;
  for (; suffix != 0; suffix = suffixes_[suffix].rest) {
    const Option& option = options_[suffixes_[suffix].option];
    const Span before = previous ? previous->span : Span{};
    const Orientation way = orientation(before, option.span);
    features[kTowardsPrevious + way] += option.translation.scores.reordering[way];
    features[kDistortion] -= jump(before.end, option.span.start);
    features[kLanguageModel] += options_.lm_score(option, state);
    options_.add_fixed_features(option, features);
    if (previous) {
      features[kTowardsNext + way] += previous->translation.scores.reordering[kTowardsNext + way];
      output.text += ' ';
    }
    output.text += option.translation.text;
    previous = &option;
  }
  features[kLanguageModel] += options_.lm().end_score(state);
  return output;
}

}  // namespace tensaku
