// What the stages of estimation share.
//
// A context is stored backwards, from its nearest word, as varints; it ends at <s> or after
// order - 1 words. In byte order each context then comes just before its extensions. This
// "context order" walks a tree in which a node's parent is the context that it backs off to, so
// one sort serves both the adjusted counts (leaves to root) and interpolation (root to leaves).
#pragma once

#include <array>
#include <cstring>
#include <deque>

#include "support/sorter.hpp"
#include "support/vocabulary.hpp"

namespace tensaku {

constexpr std::size_t kHighestOrder = 6;
constexpr WordId kUnknown = 0, kSentenceStart = 1, kSentenceEnd = 2;

// One spool for each length of context, from 0.
using Spools = std::deque<Spool>;

inline Spools make_spools(std::size_t order, const Workspace& workspace) {
  Spools spools;
  while (spools.size() < order) spools.emplace_back(workspace.folder);
  return spools;
}

// Makes the first record of each spool current.
inline void start_reading(Spools& spools) {
  for (Spool& spool : spools) {
    spool.rewind();
    spool.next();
  }
}

inline WordId take_word(const char*& at) { return static_cast<WordId>(take_varint(at)); }

// The bytes of the next `count` words. Moves past them.
inline std::string_view take_words(const char*& at, std::size_t count) {
  const char* const start = at;
  while (count-- > 0) take_varint(at);
  return {start, static_cast<std::size_t>(at - start)};
}

inline void put_float(std::string& out, float value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

inline float take_float(const char*& at) {
  float value;
  std::memcpy(&value, at, sizeof value);
  at += sizeof value;
  return value;
}

}  // namespace tensaku
