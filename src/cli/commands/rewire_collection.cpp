#include <fmt/format.h>

#include <cstring>

#include "cli/commands/rewire_arguments.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "goku/batch.hpp"
#include "io/formats/collection_writer.hpp"
#include "io/tables/pair_file.hpp"
#include "page/pages.hpp"
#include "rewire/catalog.hpp"

namespace goku::cli {
namespace {

void check_options(const RewireArguments& arguments) {
  check_collection_options(arguments.common.read);
  for (const auto& [given, option] : {std::pair(!arguments.report.empty(), "--report"),
                                      {!arguments.labels.empty(), "--labels"},
                                      {!arguments.types.empty(), "--types"},
                                      {!arguments.parents.empty(), "--parents"}}) {
    if (given) throw UsageError(fmt::format("{} is for one graph, and not for a folder", option));
  }
}

/// The sum of all ranks' values, added in the graphs' order. Only rank 0 gets the sum.
double sum_in_order(const std::vector<double>& values) {
  double total = 0;
  process().ranks->gather(
      {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)},
      [&](std::string_view bytes) {
        for (double value = 0; !bytes.empty(); bytes.remove_prefix(sizeof value)) {
          std::memcpy(&value, bytes.data(), sizeof value);
          total += value;
        }
      });
  return total;
}

void describe(Summary& summary, const io::Collection& input, const RewiredBatch& result) {
  const BatchReport& report = result.report;
  const bool measured = report.graphs_improved.has_value();
  const double before = sum_in_order(result.total_resistance_before);
  const double after = sum_in_order(result.total_resistance_after);
  // The graphs' estimates use the same random probes, so their standard errors may be fully
  // correlated, and are added as they are.
  const double error_before = sum_in_order(result.total_resistance_standard_error_before);
  const double error_after = sum_in_order(result.total_resistance_standard_error_after);
  const auto if_measured = [&](const Summary::Value& value) { return measured ? value : nullptr; };
  summary.add_count("graphs", input.whole.graphs);
  summary.add_nodes(input.whole.nodes, std::int64_t(sum_in_order({double(result.graph.nodes)})));
  summary.add_fields(report);
  summary.add_field("total_resistance_before", if_measured(before));
  summary.add_field("total_resistance_after", if_measured(after));
  summary.add_field("total_resistance_standard_error_before", if_measured(error_before));
  summary.add_field("total_resistance_standard_error_after", if_measured(error_after));
  summary.add_line("edges", format_edge_change(report.edges_before, report.added, report.removed));
  summary.add_degree_gain(report.largest_degree_gain);
  summary.add_line("total resistance", measured
                                           ? fmt::format("{} -> {} (lower in {} of the graphs)",
                                                         page::total_text({before, error_before}),
                                                         page::total_text({after, error_after}),
                                                         *report.graphs_improved)
                                           : "not measured");
}

}  // namespace

void rewire_collection(const RewireArguments& arguments, MethodOptions options) {
  check_options(arguments);
  const bool adds_nodes = traits_of(options).adds_nodes;
  Job job(arguments.common);
  Summary& summary = job.summary();
  Ranks& ranks = *process().ranks;
  io::Collection input = io::read_collection(arguments.input, arguments.common.read.unweighted,
                                             ranks.rank, ranks.size);
  input.graph.duplicates = arguments.common.read.duplicates;
  if (adds_nodes && input.has("node_levels")) {
    throw InputError(input.path("node_levels").string() +
                     ": these graphs have added nodes already; rewire the original data set");
  }
  io::check_collection_output(arguments.output, input, adds_nodes);
  io::check_collection_spares(arguments.output, input, arguments.features);
  const io::FeatureFile features = arguments.features.empty()
                                       ? io::default_features(input)
                                       : io::read_node_features(arguments.features, input);
  std::vector<std::uint8_t> marks;
  if (!arguments.protected_edges.empty()) {
    io::check_collection_spares(arguments.output, input, arguments.protected_edges);
    io::GraphFile whole;
    whole.nodes = input.whole.nodes;
    marks = io::read_marked_edges(arguments.protected_edges, input.graph, whole, input.first_node);
  }
  summary.warn(input.graph.warnings);
  BatchView batch = input.view();
  if (!marks.empty()) batch.graph.protected_edges = marks.data();
  if (features.columns > 0) batch.graph.features = features.view();

  const auto array = pass_node_array(arguments.method, features, options);
  const RewiredBatch result =
      job.compute([&](const Context& context) { return rewire(context, batch, options); });
  summary.warn(io::write_collection(arguments.output, input, result, adds_nodes, ranks));

  summary.add_word("method", name(options));
  describe(summary, input, result);
  job.finish();
}

}  // namespace goku::cli
