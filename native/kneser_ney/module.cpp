// An interpolated modified Kneser-Ney model, as lmplz estimates it: count, adjust, interpolate.
#include <nanobind/nanobind.h>

#include "kneser_ney/adjust.hpp"
#include "kneser_ney/arpa.hpp"

namespace tensaku {
namespace {

std::vector<OrderStatistics> write_model(LineReader text, std::size_t order, ChunkWriter out,
                                         const Workspace& workspace) {
  const nb::gil_scoped_release released;
  Counts counts = count_ngrams(text, order, workspace);
  auto [contexts, statistics] = adjust_counts(counts, order, workspace);
  const std::vector<Discounts> discounts(statistics.begin(), statistics.end());
  Model model = interpolate(std::move(contexts), discounts, counts.vocabulary.size(), workspace);
  write_arpa(std::move(model), statistics, counts.vocabulary, out);
  return statistics;
}

nb::list estimate(nb::handle text, std::size_t order, nb::handle arpa, nb::bytes folder,
                  std::size_t memory_bytes, std::size_t threads) {
  if (order < 2 || order > kHighestOrder) {
    throw Error("a language model's order must be from 2 to " + std::to_string(kHighestOrder));
  }
  const Workspace workspace{folder.c_str(), memory_bytes, threads};
  nb::list orders;
  for (const auto& statistics : write_model(LineReader(text), order, ChunkWriter(arpa), workspace)) {
    const Discounts discount(statistics);
    const nb::tuple amounts = nb::make_tuple(discount(1), discount(2), discount(3));
    orders.append(nb::make_tuple(statistics.ngrams, amounts, discount.is_fallback()));
  }
  return orders;
}

}  // namespace
}  // namespace tensaku

NB_MODULE(kneser_ney, m) {
  using namespace nanobind::literals;
  tensaku::translate_errors();
  m.def("estimate", &tensaku::estimate, "text"_a, "order"_a, "arpa"_a, "folder"_a,
        "memory_bytes"_a, "threads"_a,
        "Read one binary file and write another. Returns, for each order, the number of "
        "n-grams, the three discounts, and whether those are the fallback.");
}
