#include "kneser_ney/interpolate.hpp"

#include <cmath>

namespace tensaku {
namespace {

// Rounding can lift a certain word's probability over 1, which readers of ARPA files refuse.
float logarithm(double value) { return std::min(0.0f, static_cast<float>(std::log10(value))); }

class Interpolator {
 public:
  Interpolator(Spools contexts, const std::vector<Discounts>& discounts,
               std::size_t vocabulary_size, const Workspace& workspace)
      : contexts_(std::move(contexts)),
        discounts_(discounts),
        // Below the unigrams lies the uniform distribution over every word but <s>.
        probabilities_(order() + 1, std::vector<double>(vocabulary_size, 1.0 / (vocabulary_size - 1))),
        lower_(workspace),
        highest_(std::make_unique<Spool>(workspace.folder)),
        backoffs_(make_spools(order(), workspace)) {}

  Model run() && {
    visit(0);
    highest_->rewind();
    start_reading(backoffs_);
    return {std::move(lower_).sorted(), std::move(highest_), std::move(backoffs_)};
  }

 private:
  std::size_t order() const { return contexts_.size(); }

  // Estimates the current context of this length, then each of its extensions.
  void visit(std::size_t depth) {
    const std::string_view record = contexts_[depth].record();
    const char* at = record.data();
    const std::string_view context = take_words(at, depth);
    followers_.clear();
    while (at != record.data() + record.size()) {
      const WordId word = take_word(at);
      followers_.emplace_back(word, take_varint(at));
    }
    estimate(context, depth);
    while (depth + 1 < order() && extends(contexts_[depth + 1], context)) visit(depth + 1);
    contexts_[depth].next();
  }

  static bool extends(const Spool& longer, std::string_view context) {
    return longer.has_record() && longer.record().substr(0, context.size()) == context;
  }

  void estimate(std::string_view context, std::size_t depth) {
    const Discounts& discount = discounts_[depth];
    double total = 0, discounted = 0;
    for (const auto& [word, count] : followers_) {
      total += count;
      discounted += discount(count);
    }
    record_.assign(context);
    put_float(record_, logarithm(discounted / total));
    backoffs_[depth].add(record_);
    for (const auto& [word, count] : followers_) {
      const double mass = count - discount(count) + discounted * probabilities_[depth][word];
      probabilities_[depth + 1][word] = mass / total;
      write(word, context, depth + 1, word == kSentenceStart ? 1 : mass / total);
    }
  }

  void write(WordId word, std::string_view context, std::size_t length, double probability) {
    record_.clear();
    if (length < order()) record_ += static_cast<char>(length);
    put_varint(record_, word);
    record_.append(context);
    put_float(record_, logarithm(probability));
    length < order() ? lower_.add(record_) : highest_->add(record_);
  }

  Spools contexts_;
  const std::vector<Discounts>& discounts_;
  // By order and word, after the current context. A word that follows a context also follows
  // the shorter ones, so no stale value is read.
  std::vector<std::vector<double>> probabilities_;
  Sorter lower_;
  std::unique_ptr<Spool> highest_;
  Spools backoffs_;
  std::vector<std::pair<WordId, std::uint64_t>> followers_;
  std::string record_;
};

}  // namespace

Model interpolate(Spools contexts, const std::vector<Discounts>& discounts,
                  std::size_t vocabulary_size, const Workspace& workspace) {
  return Interpolator(std::move(contexts), discounts, vocabulary_size, workspace).run();
}

}  // namespace tensaku
