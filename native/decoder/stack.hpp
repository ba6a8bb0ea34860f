// The stack that is being filled: recombines extensions, and knows which can no longer survive.
#pragma once

#include <algorithm>
#include <vector>

#include "decoder/flat_map.hpp"
#include "decoder/lattice.hpp"

namespace tensaku {

class Stack {
 public:
  // Extensions that no later phrase can tell apart. Totals include the future estimate.
  struct Group {
    double total;
    LmAutomaton::State state;
    std::uint32_t written;  // bytes of the correction, in a forced search
    std::uint32_t last_entry;
  };

  // Keeps the best `size` groups that are within `beam` of the best.
  void reset(std::size_t size, double beam) {
    size_ = size;
    beam_ = beam;
    threshold_ = std::numeric_limits<double>::lowest();
    until_raise_ = size;
    groups_.clear();
    entries_.clear();
    alive_.clear();
    index_.clear();
  }

  // Nothing with a lower total will survive.
  double threshold() const { return threshold_; }

  // `key` names the group.
  void add(std::uint64_t key, Arc arc, double total, LmAutomaton::State state,
           std::uint32_t written) {
    const auto [number, is_new] = index_.insert(key | 1, static_cast<std::uint32_t>(groups_.size()));
    if (is_new) groups_.push_back({kImpossible, state, written, kNone}), is_alive_.resize(groups_.size()), is_alive_.back() = false;
    Group& group = groups_[number];
    entries_.push_back({arc, total, group.last_entry});
    group.last_entry = static_cast<std::uint32_t>(entries_.size() - 1);
    if (total <= group.total) return;
    group.total = total;
    threshold_ = std::max(threshold_, total - beam_);
    if (!is_alive_[number]) alive_.push_back(number), is_alive_[number] = true;
    if (--until_raise_ == 0) raise_threshold();
  }

  // Calls keep(group) for each survivor, the best first.
  template <class Keep>
  void close(Keep&& keep) {
    raise_threshold();
    std::sort(alive_.begin(), alive_.end(), [&](auto a, auto b) { return is_better(a, b); });
    for (const std::uint32_t number : alive_) {
      if (groups_[number].total >= threshold_) keep(groups_[number]);
    }
  }

  // After close(): appends the group's arcs that pass the threshold.
  void append_arcs(const Group& group, std::vector<Arc>& arcs) const {
    for (std::uint32_t at = group.last_entry; at != kNone; at = entries_[at].previous) {
      if (entries_[at].total >= threshold_) arcs.push_back(entries_[at].arc);
    }
  }

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  struct Entry {
    Arc arc;
    double total;
    std::uint32_t previous;  // in its group
  };

  bool is_better(std::uint32_t a, std::uint32_t b) const {
    return groups_[a].total != groups_[b].total ? groups_[a].total > groups_[b].total : a < b;
  }

  void raise_threshold() {
    until_raise_ = size_ / 2 + 1;
    if (alive_.size() < size_) return;
    const auto last = alive_.begin() + (size_ - 1);
    std::nth_element(alive_.begin(), last, alive_.end(),
                     [&](auto a, auto b) { return is_better(a, b); });
    threshold_ = std::max(threshold_, groups_[*last].total);
    for (auto at = last + 1; at != alive_.end(); ++at) is_alive_[*at] = false;
    alive_.resize(size_);
  }

  std::size_t size_;
  double beam_;
  double threshold_;
  std::size_t until_raise_;
  std::vector<Group> groups_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> alive_;
  std::vector<char> is_alive_;
  FlatMap<std::uint32_t> index_;
};

}  // namespace tensaku
