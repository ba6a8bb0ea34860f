#include "mert/climber.hpp"

namespace tensaku {
namespace {

constexpr double kLeastGain = 1e-4;  // of a sweep
// Steps are measured against weights with an L1 norm of about 1. A narrower interval is one
// that rounding may have made, and the decoder could not be relied on to hit it.
constexpr double kNarrowest = 1e-6;
// How far a weight goes into an interval at most. The lists say little about what lies further.
constexpr double kDeepest = 0.1;

}  // namespace

Climber::Climber(const std::vector<MergedList>& lists, std::vector<double> weights)
    : lists_(lists), weights_(std::move(weights)), scores_(lists.size()), best_(lists.size()) {
  normalise();
  for (std::size_t sentence = 0; sentence < lists_.size(); ++sentence) {
    scores_[sentence].resize(lists_[sentence].size());
    for (std::size_t feature = 0; feature < weights_.size(); ++feature) {
      const float* value = lists_[sentence].column(feature).values.data();
      const double weight = weights_[feature];
      for (double& score : scores_[sentence]) score += weight * *value++;
    }
  }
  choose_best();
}

bool Climber::sweep() {
  const double before = bleu_;
  for (std::size_t feature = 0; feature < weights_.size(); ++feature) {
    const Move best = line_search(feature);
    if (best.bleu > bleu_) move(feature, best.step);
  }
  return bleu_ - before >= kLeastGain;
}

// Scales the weights to an L1 norm of 1, and returns the factor.
double Climber::normalise() {
  double norm = 0;
  for (const double weight : weights_) norm += std::abs(weight);
  const double scale = norm > 0 ? 1 / norm : 1;
  for (double& weight : weights_) weight *= scale;
  return scale;
}

void Climber::move(std::size_t feature, double step) {
  weights_[feature] += step;
  const double scale = normalise();
  for (std::size_t sentence = 0; sentence < lists_.size(); ++sentence) {
    const float* value = lists_[sentence].column(feature).values.data();
    for (double& score : scores_[sentence]) score = (score + step * *value++) * scale;
  }
  choose_best();
}

void Climber::choose_best() {
  sum_ = {};
  for (std::size_t sentence = 0; sentence < lists_.size(); ++sentence) {
    const std::vector<double>& scores = scores_[sentence];
    best_[sentence] = std::max_element(scores.begin(), scores.end()) - scores.begin();
    add(sum_, lists_[sentence].statistics(best_[sentence]));
  }
  bleu_ = tensaku::bleu(sum_);
}

Climber::Move Climber::line_search(std::size_t feature) {
  for (std::size_t sentence = 0; sentence < lists_.size(); ++sentence) {
    add_changes(sentence, feature, lists_[sentence].column(feature).order.rbegin(), 1);
  }
  const Move up = best_move(1);
  for (std::size_t sentence = 0; sentence < lists_.size(); ++sentence) {
    add_changes(sentence, feature, lists_[sentence].column(feature).order.begin(), -1);
  }
  const Move down = best_move(-1);
  return std::pair(up.bleu, -up.step) >= std::pair(down.bleu, down.step) ? up : down;
}

// Finds the upper envelope of a sentence's lines on one side of the present weight.
template <class Iterator>
void Climber::add_changes(std::size_t sentence, std::size_t feature, Iterator steepest,
                          double sign) {
  const MergedList& list = lists_[sentence];
  const double* const scores = scores_[sentence].data();
  const float* const slopes = list.column(feature).values.data();
  const std::uint32_t best = best_[sentence];
  // A line that starts lower than a steeper one never overtakes it, which leaves very few.
  lines_.clear();
  for (double highest = -INFINITY; *steepest != best; ++steepest) {
    if (scores[*steepest] <= highest) continue;
    highest = scores[*steepest];
    lines_.push_back({highest, sign * slopes[*steepest], *steepest, 0});
  }
  envelope_.assign(1, {scores[best], sign * slopes[best], best, -INFINITY});
  for (auto line = lines_.rbegin(); line != lines_.rend(); ++line) {
    if (line->slope == envelope_.back().slope) continue;
    for (;; envelope_.pop_back()) {
      const Line& top = envelope_.back();
      line->from = (top.score - line->score) / (line->slope - top.slope);
      if (line->from > top.from || envelope_.size() == 1) break;
    }
    envelope_.push_back(*line);
  }
  for (std::size_t at = 1; at < envelope_.size(); ++at) {
    changes_.push_back({envelope_[at].from, &list.statistics(envelope_[at - 1].hypothesis),
                        &list.statistics(envelope_[at].hypothesis)});
  }
}

// Walks through the changes and forgets them. Of intervals as good, the nearest wins.
Climber::Move Climber::best_move(double sign) {
  std::sort(changes_.begin(), changes_.end(),
            [](const Change& a, const Change& b) { return a.step < b.step; });
  Move best{0, bleu_};
  Statistics sum = sum_;
  for (auto change = changes_.begin(); change != changes_.end(); ++change) {
    subtract(sum, *change->before);
    add(sum, *change->after);
    const double width = change + 1 == changes_.end() ? INFINITY : change[1].step - change->step;
    if (width < kNarrowest * (1 + change->step)) continue;
    const double bleu = tensaku::bleu(sum);
    if (bleu > best.bleu) best = {sign * (change->step + std::min(width / 2, kDeepest)), bleu};
  }
  changes_.clear();
  return best;
}

}  // namespace tensaku
