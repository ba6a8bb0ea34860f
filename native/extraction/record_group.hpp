// Neighbouring records of a sorted stream that start with the same phrase.
#pragma once

#include <vector>

#include "extraction/phrase_code.hpp"
#include "support/merge.hpp"

namespace tensaku {

class RecordGroup {
 public:
  RecordGroup(Merge records, const PhraseCode& code)
      : records_(std::move(records)), code_(code), more_(records_.next()) {}

  // Reads the next group. False after the last.
  bool next() {
    if (!more_) return false;
    const char* at = records_.record().data();
    const std::size_t shared = code_.take_phrase(at).size();
    text_.clear();
    items_.clear();
    do {
      items_.push_back({text_.size(), records_.record().size(), records_.count()});
      text_.append(records_.record());
      more_ = records_.next();
    } while (more_ && records_.record().substr(0, shared) == record(0).substr(0, shared));
    return true;
  }

  std::size_t size() const { return items_.size(); }
  std::uint64_t count(std::size_t i) const { return items_[i].count; }
  std::string_view record(std::size_t i) const {
    return {text_.data() + items_[i].start, items_[i].length};
  }

 private:
  struct Item {
    std::size_t start;
    std::size_t length;
    std::uint64_t count;
  };

  Merge records_;
  const PhraseCode& code_;
  bool more_;
  std::string text_;
  std::vector<Item> items_;
};

}  // namespace tensaku
