#include "extraction/score.hpp"

#include <charconv>
#include <cstring>

#include "extraction/record_group.hpp"

namespace tensaku {
namespace {

constexpr double kOrientationPrior = 0.5;

// Six significant digits. Most scores are ratios of small counts, so recent ones are remembered.
class ScoreFormat {
 public:
  void append(std::string& line, double score) {
    std::uint64_t bits;
    std::memcpy(&bits, &score, sizeof bits);
    Slot& slot = slots_[mix(bits) % kSlots];
    if (slot.score != score) {
      const auto end =
          std::to_chars(slot.text + 1, std::end(slot.text), score, std::chars_format::general, 6);
      slot.length = static_cast<std::uint8_t>(end.ptr - slot.text);
      slot.score = score;
    }
    line.append(slot.text, slot.length);
  }

 private:
  static constexpr std::size_t kSlots = 1 << 12;

  struct Slot {
    double score = -1;
    char text[15] = " ";
    std::uint8_t length = 0;
  };

  std::vector<Slot> slots_ = std::vector<Slot>(kSlots);
};

void append_number(std::string& line, char lead, std::uint64_t number) {
  line += lead;
  if (number < 10) {
    line += static_cast<char>('0' + number);
  } else {
    line += std::to_string(number);
  }
}

class Scorer {
 public:
  Scorer(const PhraseCode& code, const Vocabulary& vocabulary, const Lexicon& lexicon)
      : code_(code), vocabulary_(vocabulary), lexicon_(lexicon) {}

  void write(const Tally& pair, std::uint64_t source_count, ChunkWriter& phrase_table,
             ChunkWriter& reordering_table) {
    spell_phrases(pair);
    const std::size_t shared = line_.size();
    append_translation(pair, source_count);
    phrase_table.write(line_);
    line_.resize(shared);
    append_orientations(pair);
    reordering_table.write(line_);
  }

 private:
  void spell_phrases(const Tally& pair) {
    code_.decode(pair.source, phrases_.source);
    code_.decode(pair.target, phrases_.target);
    line_.clear();
    for (const WordId word : phrases_.source) line_.append(vocabulary_[word]) += ' ';
    line_ += "||| ";
    for (const WordId word : phrases_.target) line_.append(vocabulary_[word]) += ' ';
    line_ += "|||";
  }

  void append_translation(const Tally& pair, std::uint64_t source_count) {
    // The direct links come last, as they are the ones that the table lists.
    for (const Direction direction : {kInverse, kDirect}) {
      const double total = direction == kDirect ? source_count : pair.target_count;
      decode_links(pair.links[direction], phrases_.target.size(), phrases_.links);
      // Moses prints 32-bit floats, which decides the last digit of some scores.
      format_.append(line_, static_cast<float>(pair.count() / total));
      format_.append(line_, static_cast<float>(lexicon_.weight(direction, phrases_)));
    }
    line_ += " |||";
    for (const Link& link : phrases_.links) {
      append_number(line_, ' ', link.source);
      append_number(line_, '-', link.target);
    }
    line_ += " |||";
    for (const auto count : {pair.target_count, source_count, pair.count()}) {
      append_number(line_, ' ', count);
    }
    line_ += " ||| |||\n";
  }

  void append_orientations(const Tally& pair) {
    const double total = pair.count() + static_cast<int>(kOrientations) * kOrientationPrior;
    for (const auto* counts : {&pair.previous, &pair.next}) {
      for (const auto count : *counts) format_.append(line_, (count + kOrientationPrior) / total);
    }
    line_ += '\n';
  }

  const PhraseCode& code_;
  const Vocabulary& vocabulary_;
  const Lexicon& lexicon_;
  ScoreFormat format_;
  SentencePair phrases_;
  std::string line_;
};

}  // namespace

std::uint64_t score(Merge tallies, const PhraseCode& code, const Vocabulary& vocabulary,
                    const Lexicon& lexicon, ChunkWriter& phrase_table,
                    ChunkWriter& reordering_table) {
  Scorer scorer(code, vocabulary, lexicon);
  std::vector<Tally> pairs;
  std::uint64_t written = 0;
  for (RecordGroup group(std::move(tallies), code); group.next(); written += group.size()) {
    std::uint64_t source_count = 0;
    pairs.clear();
    for (std::size_t index = 0; index < group.size(); ++index) {
      source_count += pairs.emplace_back(group.record(index), code).count();
    }
    for (const Tally& pair : pairs) scorer.write(pair, source_count, phrase_table, reordering_table);
  }
  phrase_table.flush();
  reordering_table.flush();
  return written;
}

}  // namespace tensaku
