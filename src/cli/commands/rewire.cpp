#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>

#include "cli/command.hpp"
#include "cli/commands/rewire_arguments.hpp"
#include "cli/commands/rewire_summary.hpp"
#include "cli/common_options.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "cli/report.hpp"
#include "goku/io.hpp"
#include "io/graph_writer.hpp"
#include "io/node_ids.hpp"
#include "io/tables/pair_file.hpp"
#include "rewire/catalog.hpp"

namespace goku::cli {
namespace {

/// Refuses what can be refused before any file is read.
void check_for_one_graph(const RewireArguments& arguments, const MethodOptions& options) {
  if (traits_of(options).features == FeatureUse::needed && arguments.features.empty()) {
    const std::string& array = arguments.method.array_flag;
    throw UsageError(fmt::format("--method {} needs {}--features", name(options),
                                 array.empty() ? "" : array + " or "));
  }
  if (!arguments.types.empty()) io::check_pairs_output(arguments.types);
  if (!arguments.parents.empty()) io::check_pairs_output(arguments.parents);
  if (traits_of(options).adds_nodes && !arguments.report.empty()) {
    throw UsageError(fmt::format("--report compares graphs on the same nodes, and {} adds nodes",
                                 name(options)));
  }
  if (!traits_of(options).adds_nodes && !arguments.parents.empty()) {
    throw UsageError(
        "--parents needs a method that adds nodes: hierarchy, or expander with --whole");
  }
  io::check_graph_output(arguments.output);
  check_report(arguments.report);
  FileRoles()
      .reads_graph(arguments.input)
      .reads(arguments.features, "the features")
      .reads(arguments.labels, "the labels")
      .reads(arguments.protected_edges, "the protected edges")
      .writes_edges(arguments.output, !traits_of(options).adds_nodes)
      .writes(arguments.types, "the types")
      .writes(arguments.parents, "the parents")
      .writes(arguments.report, "the report");
  if (!arguments.labels.empty() && arguments.report.empty()) {
    throw UsageError(
        "--labels serves only the homophily in a --report; rewiring does not use them");
  }
}

/// Empty without --labels.
std::vector<std::int32_t> read_labels(const RewireArguments& arguments, FeaturedGraph& input) {
  if (arguments.labels.empty()) return {};
  std::vector<std::int32_t> labels = io::read_labels(arguments.labels, input.file);
  if (!arguments.features.empty() && input.features.rows != input.file.nodes) {
    throw InputError(fmt::format("{}: has {} rows, but {} has {}", arguments.labels.string(),
                                 labels.size(), arguments.features.string(), input.features.rows));
  }
  return labels;
}

std::string report_on(Job& job, const RewireArguments& arguments, const io::GraphFile& input,
                      const Rewired& result, const std::vector<std::int32_t>& labels) {
  const Graph& output = result.graph;
  const CompareOptions how{labels.empty() ? nullptr : labels.data(), arguments.common.seed, true};
  Comparison comparison = job.compute_aside(
      [&](const Context& context) { return compare(context, input.view(), output.view(), how); });
  // The page shows the same figures as the terminal, in place of the comparison's second estimates.
  if (const auto& change = result.report.total_resistance) {
    comparison.before.total_resistance = {change->before, change->standard_error_before,
                                          change->standard_error_before == 0};
    comparison.after.total_resistance = {change->after, change->standard_error_after,
                                         change->standard_error_after == 0};
  }
  comparison.spectral_error = result.report.spectral_error.value_or(comparison.spectral_error);
  const std::string title = fmt::format("{}, rewired by {}", arguments.input.filename().string(),
                                        arguments.method.method);
  return make_report(job, title, input, output.view(), comparison, how);
}

/// The input's edges, and then the new ones in the order of their addition.
Rewired in_order_of_addition(const Rewired& result) {
  std::vector<std::size_t> order(result.steps.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t e) { return result.steps[e]; });
  const auto arranged = [&]<class T>(const std::vector<T>& values) {
    std::vector<T> out(order.size());
    std::ranges::transform(order, out.begin(), [&](std::size_t e) { return values[e]; });
    return out;
  };
  const Graph& graph = result.graph;
  return {
      {graph.nodes, arranged(graph.sources), arranged(graph.targets), arranged(graph.weights), {}},
      result.report,
      arranged(result.types),
      arranged(result.steps),
      result.levels,
      result.parents};
}

/// Writes a "node parent level" line for each node. A node without a parent is written as its own
/// parent.
void write_parents(io::OutputFile& file, const io::GraphFile& input, const Rewired& result) {
  std::vector<std::int32_t> nodes(result.parents.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  std::vector<std::int32_t> parents = result.parents;
  for (const std::int32_t u : nodes) parents[u] = parents[u] < 0 ? u : parents[u];
  io::write_pairs(file, {std::ssize(nodes), nodes.data(), parents.data()},
                  std::vector<double>(result.levels.begin(), result.levels.end()), input, "level");
}

/// No file appears until all are written.
void write_outputs(const RewireArguments& arguments, const io::GraphFile& input,
                   const Rewired& result, const std::string& page, Summary& summary) {
  const Graph& graph = result.graph;
  io::check_replacement(arguments.output, arguments.input, input, arguments.common.read,
                        graph.view());
  io::OutputFile output(arguments.output);
  summary.warn(io::write_graph(output, graph.view(), input));
  std::optional<io::OutputFile> types;
  if (!arguments.types.empty()) {
    io::write_pairs(types.emplace(arguments.types),
                    {graph.edges(), graph.sources.data(), graph.targets.data()},
                    std::vector<double>(result.types.begin(), result.types.end()), input, "type");
  }
  std::optional<io::OutputFile> parents;
  if (!arguments.parents.empty()) write_parents(parents.emplace(arguments.parents), input, result);
  std::optional<io::OutputFile> report;
  if (!arguments.report.empty()) report.emplace(arguments.report).write(page);
  output.commit();
  if (types) types->commit();
  if (parents) parents->commit();
  if (report) report->commit();
}

void rewire_one_graph(const RewireArguments& arguments, MethodOptions options) {
  check_for_one_graph(arguments, options);
  Job job(arguments.common, io::is_standard_output(arguments.types)     ? arguments.types
                            : io::is_standard_output(arguments.parents) ? arguments.parents
                                                                        : arguments.output);
  Summary& summary = job.summary();
  FeaturedGraph input =
      read_featured_graph(arguments.input, arguments.features, arguments.common.read, summary);
  io::check_holds_ids(arguments.output, input.file);
  io::check_replacement(arguments.output, arguments.input, input.file, arguments.common.read,
                        input.view());
  const std::vector<std::int32_t> labels = read_labels(arguments, input);
  GraphView graph = input.view();
  std::vector<std::uint8_t> marks;
  if (!arguments.protected_edges.empty()) {
    marks = io::read_marked_edges(arguments.protected_edges, input.file, input.file);
    graph.protected_edges = marks.data();
  }
  summary.warn(input.file.warnings);

  const auto array = pass_node_array(arguments.method, input.features, options);
  Rewired result =
      job.compute([&](const Context& context) { return rewire(context, graph, options); });
  double seconds = job.seconds();
  if (!std::holds_alternative<RewireOptions>(options)) {
    result = in_order_of_addition(result);
    // The time of the final measurement counts only for methods that draw at random, since only
    // there is measuring a part of the method.
    const StepTime& last = result.report.step_seconds.back();
    if (last.step == "verify" && result.report.draws == 0) seconds -= last.seconds;
  }
  const std::string html =
      arguments.report.empty() ? "" : report_on(job, arguments, input.file, result, labels);
  if (!Job::writes()) return;
  io::add_nodes(input.file, result.graph.nodes - graph.nodes);
  write_outputs(arguments, input.file, result, html, summary);

  summary.add_word("method", name(options));
  describe_rewiring(summary, result);
  summary.add_time(seconds);
  summary.add_step_times(result.report.step_seconds);
  summary.print();
}

void run(RewireArguments arguments) {
  const MethodOptions options = choose_method(arguments.method, arguments.common.seed);
  if (is_partitioned(arguments.partition))
    return process().partitioning->rewire(arguments, options);
  const Device device = arguments.common.context.device;
  if (!runs_on(options, device)) refuse_device(fmt::format("--method {}", name(options)), device);
  if (!arguments.method.array.empty()) {
    if (!arguments.features.empty()) {
      throw UsageError(fmt::format("give {} or --features, not both", arguments.method.array_flag));
    }
    // The method's array is read from its file in the same way as features are.
    arguments.features = arguments.method.array;
  }
  if (std::filesystem::is_directory(arguments.input)) return rewire_collection(arguments, options);
  rewire_one_graph(arguments, options);
}

}  // namespace

Command rewire_command() {
  const auto arguments = std::make_shared<RewireArguments>();
  std::vector<Option> options = {
      graph_input_option("IN", "A TUDataset folder, which needs a folder as OUT, or a graph",
                         arguments->input),
      graph_output_option(arguments->output),
      features_option(arguments->features),
      {.names = "--types",
       .value = "T",
       .help = R"(Also write "u v type" lines: 0 for an input edge, and above 0 for a new one)",
       .set = set_output(arguments->types)},
      {.names = "--parents",
       .value = "P",
       .help = R"(Also write "node parent level" lines, where the method adds nodes)",
       .set = set_output(arguments->parents)},
      {.names = "--protected",
       .value = "PAIRS",
       .help = R"(A file of "u v" lines: the edges that no method may remove)",
       .set = set_input(arguments->protected_edges)},
      report_option(arguments->report),
      labels_option(arguments->labels)};
  add_method_options(options, arguments->method);
  add_common_options(options, arguments->common);
  add_partition_options(options, arguments->partition);
  return {.name = "rewire",
          .help = "Rewire a graph to lower its effective resistance",
          .example = "goku rewire graph.mtx --features features.npy -o rewired.mtx",
          .options = options,
          .run = [arguments] { run(*arguments); }};
}

}  // namespace goku::cli
