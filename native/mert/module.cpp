// Minimum error rate training on BLEU.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "mert/climber.hpp"
#include "support/parallel.hpp"

namespace tensaku {
namespace {

template <class T, nb::ssize_t... Shape>
using Array = nb::ndarray<const T, nb::shape<Shape...>, nb::c_contig, nb::device::cpu>;
using Texts = std::vector<std::string>;
using Weights = std::vector<double>;

nb::bytes statistics(const std::vector<Texts>& hypotheses, const std::vector<Texts>& references,
                     std::size_t threads) {
  const auto is_empty = [](const Texts& texts) { return texts.empty(); };
  if (hypotheses.size() != references.size() ||
      std::any_of(references.begin(), references.end(), is_empty)) {
    throw nb::value_error("each sentence needs a reference");
  }
  std::vector<std::vector<Statistics>> lists(hypotheses.size());
  parallel_for(lists.size(), threads, [&](std::size_t at, std::size_t) {
    lists[at] = count_matches(hypotheses[at], references[at]);
  });
  std::vector<Statistics> rows;
  for (const auto& list : lists) rows.insert(rows.end(), list.begin(), list.end());
  return nb::bytes(rows.data(), rows.size() * sizeof(Statistics));
}

class Pool {
 public:
  Pool(std::size_t sentences, std::size_t features)
      : features_(features), lists_(sentences, MergedList(features)) {}

  std::size_t add(Array<std::int32_t, -1> sentences, Array<float, -1, -1> features,
                  Array<std::int32_t, -1, kStatistics> statistics) {
    const std::size_t rows = sentences.shape(0);
    if (features.shape(0) != rows || statistics.shape(0) != rows ||
        features.shape(1) != features_) {
      throw nb::value_error("the arrays' shapes disagree");
    }
    std::size_t added = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      Statistics counts;
      std::copy_n(&statistics(row, 0), kStatistics, counts.begin());
      added += lists_.at(sentences(row)).add(&features(row, 0), counts);
    }
    return added;
  }

  std::vector<std::pair<Weights, double>> climb(const std::vector<Weights>& starts,
                                                std::size_t threads) {
    for (const Weights& start : starts) {
      if (start.size() != features_) throw nb::value_error("one weight a feature");
    }
    parallel_for(lists_.size(), threads, [&](std::size_t at, std::size_t) {
      if (lists_[at].size() == 0) throw nb::value_error("each sentence needs a hypothesis");
      lists_[at].sort();
    });
    std::vector<std::pair<Weights, double>> summits(starts.size());
    parallel_for(starts.size(), threads, [&](std::size_t at, std::size_t) {
      Climber climber(lists_, starts[at]);
      while (climber.sweep()) check_interrupt();
      summits[at] = {climber.weights(), climber.bleu()};
    });
    return summits;
  }

 private:
  std::size_t features_;
  std::vector<MergedList> lists_;
};

}  // namespace
}  // namespace tensaku

NB_MODULE(mert, m) {
  using namespace nanobind::literals;
  using namespace tensaku;
  translate_errors();
  m.attr("STATISTICS") = kStatistics;
  m.def("statistics", &statistics, "hypotheses"_a, "references"_a, "threads"_a,
        "A row of 32-bit integers for each hypothesis of each sentence.");
  m.def("bleu", &bleu, "statistics"_a);
  nb::class_<Pool>(m, "Pool")
      .def(nb::init<std::size_t, std::size_t>(), "sentences"_a, "features"_a)
      .def("add", &Pool::add, "sentences"_a, "features"_a, "statistics"_a,
           "Merge rows into their sentences' lists. Returns how many were new.")
      .def("climb", &Pool::climb, "starts"_a, "threads"_a,
           "For each starting point, the weights reached and their BLEU.");
}
