// The best distinct outputs in a lattice, each with its best derivation.
//
// A* runs from the end of the sentence, with the exact score of each node as its estimate. A path
// stops where a better one has been with the same text after it, so that the countless derivations
// of one output are never listed.
#pragma once

#include <string>
#include <tuple>

#include "decoder/lattice.hpp"

namespace tensaku {

struct Output {
  std::string text;  // tokens with a space between them
  double score;
  Features features;
};

class NBest {
 public:
  explicit NBest(Options& options) : options_(options) {}

  // With `ignore_spaces`, outputs that differ only in where their tokens end count as one.
  std::vector<Output> list(const Lattice& lattice, std::size_t count, bool ignore_spaces);

 private:
  // A polynomial hash, so that the hash of two texts joined follows from theirs.
  struct TextHash {
    std::uint64_t sum = 0, power = 1;
  };

  // The phrases from a node to the end of the sentence.
  struct Suffix {
    std::uint64_t text;
    std::uint32_t node;
    std::uint32_t option, rest;  // the first phrase, and the suffix after it
  };

  // A suffix, an arc into its node, and the best derivation up to there.
  struct Path {
    double score;
    std::uint32_t suffix, arc;
    bool operator<(const Path& other) const {
      return std::tie(score, other.suffix, other.arc) < std::tie(other.score, suffix, arc);
    }
  };

  void hash_options(bool ignore_spaces);
  bool follow(const Lattice& lattice, Path path);
  Output describe(std::size_t suffix, double score);

  Options& options_;
  std::vector<TextHash> texts_;  // of each option
  std::vector<Suffix> suffixes_;
  std::vector<Path> heap_;
  FlatMap<bool> visited_;
};

}  // namespace tensaku
