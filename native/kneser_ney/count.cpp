#include "kneser_ney/count.hpp"

namespace tensaku {
namespace {

void parse_backwards(std::string_view line, const LineReader& text, Vocabulary& vocabulary,
                     std::vector<WordId>& words) {
  if (line.find('\t') != line.npos || line.find('\r') != line.npos) {
    throw text.error("a tab or carriage return; expected tokens with spaces between them");
  }
  words.assign(1, kSentenceStart);
  for_each_token(line, [&](std::string_view token) {
    words.push_back(vocabulary.add(token));
    if (words.back() <= kSentenceEnd) {
      throw text.error("'" + std::string(token) + "' is reserved in language models; escape it");
    }
  });
  words.push_back(kSentenceEnd);
  std::reverse(words.begin(), words.end());
}

}  // namespace

void LastNgram::observe(const WordId* ngram, std::size_t length) {
  std::size_t same = 0;
  for (; same < length && ngram[same] == backwards[same]; ++same) ++counts[same];
  if (same == length || ngram[same] < backwards[same]) return;
  for (; same < kHighestOrder; ++same) {
    backwards[same] = same < length ? ngram[same] : kUnknown;
    counts[same] = 1;
  }
}

Counts count_ngrams(LineReader& text, std::size_t order, const Workspace& workspace) {
  Vocabulary vocabulary;
  for (const char* mark : {"<unk>", "<s>", "</s>"}) vocabulary.add(mark);
  LastNgram last;
  Sorter ngrams(workspace);
  std::vector<WordId> words;
  std::string record;
  for (std::string_view line; text.next(line);) {
    parse_backwards(line, text, vocabulary, words);
    for (std::size_t at = 0; at + 1 < words.size(); ++at) {
      const std::size_t length = std::min(order, words.size() - at);
      record.clear();
      for (std::size_t back = 1; back < length; ++back) put_varint(record, words[at + back]);
      put_varint(record, words[at]);
      ngrams.add(record);
      last.observe(&words[at], length);
    }
  }
  if (vocabulary.size() == kSentenceEnd + 1) {
    throw Error(text.name(), "no tokens; a language model needs some text");
  }
  return {std::move(vocabulary), last, std::move(ngrams).sorted()};
}

}  // namespace tensaku
