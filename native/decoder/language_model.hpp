// An ARPA back-off model, compiled into a keyed file (keyed_file.hpp) with no body.
//
//   key         an n-gram: hash_extend() over hash_bytes() of its tokens, from 0
//   value       f32 probability and f32 back-off weight, in log10 as ARPA has them
//   properties  the order; 1 if some back-off weight is above 0; 0; 0
//
// With each n-gram, the model holds those that it begins and ends with, as lmplz's models do.
#pragma once

#include <cmath>
#include <optional>

#include "decoder/keyed_file.hpp"
#include "support/hash.hpp"

namespace tensaku {

struct Ngram {
  float probability;
  float backoff;
};

class LanguageModel {
 public:
  static constexpr float kLargestMagnitude = 1e4;

  explicit LanguageModel(std::string path);

  std::size_t order() const { return file_.properties()[0]; }
  // Whether no word can have a score above 0, which the search's bounds rest on.
  bool is_bounded() const { return file_.properties()[1] == 0; }

  // `context` is the key of the words before `word`, or 0.
  std::optional<Ngram> find(std::uint64_t context, std::uint64_t word) const {
    const std::uint64_t* value = file_.find(hash_extend(context, word));
    if (!value) return std::nullopt;
    const auto ngram = from_bytes<Ngram>(value);
    if (!is_valid(ngram)) throw file_.damaged();
    return ngram;
  }

  // The hash of the token, or that of <unk> if the model lacks it.
  std::uint64_t word(std::string_view token) const {
    const std::uint64_t hash = hash_bytes(token);
    return find(0, hash) ? hash : hash_bytes("<unk>");
  }

  static bool is_valid(Ngram ngram) {
    return ngram.probability <= 0 && ngram.probability >= -kLargestMagnitude &&
           std::abs(ngram.backoff) <= kLargestMagnitude;
  }

 private:
  KeyedFile file_;
};

void compile_language_model(LineReader arpa, ChunkWriter out, const Workspace& workspace);

}  // namespace tensaku
