// The command's readers and writers.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "core/options.hpp"
#include "core/text.hpp"
#include "goku/io.hpp"
#include "module.hpp"

namespace goku::python {
namespace {

using namespace nb::literals;

io::Duplicates rule_named(const std::string& word) {
  using enum io::Duplicates;
  io::Duplicates rule = max;
  const Choice choice(rule, {max, min, sum, mean, first, error});
  if (!choice.set(word))
    throw InputError(text("duplicates must be ", choice.words(), ", not '", word, "'"));
  return rule;
}

nb::dict read_file(const std::filesystem::path& path, const std::vector<std::string>& columns,
                   bool names, bool metis, bool laplacian, bool unweighted,
                   const std::optional<std::string>& duplicates, int threads) {
  const io::ReadOptions options{
      .laplacian = laplacian,
      .unweighted = unweighted,
      .duplicates = duplicates ? std::optional(rule_named(*duplicates)) : std::nullopt,
      .columns = columns,
      .names = names,
      .metis = metis,
      .threads = threads};
  io::GraphFile file = without_gil([&] { return io::read_graph(path, options); });
  const Exporter<Memory::host> exporter;
  nb::list typed;
  for (std::int64_t u = 0; u < std::ssize(file.names); ++u) typed.append(file.name(u));
  nb::dict out;
  out["nodes"] = file.nodes;
  out["sources"] = exporter.array(std::move(file.sources));
  out["targets"] = exporter.array(std::move(file.targets));
  out["weights"] = file.weights.empty() ? nb::none() : exporter.array(std::move(file.weights));
  out["ids"] = exporter.array(std::move(file.ids));
  out["names"] = typed;
  out["warnings"] = file.warnings;
  return out;
}

/// The arrays are on the host. Either `ids`, which increase, or `names` has an entry for each node.
std::vector<std::string> write_file(const std::filesystem::path& path, const GraphArrays& graph,
                                    std::vector<std::uint64_t> ids,
                                    std::vector<std::string> names) {
  io::GraphFile nodes;
  nodes.nodes = graph.nodes;
  nodes.ids = std::move(ids);
  nodes.names = std::move(names);
  const GraphView view = graph.view<Memory::host>();
  return without_gil([&] { return io::write_graph(path, view, nodes); });
}

}  // namespace

void bind_files(nb::module_& module) {
  module.def("read_graph", &read_file, "path"_a, "columns"_a, "names"_a, "metis"_a, "laplacian"_a,
             "unweighted"_a, "duplicates"_a.none(), "threads"_a);
  module.def("write_graph", &write_file, "path"_a, "graph"_a, "ids"_a, "names"_a);
}

}  // namespace goku::python
