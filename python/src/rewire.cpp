// Rewiring, of one graph and of a batch.

#include "goku/rewire.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <variant>

#include "arrays.hpp"
#include "goku/batch.hpp"
#include "methods.hpp"
#include "module.hpp"
#include "options.hpp"
#include "rewire/catalog.hpp"

namespace goku::python {
namespace {

using namespace nb::literals;

template <class Visit>
void each_option_of(MethodOptions& options, const Visit& visit) {
  std::visit([&](auto& chosen) { each_option(chosen, visit); }, options);
}

nb::object as_keyword(const auto& field) { return nb::cast(field); }
nb::object as_keyword(Guide guide) { return nb::cast(name(guide)); }
nb::object as_keyword(RealPointer) { return nb::none(); }

nb::dict as_keywords(MethodOptions options) {
  nb::dict keywords;
  each_option_of(options,
                 [&](const char* key, const auto& field) { keywords[key] = as_keyword(field); });
  return keywords;
}

MethodOptions read_method(std::string_view method, const nb::dict& keywords) {
  MethodOptions options = named(all_methods(), method, "method");
  const nb::dict known = as_keywords(options);
  for (const auto [key, value] : keywords) {
    // The signatures pass these to every method, whether or not it has them.
    const std::string_view word = nb::cast<std::string_view>(key);
    const bool implied = word == "seed" || ((word == "alpha" || word == "beta") && value.is_none());
    if (implied || known.contains(key)) continue;
    const nb::object own = !known.empty() ? nb::str(", ").attr("join")(known) : nb::str("none");
    const nb::str message =
        nb::str("method '{}' has no option {!r}; it has {}").format(method, key, own);
    throw nb::type_error(message.c_str());
  }
  each_option_of(options, [&](const char* key, auto& field) { read_option(keywords, key, field); });
  return options;
}

template <class View>
auto run(const Context& context, const View& view, const MethodOptions& options) {
  return without_gil([&] { return rewire(context, view, options); });
}

/// What the results of a graph and of a batch share.
template <Memory M, class Result>
nb::dict describe(Exporter<M> exporter, Result& result) {
  nb::dict out;
  out["edges_before"] = result.report.edges_before;
  out["edges_after"] = result.graph.edges();
  out["added"] = result.report.added;
  out["removed"] = result.report.removed;
  out["largest_degree_gain"] = result.report.largest_degree_gain;
  out["warnings"] = result.report.warnings;
  nb::dict graph = exporter.graph(std::move(result.graph));
  graph["types"] = exporter.array(std::move(result.types));
  graph["steps"] = exporter.array(std::move(result.steps));
  out["graph"] = graph;
  return out;
}

nb::dict rewire_graph(const Context& context, const GraphArrays& graph, std::string_view method,
                      const nb::dict& keywords) {
  const MethodOptions options = read_method(method, keywords);
  return in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M> exporter) {
    BasicRewired<M> result = run(context, graph.view<M>(), options);
    nb::dict out = describe(exporter, result);
    out["components"] = result.report.components;
    out["unchanged"] = result.report.unchanged;
    out["draws"] = result.report.draws;
    const auto& change = result.report.total_resistance;
    const auto field = [&](auto member) { return change ? nb::cast(*change.*member) : nb::none(); };
    out["total_resistance_before"] = field(&ResistanceChange::before);
    out["total_resistance_after"] = field(&ResistanceChange::after);
    out["total_resistance_standard_error_before"] = field(&ResistanceChange::standard_error_before);
    out["total_resistance_standard_error_after"] = field(&ResistanceChange::standard_error_after);
    out["total_resistance_exact"] = field(&ResistanceChange::exact);
    out["total_resistance_change_standard_error"] = field(&ResistanceChange::change_standard_error);
    out["spectral_error"] = result.report.spectral_error;
    out["search_recall"] = result.report.search_recall;
    const nb::dict times;
    for (const auto& [step, seconds] : result.report.step_seconds) times[step.c_str()] = seconds;
    out["step_seconds"] = times;
    return out;
  });
}

nb::dict rewire_batch(const Context& context, const GraphArrays& graph, const Input& offsets,
                      std::string_view method, const nb::dict& keywords) {
  const MethodOptions options = read_method(method, keywords);
  return in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M> exporter) {
    const BasicBatchView<M> batch{graph.view<M>(), extent(offsets, 0) - 1, integers(offsets)};
    BasicRewiredBatch<M> result = run(context, batch, options);
    nb::dict out = describe(exporter, result);
    out["graphs_unchanged"] = result.report.graphs_unchanged;
    out["graphs_improved"] = result.report.graphs_improved;
    const auto totals = [&](Array<double, M>& values) {
      return std::ssize(values) == batch.graphs ? exporter.array(std::move(values)) : nb::none();
    };
    out["total_resistance_before"] = totals(result.total_resistance_before);
    out["total_resistance_after"] = totals(result.total_resistance_after);
    out["total_resistance_standard_error_before"] =
        totals(result.total_resistance_standard_error_before);
    out["total_resistance_standard_error_after"] =
        totals(result.total_resistance_standard_error_after);
    return out;
  });
}

}  // namespace

void bind_rewire(nb::module_& module) {
  module.def("rewire", &rewire_graph, "context"_a, "graph"_a, "method"_a, "options"_a);
  module.def("rewire_batch", &rewire_batch, "context"_a, "graph"_a, "offsets"_a, "method"_a,
             "options"_a);
  module.def(
      "method_options",
      [](std::string_view method, const nb::dict& options) {
        return as_keywords(read_method(method, options));
      },
      "method"_a, "options"_a);
  module.def(
      "uses_features",
      [](std::string_view method, const nb::dict& options) {
        return uses_features(read_method(method, options));
      },
      "method"_a, "options"_a);
  module.def(
      "runs_on_cuda",
      [](std::string_view method) {
        return runs_on(named(all_methods(), method, "method"), Device::cuda);
      },
      "method"_a);
}

}  // namespace goku::python
