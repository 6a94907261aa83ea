// Diagnoses, and the pictures of results.

#include "goku/diagnose.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "module.hpp"
#include "options.hpp"
#include "page/chart.hpp"
#include "page/document.hpp"
#include "page/drawing.hpp"
#include "page/pages.hpp"
#include "results.hpp"

namespace goku::python {
namespace {

using namespace nb::literals;

nb::dict as_fields(const Diagnosis& found) {
  nb::dict out = fields_of(found);
  out["cut_edges"] = nb::make_tuple(found.cut_sources, found.cut_targets);
  out["worst_nodes"] = found.worst_nodes;
  std::vector<std::uint8_t> regions;
  regions.reserve(found.regions.size());
  for (const Region region : found.regions) regions.push_back(std::uint8_t(region));
  out["regions"] = Exporter<Memory::host>().array(std::move(regions));
  return out;
}

/// A batch's arrays are on the host.
nb::dict find_diagnosis(const Context& context, const GraphArrays& graph, const Input& offsets,
                        const Input& labels, const nb::dict& keywords) {
  auto options = read_options<DiagnoseOptions>(keywords);
  options.labels = integers(labels);
  if (!offsets.is_valid()) {
    return in_memory_of(graph.edge_index, [&]<Memory M>(Exporter<M>) {
      const BasicGraphView<M> view = graph.view<M>();
      return as_fields(without_gil([&] { return diagnose(context, view, options); }));
    });
  }
  const BatchView batch = graph.batch<Memory::host>(offsets);
  const BatchDiagnosis found = without_gil([&] { return diagnose(context, batch, options); });
  nb::list graphs;
  for (const Diagnosis& own : found.graphs) graphs.append(as_fields(own));
  nb::dict out;
  out["graphs"] = graphs;
  out["worst_graphs"] = page::worst_graphs(found);
  out["advice"] = found.advice;
  add_common_fields(out, found);
  return out;
}

/// `is_new` has an entry for each edge, and `regions` is None or has one for each node.
std::string draw_graph(std::int64_t nodes, const Input& edge_index, const Input& is_new,
                       const Input& regions, const nb::object& names) {
  page::Picture picture{nodes, {}, {}, [&](std::int64_t u) {
                          return std::string(nb::str(nb::object(names[u])).c_str());
                        }};
  picture.is_shaped_by_all = true;
  const PairsView edges = pairs<Memory::host>(edge_index);
  for (Index e = 0; e < edges.count; ++e) {
    picture.lines.push_back({Id(edges.sources[e]), Id(edges.targets[e]),
                             integers(is_new)[e] != 0 ? page::Stroke::added : page::Stroke::kept});
  }
  for (Index u = 0; regions.is_valid() && u < nodes; ++u)
    picture.regions.push_back(Region(integers(regions)[u]));
  return page::fragment(page::draw(picture));
}

}  // namespace

void bind_diagnose(nb::module_& module) {
  module.def("diagnose", &find_diagnosis, "context"_a, "graph"_a, "offsets"_a.none(),
             "labels"_a.none(), "options"_a);
  module.def("draw", &draw_graph, "nodes"_a, "edge_index"_a, "is_new"_a, "regions"_a.none(),
             "names"_a);
  module.def(
      "histogram",
      [](const std::vector<double>& values, const std::string& quantity, const std::string& items) {
        return page::fragment(page::histogram({std::vector<double>(), values}, quantity, items));
      },
      "values"_a, "quantity"_a, "items"_a);
}

}  // namespace goku::python
