#include "kneser_ney/adjust.hpp"

namespace tensaku {
namespace {

// The words seen after one context.
struct Followers {
  std::vector<std::uint64_t> counts;  // by word
  std::vector<WordId> words;

  void add(WordId word, std::uint64_t count) {
    if (counts[word] == 0) words.push_back(word);
    counts[word] += count;
  }
};

// Holds the followers of the current context and of each context that it backs off to.
class Adjuster {
 public:
  Adjuster(const Counts& counts, AdjustedCounts& out)
      : last_(counts.last), out_(out), followers_(out.contexts.size()) {
    for (Followers& level : followers_) level.counts.resize(counts.vocabulary.size());
    followers_[0].words = {kUnknown, kSentenceStart};
  }

  void add(std::string_view ngram, std::uint64_t count) {
    const char* at = ngram.data();
    for (std::size_t depth = 0; depth + 1 < followers_.size(); ++depth) {
      const WordId word = take_word(at);
      if (depth == context_.size() || context_[depth] != word) {
        while (context_.size() > depth) close_context();
        context_.push_back(word);
      }
      if (word == kSentenceStart) break;
    }
    followers_[context_.size()].add(take_word(at), count);
  }

  void finish() {
    while (!context_.empty()) close_context();
    write_context();
  }

 private:
  void close_context() {
    const std::size_t depth = context_.size();
    for (const WordId word : followers_[depth].words) followers_[depth - 1].add(word, 1);
    write_context();
    context_.pop_back();
  }

  void write_context() {
    const std::size_t depth = context_.size();
    Followers& level = followers_[depth];
    record_.clear();
    for (const WordId word : context_) put_varint(record_, word);
    for (const WordId word : level.words) {
      const std::uint64_t count = std::exchange(level.counts[word], 0);
      put_varint(record_, word);
      put_varint(record_, count);
      out_.statistics[depth].add(is_last(word) ? last_.counts[depth] : count);
    }
    level.words.clear();
    out_.contexts[depth].add(record_);
  }

  bool is_last(WordId word) const {
    return word == last_.backwards[0] &&
           std::equal(context_.begin(), context_.end(), last_.backwards.begin() + 1);
  }

  const LastNgram& last_;
  AdjustedCounts& out_;
  std::vector<Followers> followers_;  // by length of context
  std::vector<WordId> context_;
  std::string record_;
};

}  // namespace

AdjustedCounts adjust_counts(Counts& counts, std::size_t order, const Workspace& workspace) {
  AdjustedCounts adjusted{make_spools(order, workspace), std::vector<OrderStatistics>(order)};
  Adjuster adjuster(counts, adjusted);
  while (counts.ngrams.next()) adjuster.add(counts.ngrams.record(), counts.ngrams.count());
  adjuster.finish();
  start_reading(adjusted.contexts);
  return adjusted;
}

}  // namespace tensaku
