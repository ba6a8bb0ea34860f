// `sort | uniq -c` for byte strings, in bounded memory. Input: records in any order.
// Output: the distinct ones in byte order with their counts, whatever the memory and threads.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "support/merge.hpp"
#include "support/parallel.hpp"

namespace tensaku {

// What a job may use. One sorter fills at a time, so each may take all the memory.
struct Workspace {
  std::string folder;  // for temporary files
  std::size_t memory_bytes;
  std::size_t threads;
};

class Sorter {
 public:
  explicit Sorter(const Workspace& workspace)
      : workspace_(workspace),
        capacity_(std::clamp(workspace.memory_bytes, kLeastMemory, kMostMemory) / sizeof(Entry)),
        entries_(new Entry[capacity_]),
        text_start_(capacity_ * sizeof(Entry)) {}

  void add(std::string_view record) {
    if (!has_room(record)) spill();
    if (!has_room(record)) throw Error("a record is larger than the memory for sorting");
    text_start_ -= record.size();
    std::copy(record.begin(), record.end(), text() + text_start_);
    entries_[size_++] = {leading_bytes(record), static_cast<std::uint32_t>(text_start_),
                         static_cast<std::uint32_t>(record.size())};
  }

  // Ends the input and frees the memory.
  Merge sorted() && {
    spill();
    entries_.reset();
    Runs runs;
    for (Runs& level : levels_) std::move(level.begin(), level.end(), std::back_inserter(runs));
    return Merge(std::move(runs));
  }

 private:
  static constexpr std::size_t kLeastMemory = 1 << 16;
  // Longer runs gain nothing, and would keep Ctrl-C waiting.
  static constexpr std::size_t kMostMemory = 1 << 30;
  static constexpr std::size_t kLeastSlice = 1 << 12;
  static constexpr std::size_t kFanIn = 64;

  struct Entry {
    std::uint64_t key;  // eight bytes of the record, so that comparisons stay in the cache
    std::uint32_t start;
    std::uint32_t length;
  };

  // Entries fill the buffer from its front, and their text from its back.
  char* text() const { return reinterpret_cast<char*>(entries_.get()); }
  std::string_view record(const Entry& entry) const { return {text() + entry.start, entry.length}; }
  bool has_room(std::string_view record) const {
    return (size_ + 1) * sizeof(Entry) + record.size() <= text_start_;
  }

  void spill() {
    check_interrupt();
    const std::size_t threads = std::max<std::size_t>(workspace_.threads, 1);
    Runs runs(std::min(threads, size_ / kLeastSlice + 1));
    parallel_for(runs.size(), threads, [&](std::size_t slice, std::size_t) {
      runs[slice] = std::make_unique<Spool>(workspace_.folder);
      Entry* const first = entries_.get() + size_ * slice / runs.size();
      Entry* const last = entries_.get() + size_ * (slice + 1) / runs.size();
      write_sorted(first, last, 0, *runs[slice]);
      runs[slice]->rewind();
    });
    size_ = 0;
    text_start_ = capacity_ * sizeof(Entry);
    for (auto& run : runs) keep(std::move(run), 0);
  }

  // The records agree in their first `depth` bytes, and the keys hold the next eight.
  void write_sorted(Entry* first, Entry* last, std::size_t depth, Spool& run) const {
    std::sort(first, last, [](const Entry& a, const Entry& b) { return a.key < b.key; });
    for (Entry* end = first; first != last; first = end) {
      for (; end != last && end->key == first->key; ++end) {
        if (last - end > 8) __builtin_prefetch(text() + end[8].start);
      }
      if (end - first == 1) {
        run.add(record(*first));
      } else {
        write_tied(first, end, depth + 8, run);
      }
    }
  }

  // The records agree in their first `depth` bytes, if shorter ones are padded with zeros.
  void write_tied(Entry* first, Entry* last, std::size_t depth, Spool& run) const {
    const auto shorter = [](const Entry& a, const Entry& b) { return a.length < b.length; };
    Entry* const longer =
        std::partition(first, last, [&](const Entry& entry) { return entry.length <= depth; });
    if (!std::is_sorted(first, longer, shorter)) std::sort(first, longer, shorter);
    for (Entry* end; first != longer; first = end) {
      end = std::upper_bound(first, longer, *first, shorter);
      run.add(record(*first), end - first);
    }
    for (Entry* entry = longer; entry != last; ++entry) {
      entry->key = leading_bytes(record(*entry).substr(depth));
    }
    if (longer != last) write_sorted(longer, last, depth, run);
  }

  // A full level merges into one run of the next, which bounds the number of open files.
  void keep(std::unique_ptr<Spool> run, std::size_t level) {
    if (level == levels_.size()) levels_.emplace_back();
    levels_[level].push_back(std::move(run));
    if (levels_[level].size() < kFanIn) return;
    auto merged = std::make_unique<Spool>(workspace_.folder);
    for (Merge merge(std::exchange(levels_[level], {})); merge.next();) {
      merged->add(merge.record(), merge.count());
    }
    merged->rewind();
    keep(std::move(merged), level + 1);
  }

  Workspace workspace_;
  std::size_t capacity_;
  std::unique_ptr<Entry[]> entries_;  // uninitialised, so only the pages in use take memory
  std::size_t text_start_;
  std::size_t size_ = 0;
  std::vector<Runs> levels_;
};

}  // namespace tensaku
