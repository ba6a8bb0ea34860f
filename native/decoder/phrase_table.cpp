#include "decoder/phrase_table.hpp"

#include <cmath>
#include <cstring>

#include "decoder/fields.hpp"
#include "support/vocabulary.hpp"

namespace tensaku {
namespace {

constexpr Format kTableFormat{"tensaku phrase table", 1};
constexpr std::size_t kLongestPhrase = 255;
constexpr std::string_view kSeparator = " ||| ";

struct RecordHeader {
  std::uint32_t size, checksum;
};

// The key is in it, so that a damaged slot cannot lead to another phrase's record.
std::uint32_t checksum(std::uint64_t key, std::string_view translations) {
  return static_cast<std::uint32_t>(hash_extend(key, hash_bytes(translations)));
}

template <std::size_t N>
struct Row {
  std::string_view source, target;
  std::array<float, N> scores;
};

template <std::size_t N>
Row<N> parse_row(std::string_view line, std::size_t expected, const LineReader& reader) {
  line = without_carriage_return(line);
  Row<N> row{take_field(line, kSeparator), take_field(line, kSeparator), {}};
  std::size_t count = 0;
  for_each_token(take_field(line, kSeparator), [&](std::string_view token) {
    const double value = parse_number<double>(token).value_or(NAN);
    if (!(value >= 0 && std::isfinite(value))) {
      throw reader.error("'" + std::string(token.substr(0, 40)) + "' is not a probability");
    }
    if (count < N) row.scores[count] = std::max<double>(std::log(value), kLowestScore);
    ++count;
  });
  if (count != expected) {
    throw reader.error("expected source ||| target ||| " + std::to_string(expected) + " scores");
  }
  return row;
}

struct Phrase {
  std::uint64_t key = 0;
  std::size_t length = 0;
};

Phrase parse_phrase(std::string_view text, const LineReader& reader) {
  Phrase phrase;
  std::size_t size = 0;
  for_each_token(text, [&](std::string_view token) {
    phrase = {hash_extend(phrase.key, hash_bytes(token)), phrase.length + 1};
    size += token.size() + 1;
  });
  if (size != text.size() + 1 || phrase.length > kLongestPhrase) {
    throw reader.error("expected a phrase of 1 to " + std::to_string(kLongestPhrase) +
                       " tokens, with one space between them");
  }
  return phrase;
}

// Gathers the translations of one source phrase at a time.
class RecordWriter {
 public:
  RecordWriter(KeyedFileWriter& file, std::size_t phrase_scores, std::size_t reordering_scores)
      : file_(file),
        phrase_bytes_(phrase_scores * sizeof(float)),
        reordering_bytes_(reordering_scores * sizeof(float)) {}

  void add(std::uint64_t key, const Translation& translation) {
    if (key != key_) flush();
    key_ = key;
    const auto size = static_cast<std::uint32_t>(translation.text.size());
    translations_.append(bytes_of(translation.scores.phrase).substr(0, phrase_bytes_));
    translations_.append(bytes_of(translation.scores.reordering).substr(0, reordering_bytes_));
    translations_.append(bytes_of(size));
    translations_.append(translation.text);
  }

  void flush() {
    if (translations_.empty()) return;
    const auto size = static_cast<std::uint32_t>(translations_.size());
    file_.insert(key_, file_.append(bytes_of(RecordHeader{size, checksum(key_, translations_)})));
    file_.append(translations_);
    translations_.clear();
  }

 private:
  KeyedFileWriter& file_;
  const std::size_t phrase_bytes_, reordering_bytes_;
  std::uint64_t key_ = 0;
  std::string translations_;
};

}  // namespace

PhraseTable::PhraseTable(std::string path) : file_(std::move(path), kTableFormat) {
  if (longest_source() < 1 || longest_source() > kLongestPhrase || phrase_scores() < 1 ||
      phrase_scores() > kPhraseScores ||
      (reordering_scores() != 0 && reordering_scores() != 2 * kOrientations)) {
    throw file_.damaged();
  }
}

void PhraseTable::find(std::uint64_t key, std::vector<Translation>& translations) const {
  translations.clear();
  const std::uint64_t* offset = file_.find(key);
  if (!offset) return;
  const auto record = from_bytes<RecordHeader>(file_.bytes(*offset, sizeof(RecordHeader)).data());
  std::string_view rest = file_.bytes(*offset + sizeof record, record.size);
  if (checksum(key, rest) != record.checksum) throw file_.damaged();
  const auto in_range = [](float score) { return std::abs(score) < 1e3; };
  const auto take = [&](void* field, std::size_t bytes) {
    if (rest.size() < bytes) throw file_.damaged();
    std::memcpy(field, rest.data(), bytes);
    rest.remove_prefix(bytes);
  };
  while (!rest.empty()) {
    PairScores scores{};
    std::uint32_t size;
    take(scores.phrase.data(), phrase_scores() * sizeof(float));
    take(scores.reordering.data(), reordering_scores() * sizeof(float));
    take(&size, sizeof size);
    if (size == 0 || size > rest.size() || rest.front() == ' ' ||
        !std::all_of(scores.phrase.begin(), scores.phrase.end(), in_range) ||
        !std::all_of(scores.reordering.begin(), scores.reordering.end(), in_range)) {
      throw file_.damaged();
    }
    translations.push_back({rest.substr(0, size), scores});
    rest.remove_prefix(size);
  }
}

void compile_tables(LineReader phrases, std::optional<LineReader> reordering, ChunkWriter out,
                    const Workspace& workspace, std::size_t phrase_scores) {
  const std::size_t reordering_scores = reordering ? 2 * kOrientations : 0;
  KeyedFileWriter file(std::move(out), kTableFormat, workspace);
  RecordWriter records(file, phrase_scores, reordering_scores);
  std::size_t longest = 0;
  std::string_view line;
  while (phrases.next(line)) {
    const auto pair = parse_row<kPhraseScores>(line, phrase_scores, phrases);
    const Phrase source = parse_phrase(pair.source, phrases);
    parse_phrase(pair.target, phrases);
    Row<2 * kOrientations> orientations{};
    if (reordering) {
      if (!reordering->next(line)) {
        throw phrases.error(reordering->name() + " ends before this pair");
      }
      orientations = parse_row<2 * kOrientations>(line, reordering_scores, *reordering);
      if (orientations.source != pair.source || orientations.target != pair.target) {
        throw reordering->error("not the pair on this line of " + phrases.name());
      }
    }
    longest = std::max(longest, source.length);
    records.add(source.key, {pair.target, {pair.scores, orientations.scores}});
  }
  if (reordering && reordering->next(line)) {
    throw reordering->error(phrases.name() + " ends before this pair");
  }
  if (longest == 0) throw Error(phrases.name(), "no phrase pairs");
  records.flush();
  const Error scattered(phrases.name(), "a source phrase's lines are apart; sort both tables");
  file.finish({longest, phrase_scores, reordering_scores, 0}, scattered);
}

}  // namespace tensaku
