// The calls on two graphs.

#include "goku/compare.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "goku/likelihood.hpp"
#include "module.hpp"
#include "options.hpp"
#include "results.hpp"

namespace goku::python {
namespace {

using namespace nb::literals;

/// Returns `call(first, second)` on the graphs' views, without the GIL. Both views are taken to be
/// in the same memory as the first graph.
template <class Call>
auto with_views(const GraphArrays& first, const GraphArrays& second, const Call& call) {
  return in_memory_of(first.edge_index, [&]<Memory M>(Exporter<M>) {
    const BasicGraphView<M> first_view = first.view<M>();
    const BasicGraphView<M> second_view = second.view<M>();
    return without_gil([&] { return call(first_view, second_view); });
  });
}

nb::dict compare_graphs(const Context& context, const GraphArrays& before, const GraphArrays& after,
                        const Input& labels, const nb::dict& keywords) {
  CompareOptions options{.labels = integers(labels)};
  read_option(keywords, "seed", options.seed);
  return fields_of(with_views(before, after, [&](const auto& first, const auto& second) {
    return compare(context, first, second, options);
  }));
}

nb::dict find_likelihood(const Context& context, const GraphArrays& observed,
                         const GraphArrays& latent, const nb::dict& keywords) {
  const auto options = read_options<LikelihoodOptions>(keywords);
  return fields_of(with_views(observed, latent, [&](const auto& first, const auto& second) {
    return likelihood(context, first, second, options);
  }));
}

}  // namespace

void bind_compare(nb::module_& module) {
  module.def("compare", &compare_graphs, "context"_a, "before"_a, "after"_a, "labels"_a.none(),
             "options"_a);
  module.def("likelihood", &find_likelihood, "context"_a, "observed"_a, "latent"_a, "options"_a);
}

}  // namespace goku::python
