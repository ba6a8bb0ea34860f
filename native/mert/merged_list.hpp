// One sentence's hypotheses from all iterations, laid out for line searches.
#pragma once

#include <algorithm>
#include <numeric>
#include <unordered_set>
#include <vector>

#include "mert/bleu.hpp"
#include "support/hash.hpp"

namespace tensaku {

class MergedList {
 public:
  struct Column {
    std::vector<float> values;         // of each hypothesis
    std::vector<std::uint32_t> order;  // the hypotheses by rising value
  };

  explicit MergedList(std::size_t features) : columns_(features) {}

  // False if a hypothesis with these features and statistics is there already.
  bool add(const float* features, const Statistics& statistics) {
    std::uint64_t hash =
        hash_bytes({reinterpret_cast<const char*>(features), columns_.size() * sizeof(float)});
    for (const std::int32_t count : statistics) hash = hash_extend(hash, count);
    if (!seen_.insert(hash).second) return false;
    for (Column& column : columns_) column.values.push_back(*features++);
    statistics_.push_back(statistics);
    return true;
  }

  // Takes the hypotheses added since the last call into each column's order.
  void sort() {
    for (Column& column : columns_) {
      auto& order = column.order;
      const auto lower = [&](auto a, auto b) { return column.values[a] < column.values[b]; };
      const std::size_t sorted = order.size();
      order.resize(size());
      std::iota(order.begin() + sorted, order.end(), sorted);
      std::stable_sort(order.begin() + sorted, order.end(), lower);
      std::inplace_merge(order.begin(), order.begin() + sorted, order.end(), lower);
    }
  }

  std::size_t size() const { return statistics_.size(); }
  const Column& column(std::size_t feature) const { return columns_[feature]; }
  const Statistics& statistics(std::size_t hypothesis) const { return statistics_[hypothesis]; }

 private:
  std::vector<Column> columns_;
  std::vector<Statistics> statistics_;
  std::unordered_set<std::uint64_t> seen_;
};

}  // namespace tensaku
