// Och's minimum error rate training from one point: coordinate ascent by exact line search.
#pragma once

#include <vector>

#include "mert/merged_list.hpp"

namespace tensaku {

class Climber {
 public:
  // Every list is sorted, and none is empty.
  Climber(const std::vector<MergedList>& lists, std::vector<double> weights);

  // Searches along each weight in turn, and moves it to where BLEU is highest. False if it rose too
  // little to go on.
  bool sweep();

  // With an L1 norm of 1, unless all are 0.
  const std::vector<double>& weights() const { return weights_; }
  double bleu() const { return bleu_; }

 private:
  // A hypothesis's score as one weight moves away from its value.
  struct Line {
    double score, slope;
    std::uint32_t hypothesis;
    double from;  // where it becomes the highest
  };

  // Past `step`, a sentence's best hypothesis is another.
  struct Change {
    double step;
    const Statistics *before, *after;
  };

  struct Move {
    double step, bleu;
  };

  double normalise();
  void move(std::size_t feature, double step);
  void choose_best();
  Move line_search(std::size_t feature);
  template <class Iterator>
  void add_changes(std::size_t sentence, std::size_t feature, Iterator steepest, double sign);
  Move best_move(double sign);

  const std::vector<MergedList>& lists_;
  std::vector<double> weights_;
  std::vector<std::vector<double>> scores_;  // of each sentence's hypotheses
  std::vector<std::uint32_t> best_;          // of each sentence
  Statistics sum_;                           // of the best hypotheses
  double bleu_;
  std::vector<Line> lines_, envelope_;
  std::vector<Change> changes_;
};

}  // namespace tensaku
