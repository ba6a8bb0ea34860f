#include "extraction/lexicon.hpp"

#include <algorithm>
#include <charconv>

#include "extraction/phrase_code.hpp"

namespace tensaku {
namespace {

std::string seven_decimals(double probability) {
  char text[16];
  return {text, std::to_chars(text, std::end(text), probability, std::chars_format::fixed, 7).ptr};
}

// Moses scores phrases with the values that it reads back from the lexical tables.
double as_written(double probability) {
  double units = 0;
  for (const char digit : seven_decimals(probability)) {
    if (digit != '.') units = 10 * units + (digit - '0');
  }
  return units / 1e7;
}

}  // namespace

std::size_t Lexicon::slot_of(WordId source, WordId target) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t slot = mix(std::uint64_t{source} << 32 | target);; ++slot) {
    const Entry& entry = slots_[slot & mask];
    if (entry.count == 0 || (entry.source == source && entry.target == target)) return slot & mask;
  }
}

void Lexicon::add(WordId source, WordId target) {
  Entry& entry = slots_[slot_of(source, target)];
  if (entry.count++ > 0) return;
  entry.source = source;
  entry.target = target;
  if (2 * ++size_ <= slots_.size()) return;
  for (const Entry& old : std::exchange(slots_, std::vector<Entry>(2 * slots_.size()))) {
    if (old.count > 0) slots_[slot_of(old.source, old.target)] = old;
  }
}

void Lexicon::count(const SentencePair& pair) {
  std::vector<bool> source_linked(pair.source.size()), target_linked(pair.target.size());
  for (const Link& link : pair.links) {
    add(pair.source[link.source], pair.target[link.target]);
    source_linked[link.source] = target_linked[link.target] = true;
  }
  for (std::size_t at = 0; at < pair.source.size(); ++at) {
    if (!source_linked[at]) add(pair.source[at], kNull);
  }
  for (std::size_t at = 0; at < pair.target.size(); ++at) {
    if (!target_linked[at]) add(kNull, pair.target[at]);
  }
}

void Lexicon::estimate(std::size_t vocabulary_size) {
  std::vector<double> source_totals(vocabulary_size), target_totals(vocabulary_size);
  for (const Entry& entry : slots_) {
    source_totals[entry.source] += entry.count;
    target_totals[entry.target] += entry.count;
  }
  for (Entry& entry : slots_) {
    if (entry.count == 0) continue;
    entry.probability[kDirect] = as_written(entry.count / source_totals[entry.source]);
    entry.probability[kInverse] = as_written(entry.count / target_totals[entry.target]);
  }
}

void Lexicon::write(Direction direction, const Vocabulary& vocabulary, ChunkWriter& out) const {
  const PhraseCode code(vocabulary);
  std::vector<std::tuple<WordId, WordId, double>> lines;
  for (const Entry& entry : slots_) {
    if (entry.count == 0) continue;
    WordId predicted = code.rank(entry.target), given = code.rank(entry.source);
    if (direction == kInverse) std::swap(predicted, given);
    lines.emplace_back(predicted, given, entry.probability[direction]);
  }
  std::sort(lines.begin(), lines.end());
  for (const auto& [predicted, given, probability] : lines) {
    for (const WordId rank : {predicted, given}) {
      out.write(vocabulary[code.word(rank)]);
      out.write(" ");
    }
    out.write(seven_decimals(probability) + "\n");
  }
  out.flush();
}

double Lexicon::weight(Direction direction, const SentencePair& phrases) const {
  const bool direct = direction == kDirect;
  const auto probability = [&](WordId source, WordId target) {
    return slots_[slot_of(source, target)].probability[direction];
  };
  std::array<double, kLongestPhrase> sums{};
  std::array<int, kLongestPhrase> partners{};
  for (const Link& link : phrases.links) {
    const std::size_t at = direct ? link.target : link.source;
    sums[at] += probability(phrases.source[link.source], phrases.target[link.target]);
    ++partners[at];
  }
  const std::vector<WordId>& predicted = direct ? phrases.target : phrases.source;
  double weight = 1;
  for (std::size_t at = 0; at < predicted.size(); ++at) {
    if (partners[at] > 0) {
      weight *= sums[at] / partners[at];
    } else {
      weight *= direct ? probability(kNull, predicted[at]) : probability(predicted[at], kNull);
    }
  }
  return weight;
}

}  // namespace tensaku
