// A hash table from 64-bit keys, for scratch space that is emptied often.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace tensaku {

// The key 0 marks an unused entry, so it cannot be stored.
template <class Value>
class FlatMap {
 public:
  // Valid until the next insert().
  Value* find(std::uint64_t key) {
    Entry& entry = entry_of(key);
    return entry.key ? &entry.value : nullptr;
  }

  // The key's value, and whether that is `value`, just stored.
  std::pair<Value&, bool> insert(std::uint64_t key, const Value& value) {
    if (2 * size_ >= entries_.size()) grow();
    Entry& entry = entry_of(key);
    if (entry.key) return {entry.value, false};
    entry = {key, value};
    ++size_;
    return {entry.value, true};
  }

  // Keeps about as much room as was in use, so that one long sentence does not slow the rest.
  void clear() {
    if (bits_ > kLeastBits && 16 * size_ < entries_.size()) --bits_;
    entries_.assign(std::size_t{1} << bits_, Entry{});
    size_ = 0;
  }

 private:
  static constexpr unsigned kLeastBits = 8;

  struct Entry {
    std::uint64_t key;
    Value value;
  };

  Entry& entry_of(std::uint64_t key) {
    const std::size_t mask = (std::size_t{1} << bits_) - 1;
    std::size_t at = key * 0x9e3779b97f4a7c15ULL >> (64 - bits_);
    while (entries_[at].key != key && entries_[at].key) at = (at + 1) & mask;
    return entries_[at];
  }

  void grow() {
    const auto old = std::exchange(entries_, std::vector<Entry>(std::size_t{1} << ++bits_));
    for (const Entry& entry : old) {
      if (entry.key) entry_of(entry.key) = entry;
    }
  }

  unsigned bits_ = kLeastBits;
  std::vector<Entry> entries_ = std::vector<Entry>(std::size_t{1} << kLeastBits);
  std::size_t size_ = 0;
};

}  // namespace tensaku
