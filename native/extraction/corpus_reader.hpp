// Reads and checks two token files and their Pharaoh alignment, a line of each at a time.
#pragma once

#include "extraction/sentence_pair.hpp"
#include "support/python.hpp"

namespace tensaku {

class CorpusReader {
 public:
  CorpusReader(LineReader source, LineReader target, LineReader alignment);

  // False after the last pair.
  bool next(SentencePair& pair);
  const Vocabulary& vocabulary() const { return vocabulary_; }

 private:
  void parse_tokens(std::string_view line, const LineReader& file, std::vector<WordId>& words);
  void parse_links(std::string_view line, SentencePair& pair) const;

  LineReader source_;
  LineReader target_;
  LineReader alignment_;
  Vocabulary vocabulary_;
};

}  // namespace tensaku
