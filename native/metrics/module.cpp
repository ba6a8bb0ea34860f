#include <nanobind/nanobind.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <tuple>
#include <vector>

#include "metrics/search.hpp"

namespace nb = nanobind;
using namespace tensaku::metrics;

namespace {

using Annotation = std::vector<std::tuple<int, int, std::vector<Tokens>>>;
using Spans = std::vector<std::tuple<int, int, int, int>>;

Spans edits(const Lattice& lattice, const Annotation& annotation) {
  std::vector<GoldEdit> gold;
  for (const auto& [start, end, corrections] : annotation)
    gold.push_back({start, end, corrections});
  Spans spans;
  for (const Arc& arc : best_edits(lattice, find_matches(lattice, gold)))
    spans.emplace_back(arc.start, arc.end, arc.first, arc.last);
  return spans;
}

}  // namespace

NB_MODULE(metrics, m) {
  m.attr("MAX_TOKENS") = kMaxTokens;
  nb::class_<Lattice>(m, "Lattice")
      .def(nb::init<Tokens, Tokens>(), nb::arg("source"), nb::arg("hypothesis"))
      .def("edits", &edits, nb::arg("gold"), nb::call_guard<nb::gil_scoped_release>(),
           "From (start, end, corrections) for each gold edit to the hypothesis's edits, as "
           "(start, end) in the source and in the hypothesis.");
}
