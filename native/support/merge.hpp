// Merges sorted spools. Input: each spool in byte order, without repeats, and rewound.
// Output: every distinct record in byte order, with the sum of its counts.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "support/spool.hpp"

namespace tensaku {

using Runs = std::vector<std::unique_ptr<Spool>>;

// The first eight bytes, padded with zeros, as a number that orders as they do.
inline std::uint64_t leading_bytes(std::string_view record) {
  unsigned char bytes[8] = {};
  if (record.size() >= 8) {
    std::memcpy(bytes, record.data(), 8);
  } else {
    std::copy(record.begin(), record.end(), bytes);
  }
  std::uint64_t value = 0;
  for (const unsigned char byte : bytes) value = value << 8 | byte;
  return value;
}

class Merge {
 public:
  explicit Merge(Runs runs) {
    for (auto& run : runs) {
      if (run->next()) heap_.push_back({leading_bytes(run->record()), std::move(run)});
    }
    std::sort(heap_.begin(), heap_.end());
  }

  bool next() {
    if (heap_.empty()) return false;
    record_.assign(top().record());
    count_ = 0;
    do {
      count_ += top().count();
      advance_top();
    } while (!heap_.empty() && top().record() == record_);
    return true;
  }

  std::string_view record() const { return record_; }
  std::uint64_t count() const { return count_; }

 private:
  struct Head {
    std::uint64_t leading;
    std::unique_ptr<Spool> run;

    bool operator<(const Head& other) const {
      if (leading != other.leading) return leading < other.leading;
      return run->record() < other.run->record();
    }
  };

  Spool& top() { return *heap_.front().run; }

  void advance_top() {
    if (top().next()) {
      heap_.front().leading = leading_bytes(top().record());
    } else {
      std::swap(heap_.front(), heap_.back());
      heap_.pop_back();
    }
    for (std::size_t at = 0, child = 1; child < heap_.size(); at = child, child = 2 * at + 1) {
      if (child + 1 < heap_.size() && heap_[child + 1] < heap_[child]) ++child;
      if (!(heap_[child] < heap_[at])) break;
      std::swap(heap_[child], heap_[at]);
    }
  }

  std::vector<Head> heap_;
  std::string record_;
  std::uint64_t count_ = 0;
};

}  // namespace tensaku
