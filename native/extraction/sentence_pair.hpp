// A sentence pair with its word alignment, as numbers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "support/varint.hpp"
#include "support/vocabulary.hpp"

namespace tensaku {

// Both sides share one vocabulary, which starts with these two.
constexpr WordId kNull = 0;       // NULL, the partner of an unaligned token
constexpr WordId kSeparator = 1;  // |||, which ends a phrase

struct Link {
  std::uint32_t source;
  std::uint32_t target;

  // Moses lists links by target position first.
  bool operator<(const Link& other) const {
    return std::tie(target, source) < std::tie(other.target, other.source);
  }
  bool operator==(const Link& other) const {
    return source == other.source && target == other.target;
  }
};

// Also holds a phrase pair, with positions counted from the start of each phrase.
struct SentencePair {
  std::vector<WordId> source;
  std::vector<WordId> target;
  std::vector<Link> links;  // sorted, distinct and within both sides

  void encode(std::string& record) const {
    record.clear();
    for (const auto* side : {&source, &target}) {
      put_varint(record, side->size());
      for (const WordId word : *side) put_varint(record, word);
    }
    put_varint(record, links.size());
    for (const Link& link : links) {
      put_varint(record, link.source);
      put_varint(record, link.target);
    }
  }

  void decode(std::string_view record) {
    const char* at = record.data();
    for (auto* side : {&source, &target}) {
      side->resize(take_varint(at));
      for (WordId& word : *side) word = static_cast<WordId>(take_varint(at));
    }
    links.resize(take_varint(at));
    for (Link& link : links) {
      link.source = static_cast<std::uint32_t>(take_varint(at));
      link.target = static_cast<std::uint32_t>(take_varint(at));
    }
  }
};

}  // namespace tensaku
