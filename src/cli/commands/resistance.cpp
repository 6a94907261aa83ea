#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "api/tool_options.hpp"
#include "cli/command.hpp"
#include "cli/commands/resistance_arguments.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "goku/resistance.hpp"
#include "io/graph_writer.hpp"
#include "io/tables/pair_file.hpp"
#include "page/pages.hpp"

namespace goku::cli {
namespace {

void check(const ResistanceArguments& arguments) {
  if (arguments.exact && arguments.has_error) throw UsageError("give --exact or --error, not both");
  if (arguments.output.empty()) {
    if (!arguments.pairs.empty()) throw UsageError("--pairs needs --output");
    if (!arguments.total) throw UsageError("--output is required, unless --total is given");
  }
}

void check_files(const ResistanceArguments& arguments) {
  if (!arguments.pairs.empty()) {
    io::check_pairs_output(arguments.output);
  } else if (!arguments.output.empty()) {
    io::check_graph_output(arguments.output);
  }
  FileRoles()
      .reads_graph(arguments.input)
      .reads(arguments.pairs, "the pairs")
      .writes_edges(arguments.output, false);
}

void write_edge_resistances(Job& job, const ResistanceArguments& arguments,
                            const io::GraphFile& graph) {
  const Resistances result = job.compute([&](const Context& context) {
    return effective_resistance(context, graph.view(), arguments.options());
  });
  if (!Job::writes()) return;
  Summary& summary = job.summary();
  summary.warn(
      io::write_edge_values(arguments.output, result.graph, result.values, graph, "resistance"));

  describe_resistances(summary, result, result.graph.edges());
}

void write_pair_resistances(Job& job, const ResistanceArguments& arguments,
                            const io::GraphFile& graph, const io::PairFile& pairs) {
  const PairResistances result = job.compute([&](const Context& context) {
    return pair_resistances(
        context, graph.view(), pairs.view(),
        {arguments.has_error ? arguments.resistance.error : 0, arguments.common.seed});
  });
  if (!Job::writes()) return;
  io::OutputFile output(arguments.output);
  io::write_pairs(output, pairs.view(), result.values, graph, "resistance");
  output.commit();

  Summary& summary = job.summary();
  summary.add_count("pairs", std::ssize(result.values));
  summary.add_field("exact", result.exact);
  summary.add_field("estimated_error", result.estimated_error);
  summary.add_line("error", result.exact
                                ? "none"
                                : fmt::format("at most {:.2g}% RMS", 100 * result.estimated_error));
}

void measure_total(Job& job, const ResistanceArguments& arguments, const io::GraphFile& graph) {
  const TotalResistance total = job.compute([&](const Context& context) {
    return total_resistance(context, graph.view(), arguments.options());
  });
  describe_total(job.summary(), total);
}

void measure_totals(Job& job, const ResistanceArguments& arguments, const io::Collection& input) {
  TotalResistances totals = job.compute([&](const Context& context) {
    return total_resistance(context, input.view(), arguments.options());
  });
  Summary& summary = job.summary();
  summary.add_count("graphs", input.count());
  summary.add_field("total_resistance", totals.values);
  summary.add_field("total_resistance_standard_error", totals.standard_errors);
  if (totals.values.empty()) return;
  const auto [least, most] = std::ranges::minmax(totals.values);
  summary.add_line("total resistance",
                   fmt::format("{:.4g} to {:.4g}; --json has each graph's", least, most));
}

void run(const ResistanceArguments& arguments) {
  check(arguments);
  if (is_partitioned(arguments.partition)) return process().partitioning->resistance(arguments);
  check_files(arguments);
  Job job(arguments.common, arguments.output);
  const bool is_folder = std::filesystem::is_directory(arguments.input);
  io::Collection input;
  if (is_folder) {
    input = read_whole_collection(arguments.input, arguments.common.read);
    for (const std::string& part : input.parts)
      FileRoles().reads(input.path(part), "a file of the input").writes(arguments.output);
  } else {
    input.graph = io::read_graph(arguments.input, arguments.common.read);
  }
  const io::GraphFile& graph = input.graph;
  job.summary().warn(graph.warnings);
  io::check_holds_ids(arguments.output, graph);
  job.summary().add_count("nodes", graph.nodes);

  // The output is written last, so that neither a failure nor Ctrl-C during long work leaves a
  // file.
  const io::PairFile pairs =
      arguments.pairs.empty() ? io::PairFile() : io::read_pairs(arguments.pairs, graph);
  job.summary().warn(pairs.warnings);
  if (arguments.total)
    is_folder ? measure_totals(job, arguments, input) : measure_total(job, arguments, graph);
  if (!arguments.pairs.empty()) {
    write_pair_resistances(job, arguments, graph, pairs);
  } else if (!arguments.output.empty()) {
    write_edge_resistances(job, arguments, graph);
  }
  job.finish();
}

}  // namespace

void describe_resistances(Summary& summary, const Resistances& result, std::int64_t edges) {
  summary.add_count("edges", edges);
  summary.add_fields(result);
  summary.add_line(
      "error",
      result.exact
          ? "none"
          : fmt::format("{:.2g}% RMS and about {:.2g}% on the worst edge, from {} projections",
                        100 * result.estimated_error, 100 * result.estimated_worst_error,
                        result.projections));
}

void describe_total(Summary& summary, const TotalResistance& total) {
  summary.add_field("total_resistance", total.value);
  summary.add_field("total_resistance_standard_error", total.standard_error);
  summary.add_field("total_resistance_exact", total.exact);
  summary.add_line("total resistance", page::total_text(total));
}

Command resistance_command() {
  const auto arguments = std::make_shared<ResistanceArguments>();
  std::vector<Option> options = {
      graph_input_option("IN", "A TUDataset folder, or a graph", arguments->input),
      {.names = "-o,--output",
       .value = "R",
       .help = R"(.mtx, .csv, .npy, or else "u v R" lines; - for stdout)",
       .set = set_output(arguments->output)},
      {.names = "--pairs",
       .value = "P",
       .help = R"(Measure these "u v" lines, in the graph's ids, and not its edges)",
       .set = set_input(arguments->pairs)},
      {.names = "--exact",
       .value = "",
       .help = "The same as --error 0, which can be slow where no factor is cheap",
       .set = set_flag(arguments->exact, true)},
      {.names = "--total",
       .value = "",
       .help = "Also print the total resistance; -o is then optional",
       .set = set_flag(arguments->total, true)}};
  add_flags(options, options_of(arguments->resistance));
  note_if_given(options, "--error", arguments->has_error);
  add_common_options(options, arguments->common);
  add_partition_options(options, arguments->partition);
  return {.name = "resistance",
          .help = "Find the effective resistance of every edge, or of given pairs",
          .example = "goku resistance graph.mtx --total -o resistances.csv",
          .options = options,
          .run = [arguments] { run(*arguments); }};
}

}  // namespace goku::cli
