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
    bool is_contender;
  };

  // Keeps the best `size` groups that are within `beam` of the best.
  void reset(std::size_t size, double beam) {
    size_ = until_raise_ = size;
    beam_ = beam;
    threshold_ = std::numeric_limits<double>::lowest();
    groups_.clear();
    entries_.clear();
    contenders_.clear();
    numbers_.clear();
  }

  // Nothing with a lower total will survive.
  double threshold() const { return threshold_; }

  // `key` names the group.
  void add(std::uint64_t key, Arc arc, double total, LmAutomaton::State state,
           std::uint32_t written) {
    const auto unused = static_cast<std::uint32_t>(groups_.size());
    const auto [number, is_new] = numbers_.insert(key | 1, unused);
    if (is_new) groups_.push_back({kImpossible, state, written, kNone, false});
    Group& group = groups_[number];
    entries_.push_back({arc, group.last_entry});
    group.last_entry = static_cast<std::uint32_t>(entries_.size() - 1);
    if (total <= group.total) return;
    group.total = total;
    threshold_ = std::max(threshold_, total - beam_);
    if (!std::exchange(group.is_contender, true)) contenders_.push_back({total, number});
    if (--until_raise_ == 0) raise_threshold();
  }

  // Calls keep(group) for each survivor, the best first.
  template <class Keep>
  void close(Keep&& keep) {
    raise_threshold();
    std::sort(contenders_.begin(), contenders_.end());
    for (const Contender& contender : contenders_) {
      if (contender.total >= threshold_) keep(groups_[contender.group]);
    }
  }

  // Within close(): appends the group's arcs. As in Moses, those below the final threshold stay.
  void append_arcs(const Group& group, std::vector<Arc>& arcs) const {
    for (std::uint32_t at = group.last_entry; at != kNone; at = entries_[at].previous) {
      arcs.push_back(entries_[at].arc);
    }
  }

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  struct Entry {
    Arc arc;
    std::uint32_t previous;  // in its group
  };

  struct Contender {
    double total;
    std::uint32_t group;
    bool operator<(const Contender& other) const {
      return total != other.total ? total > other.total : group < other.group;
    }
  };

  void raise_threshold() {
    until_raise_ = size_ / 2 + 1;
    for (Contender& contender : contenders_) contender.total = groups_[contender.group].total;
    if (contenders_.size() < size_) return;
    const auto last = contenders_.begin() + (size_ - 1);
    std::nth_element(contenders_.begin(), last, contenders_.end());
    threshold_ = std::max(threshold_, last->total);
    for (auto at = last + 1; at != contenders_.end(); ++at) groups_[at->group].is_contender = false;
    contenders_.resize(size_);
  }

  std::size_t size_;
  double beam_;
  double threshold_;
  std::size_t until_raise_;  // improvements
  std::vector<Group> groups_;
  std::vector<Entry> entries_;
  std::vector<Contender> contenders_;
  FlatMap<std::uint32_t> numbers_;  // of groups, by key
};

}  // namespace tensaku
