// One thread's decoder: from a sentence to its best outputs, or to the score of a given one.
#pragma once

#include "decoder/nbest.hpp"
#include "decoder/search.hpp"

namespace tensaku {

struct Settings {
  Features weights;
  Limits limits;
  std::size_t table_limit;
};

class Decoder {
 public:
  Decoder(const PhraseTable& table, const LanguageModel& model, const Settings& settings,
          std::function<void()> checkpoint)
      : limits_(settings.limits),
        options_(table, model, settings.weights, settings.table_limit),
        search_(options_, std::move(checkpoint)) {}

  std::vector<Output> decode(std::string_view sentence, std::size_t count, bool ignore_spaces) {
    options_.collect(sentence, std::nullopt);
    if (options_.source_length() == 0) return {empty_output()};
    return nbest_.list(search_.run(limits_, std::nullopt), count, ignore_spaces);
  }

  // The best score of a derivation that spells `correction`, which has no spaces.
  double force(std::string_view sentence, std::string_view correction) {
    options_.collect(sentence, correction);
    if (options_.source_length() == 0) {
      return correction.empty() ? empty_output().score : kImpossible;
    }
    // Dead ends can crowd the only way out of a stack. Monotone derivations are so few that
    // none has to be pruned.
    const double monotone = best_score({0, kUnlimited, -kImpossible}, correction);
    if (limits_.distortion == 0u) return monotone;
    const Limits wide{limits_.distortion, limits_.stack, -kImpossible};
    return std::max(monotone, best_score(wide, correction));
  }

 private:
  static constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();

  double best_score(const Limits& limits, std::string_view correction) {
    const Lattice& lattice = search_.run(limits, correction);
    return lattice.is_complete() ? lattice.score(lattice.nodes.size() - 1) : kImpossible;
  }

  // Moses, too, scores nothing for an empty line.
  static Output empty_output() { return {"", 0, {}}; }

  const Limits limits_;
  Options options_;
  Search search_;
  NBest nbest_{options_};
};

}  // namespace tensaku
