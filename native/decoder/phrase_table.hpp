// The phrase table and the reordering table, compiled into one keyed file (keyed_file.hpp).
//
//   key          a source phrase: hash_extend() over hash_bytes() of its tokens, from 0
//   value        where its record starts in the body
//   record       u32 size and u32 checksum of the translations that follow
//   translation  f32 phrase scores, f32 reordering scores (natural logarithms), u32 size, text
//   properties   the longest source phrase, the number of phrase scores, of reordering scores, 0
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "decoder/features.hpp"
#include "decoder/keyed_file.hpp"

namespace tensaku {

struct PairScores {
  std::array<float, kPhraseScores> phrase;
  std::array<float, 2 * kOrientations> reordering;
};

struct Translation {
  std::string_view text;  // tokens with a space between them
  PairScores scores;
};

class PhraseTable {
 public:
  explicit PhraseTable(std::string path);

  std::size_t longest_source() const { return file_.properties()[0]; }
  // Replaces `translations` by those of the source phrase, which may be none.
  void find(std::uint64_t key, std::vector<Translation>& translations) const;

 private:
  std::size_t phrase_scores() const { return file_.properties()[1]; }
  std::size_t reordering_scores() const { return file_.properties()[2]; }

  KeyedFile file_;
};

// The tables list the same pairs in the same order, a source phrase's side by side.
void compile_tables(LineReader phrases, std::optional<LineReader> reordering, ChunkWriter out,
                    const Workspace& workspace, std::size_t phrase_scores = 4);

}  // namespace tensaku
