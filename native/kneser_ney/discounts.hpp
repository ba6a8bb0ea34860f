// The three discounts of one order (Chen and Goodman 1998, equation 26).
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace tensaku {

struct OrderStatistics {
  std::uint64_t ngrams = 0;
  std::array<std::uint64_t, 5> with_count{};  // how many n-grams have each small count

  void add(std::uint64_t count) {
    ++ngrams;
    if (count < with_count.size()) ++with_count[count];
  }
};

class Discounts {
 public:
  explicit Discounts(const OrderStatistics& statistics) {
    const auto& n = statistics.with_count;
    if (n[1] == 0 || n[2] == 0 || n[3] == 0) return;
    const double y = n[1] / (n[1] + 2.0 * n[2]);
    std::array<double, 4> estimated{};
    for (int count = 1; count <= 3; ++count) {
      estimated[count] = count - (count + 1) * y * n[count + 1] / n[count];
      // lmplz accepts 0, which can leave no probability for the words that a context has not seen.
      if (estimated[count] <= 0) return;
    }
    amounts_ = estimated;
    fallback_ = false;
  }

  double operator()(std::uint64_t count) const { return amounts_[std::min<std::uint64_t>(count, 3)]; }
  // Whether the text was too small or repetitive to estimate them.
  bool is_fallback() const { return fallback_; }

 private:
  std::array<double, 4> amounts_{0, 0.5, 1, 1.5};  // lmplz's --discount_fallback
  bool fallback_ = true;
};

}  // namespace tensaku
