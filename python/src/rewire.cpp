// Rewiring, of one graph and of a batch.

#include "goku/rewire.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <string>
#include <variant>

#include "arcs.hpp"
#include "arrays.hpp"
#include "goku/batch.hpp"
#include "module.hpp"
#include "options.hpp"
#include "results.hpp"
#include "rewire/catalog.hpp"

namespace goku::python {
namespace {

using namespace nb::literals;

nb::object as_keyword(const OptionInfo& option) {
  return std::visit(
      []<class Field>(const Field& field) {
        if constexpr (std::is_same_v<Field, Choice>) return nb::cast(field.chosen);
        if constexpr (std::is_pointer_v<Field>) return nb::cast(*field);
        return nb::object(nb::none());
      },
      option.field);
}

/// The options that apply to the method, with their values.
nb::dict as_keywords(MethodOptions method) {
  nb::dict keywords;
  for (const OptionInfo& option : method_options(method)) {
    if (option.applies) keywords[option.name] = as_keyword(option);
  }
  return keywords;
}

std::string annotation_of(const OptionInfo& option) {
  return std::visit(
      []<class Field>(const Field& field) -> std::string {
        if constexpr (std::is_same_v<Field, Choice>) {
          return text("Literal", nb::repr(nb::cast(field.names)).c_str());
        }
        if (std::is_same_v<Field, NodeArray>) return "Any";
        return kHolds<Field, bool> ? "bool" : kHolds<Field, double> ? "float" : "int";
      },
      option.field);
}

/// Each method's options, for signatures and help.
nb::dict catalog() {
  nb::dict methods;
  for (MethodOptions& method : all_methods()) {
    nb::list options;
    for (const OptionInfo& option : method_options(method)) {
      const auto* array = std::get_if<NodeArray>(&option.field);
      nb::dict entry;
      entry["name"] = option.name;
      entry["type"] = annotation_of(option);
      entry["help"] = option.help_with_default();
      entry["columns"] = array != nullptr ? array->columns : 0;
      if (option.applies) options.append(entry);
    }
    methods[nb::cast(name(method))] = options;
  }
  return methods;
}

MethodOptions read_method(std::string_view name, const nb::dict& keywords) {
  std::optional<MethodOptions> method = method_named(name);
  if (!method) {
    throw InputError(text("there is no method '", name, "'; choose from ",
                          nb::str(nb::str(", ").attr("join")(catalog())).c_str()));
  }
  const OptionList options = method_options(*method);
  for (const auto [key, value] : keywords) {
    // The Python functions pass seed, alpha and beta to every method, whether or not the method has
    // those options.
    const std::string_view word = nb::cast<std::string_view>(key);
    const bool implied = word == "seed" || ((word == "alpha" || word == "beta") && value.is_none());
    if (implied || std::ranges::count(options, word, &OptionInfo::name) > 0) continue;
    const nb::object own = nb::str(", ").attr("join")(as_keywords(*method));
    const nb::str message =
        nb::str("method '{}' has no option {!r}; it has {}").format(name, key, own);
    throw nb::type_error(message.c_str());
  }
  read_options(keywords, options);
  return *method;
}

template <class View>
auto run(const Context& context, const View& view, const MethodOptions& options) {
  return without_gil([&] { return rewire(context, view, options); });
}

template <class Result>
MadeGraph typed_graph(const Result& result) {
  MadeGraph made = MadeGraph::of(result.graph);
  made.is_typed = true;
  made.types = result.types.data();
  made.steps = result.steps.data();
  return made;
}

/// The fields of the result of rewiring a graph of `input_nodes` nodes. `arcs` comes from
/// export_arcs().
template <Memory M, class Result>
nb::dict describe(Exporter<M> exporter, Result result, const nb::dict& arcs, Index input_nodes,
                  const MethodOptions& options) {
  const Index added_nodes = result.graph.nodes - input_nodes;
  nb::dict out = fields_of(std::move(result), exporter);
  out["arcs"] = arcs;
  out["added_nodes"] = added_nodes;
  if (!traits_of(options).adds_nodes) {
    for (const char* key : {"levels", "parents"}) out[key] = nb::none();
  }
  return out;
}

nb::dict rewire_graph(const Context& context, const GraphArrays& graph, std::string_view method,
                      const nb::dict& keywords, ArcRule rule) {
  const MethodOptions options = read_method(method, keywords);
  return in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M> exporter) {
    BasicRewired<M> result = run(context, graph.view<M>(), options);
    const nb::dict arcs =
        export_arcs(exporter, context, graph.view<M>(), typed_graph(result), rule);
    return describe(exporter, std::move(result), arcs, graph.nodes, options);
  });
}

nb::dict rewire_batch(const Context& context, const GraphArrays& graph, const Input& offsets,
                      std::string_view method, const nb::dict& keywords, ArcRule rule) {
  const MethodOptions options = read_method(method, keywords);
  return in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M> exporter) {
    const BasicBatchView<M> batch = graph.batch<M>(offsets);
    BasicRewiredBatch<M> result = run(context, batch, options);
    MadeGraph made = typed_graph(result);
    if (made.nodes > graph.nodes) {
      made.graphs = batch.graphs;
      made.offsets_before = batch.node_offsets;
      made.offsets_after = result.node_offsets.data();
    }
    const nb::dict arcs = export_arcs(exporter, context, batch.graph, made, rule);
    const bool is_measured = std::ssize(result.total_resistance_before) == batch.graphs;
    nb::dict out = describe(exporter, std::move(result), arcs, graph.nodes, options);
    for (const char* key : {"before", "after", "standard_error_before", "standard_error_after"}) {
      if (!is_measured) out[text("total_resistance_", key).c_str()] = nb::none();
    }
    return out;
  });
}

}  // namespace

void bind_rewire(nb::module_& module) {
  nb::enum_<ArcRule>(module, "ArcRule")
      .value("both_directions", ArcRule::both_directions)
      .value("own_columns", ArcRule::own_columns)
      .value("own_columns_unweighted", ArcRule::own_columns_unweighted);
  module.def("rewire", &rewire_graph, "context"_a, "graph"_a, "method"_a, "options"_a, "rule"_a);
  module.def("rewire_batch", &rewire_batch, "context"_a, "graph"_a, "offsets"_a, "method"_a,
             "options"_a, "rule"_a);
  module.def("catalog", &catalog);
  module.def(
      "method_options",
      [](nb::handle method, const nb::dict& options) {
        if (!nb::isinstance<nb::str>(method)) {
          const nb::str message(
              "method must be a name, not {!r}; to follow recommend, call its result's transform");
          throw nb::type_error(message.format(method).c_str());
        }
        const MethodOptions read = read_method(nb::cast<std::string_view>(method), options);
        check_method(read, true);
        return as_keywords(read);
      },
      "method"_a.none(), "options"_a);
  module.def(
      "uses_features",
      [](std::string_view method, const nb::dict& options) {
        return traits_of(read_method(method, options)).features != FeatureUse::ignored;
      },
      "method"_a, "options"_a);
  module.def(
      "runs_on_cuda",
      [](std::string_view method) { return runs_on(read_method(method, {}), Device::cuda); },
      "method"_a);
}

}  // namespace goku::python
