#include "mert/bleu.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "support/vocabulary.hpp"

namespace tensaku {
namespace {

// Calls visit(hash, order - 1) for each n-gram, and returns the number of tokens.
template <class Visit>
std::int32_t for_each_ngram(std::string_view text, Visit&& visit) {
  std::array<std::uint64_t, kBleuOrder> ending_here{};
  std::size_t length = 0;
  for_each_token(text, [&](std::string_view token) {
    const std::uint64_t word = hash_bytes(token);
    for (std::size_t order = std::min(++length, kBleuOrder); order-- > 0;) {
      ending_here[order] = hash_extend(order ? ending_here[order - 1] : 0, word);
      visit(ending_here[order], order);
    }
  });
  return static_cast<std::int32_t>(length);
}

class References {
 public:
  explicit References(const std::vector<std::string>& references) {
    for (const std::string& reference : references) {
      std::map<std::uint64_t, std::int32_t> counts;
      lengths_.push_back(for_each_ngram(reference, [&](auto hash, auto) { ++counts[hash]; }));
      for (const auto& [hash, count] : counts) {
        const auto [entry, is_new] = numbers_.emplace(hash, allowed_.size());
        if (is_new) allowed_.push_back(0);
        allowed_[entry->second] = std::max(allowed_[entry->second], count);
      }
    }
  }

  Statistics count(std::string_view hypothesis) const {
    Statistics statistics{};
    std::vector<std::int32_t> left = allowed_;
    const std::int32_t length = for_each_ngram(hypothesis, [&](auto hash, std::size_t order) {
      const auto entry = numbers_.find(hash);
      statistics[2 * order] += entry != numbers_.end() && left[entry->second]-- > 0;
      ++statistics[2 * order + 1];
    });
    // Of two that are as close, the shorter counts.
    statistics.back() = *std::min_element(lengths_.begin(), lengths_.end(), [&](auto a, auto b) {
      return std::pair(std::abs(a - length), a) < std::pair(std::abs(b - length), b);
    });
    return statistics;
  }

 private:
  std::unordered_map<std::uint64_t, std::size_t> numbers_;
  std::vector<std::int32_t> allowed_;  // each n-gram's highest count in one reference
  std::vector<std::int32_t> lengths_;
};

}  // namespace

std::vector<Statistics> count_matches(const std::vector<std::string>& hypotheses,
                                      const std::vector<std::string>& references) {
  const References counted(references);
  std::vector<Statistics> statistics;
  for (const std::string& hypothesis : hypotheses) statistics.push_back(counted.count(hypothesis));
  return statistics;
}

}  // namespace tensaku
