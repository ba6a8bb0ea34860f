#include "kneser_ney/arpa.hpp"

#include <charconv>

namespace tensaku {
namespace {

// The shortest digits that read back as the same float.
void append_float(std::string& line, float value) {
  char text[24];
  line.append(text, std::to_chars(text, std::end(text), value).ptr - text);
}

// Starts a line with the probability and the words of a record. Returns the words' bytes.
std::string_view spell(std::string_view record, std::size_t length, const Vocabulary& vocabulary,
                       std::string& line) {
  std::array<WordId, kHighestOrder> backwards{};
  const char* at = record.data();
  for (std::size_t i = 0; i < length; ++i) backwards[i] = take_word(at);
  line.clear();
  append_float(line, take_float(at));
  for (std::size_t i = length; i-- > 0;) {
    line += i + 1 == length ? '\t' : ' ';
    line.append(vocabulary[backwards[i]]);
  }
  return record.substr(0, record.size() - sizeof(float));
}

float take_backoff(Spool& backoffs, std::string_view words) {
  if (!backoffs.has_record() || backoffs.record().substr(0, words.size()) != words) return 0;
  const char* at = backoffs.record().data() + words.size();
  const float backoff = take_float(at);
  backoffs.next();
  return backoff;
}

std::string heading(std::size_t length) { return "\n\\" + std::to_string(length) + "-grams:\n"; }

}  // namespace

void write_arpa(Model model, const std::vector<OrderStatistics>& statistics,
                const Vocabulary& vocabulary, ChunkWriter& out) {
  const std::size_t order = statistics.size();
  out.write("\\data\\\n");
  for (std::size_t length = 1; length <= order; ++length) {
    const std::uint64_t ngrams = statistics[length - 1].ngrams;
    out.write("ngram " + std::to_string(length) + "=" + std::to_string(ngrams) + "\n");
  }
  std::string line;
  for (std::size_t length = 1; length < order; ++length) {
    out.write(heading(length));
    for (auto left = statistics[length - 1].ngrams; left > 0 && model.lower.next(); --left) {
      const std::string_view words = spell(model.lower.record().substr(1), length, vocabulary, line);
      append_float(line += '\t', take_backoff(model.backoffs[length], words));
      out.write(line += '\n');
    }
  }
  out.write(heading(order));
  while (model.highest->next()) {
    spell(model.highest->record(), order, vocabulary, line);
    out.write(line += '\n');
  }
  out.write("\n\\end\\\n");
  out.flush();
}

}  // namespace tensaku
