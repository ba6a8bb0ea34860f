// Tokens of a line, and their numbers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/hash.hpp"

namespace tensaku {

using WordId = std::uint32_t;

// Calls visit(token) for each stretch between ASCII spaces.
template <class Visit>
void for_each_token(std::string_view line, Visit&& visit) {
  for (std::size_t start = 0, end = 0; start < line.size(); start = end + 1) {
    for (end = start; end < line.size() && line[end] != ' ';) ++end;
    if (end > start) visit(line.substr(start, end - start));
  }
}

// Numbers strings from 0 in the order of their first appearance.
class Vocabulary {
 public:
  static constexpr WordId kAbsent = ~WordId{0};

  WordId add(std::string_view word) {
    const std::size_t slot = slot_of(word);
    if (slots_[slot] != kAbsent) return slots_[slot];
    const WordId id = slots_[slot] = static_cast<WordId>(size());
    text_.append(word);
    starts_.push_back(text_.size());
    if (2 * size() > slots_.size()) grow();
    return id;
  }

  WordId find(std::string_view word) const { return slots_[slot_of(word)]; }

  // Valid until the next add().
  std::string_view operator[](WordId id) const {
    return {text_.data() + starts_[id], starts_[id + 1] - starts_[id]};
  }

  std::size_t size() const { return starts_.size() - 1; }

 private:
  std::size_t slot_of(std::string_view word) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = hash_bytes(word) & mask;
    while (slots_[slot] != kAbsent && (*this)[slots_[slot]] != word) slot = (slot + 1) & mask;
    return slot;
  }

  void grow() {
    slots_.assign(2 * slots_.size(), kAbsent);
    for (WordId id = 0; id < size(); ++id) slots_[slot_of((*this)[id])] = id;
  }

  std::string text_;
  std::vector<std::size_t> starts_{0};
  std::vector<WordId> slots_ = std::vector<WordId>(16, kAbsent);
};

}  // namespace tensaku
