// Recommendations, and the chart of their gains.

#include "goku/recommend.hpp"

#include <nanobind/stl/tuple.h>

#include <tuple>

#include "arrays.hpp"
#include "module.hpp"
#include "options.hpp"
#include "page/chart.hpp"
#include "page/document.hpp"
#include "recommend/candidates.hpp"
#include "results.hpp"

namespace goku::python {
namespace {

using namespace nb::literals;

/// The arrays are on the host. `targets` is a matrix, and `mask` holds bytes.
nb::dict find_recommendation(const Context& context, const GraphArrays& graph, const Input& labels,
                             const Input& targets, const Input& mask,
                             const std::vector<std::string>& methods, const nb::dict& keywords) {
  auto options = read_options<RecommendOptions>(keywords);
  options.methods = methods;
  const Task task{integers(labels), reals(targets), targets.is_valid() ? extent(targets, 1) : 1,
                  static_cast<const std::uint8_t*>(mask.is_valid() ? mask.data() : nullptr)};
  const GraphView view = graph.view<Memory::host>();
  const Recommendation found = without_gil([&] { return recommend(context, view, task, options); });
  const nb::dict gains;
  const nb::dict intervals;
  for (const Trial& own : found.gains) {
    gains[own.name.c_str()] = own.gain;
    intervals[own.name.c_str()] = nb::make_tuple(own.low, own.high);
  }
  nb::list trials;
  for (const Trial& own : found.trials) {
    const Filler<Memory::host> filler;
    list_fields(own, filler);
    trials.append(filler.out);
  }
  nb::dict out = fields_of(found);
  out["gains"] = gains;
  out["intervals"] = intervals;
  out["trials"] = trials;
  return out;
}

std::string draw_gains(const std::vector<std::tuple<std::string, double, double, double>>& rows,
                       const std::string& best) {
  std::vector<page::Gain> gains;
  gains.reserve(rows.size());
  for (const auto& [name, value, low, high] : rows) gains.push_back({name, value, low, high});
  return page::fragment(page::gain_chart(gains, best));
}

}  // namespace

void bind_recommend(nb::module_& module) {
  module.attr("why_no_collections") = kWhyNoCollections;
  module.def("recommend", &find_recommendation, "context"_a, "graph"_a, "labels"_a.none(),
             "targets"_a.none(), "mask"_a.none(), "methods"_a, "options"_a);
  module.def("draw_gains", &draw_gains, "rows"_a, "best"_a);
}

}  // namespace goku::python
