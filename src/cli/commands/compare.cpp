#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "cli/command.hpp"
#include "cli/common_options.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "cli/report.hpp"
#include "goku/compare.hpp"
#include "goku/io.hpp"
#include "io/files.hpp"
#include "io/tables/matching.hpp"
#include "page/pages.hpp"

namespace goku::cli {
namespace {

struct CompareArguments {
  std::filesystem::path before;
  std::filesystem::path after;
  std::filesystem::path labels;
  std::filesystem::path report;
  CommonOptions common;
};

void describe(Summary& summary, const Comparison& result) {
  const GraphMeasures& before = result.before;
  const GraphMeasures& after = result.after;
  summary.add_fields(result);
  summary.add_line("edges", format_edge_change(before.edges, result.added, result.removed));
  summary.add_line("components", fmt::format("{} -> {}", before.components, after.components));
  summary.add_line("total resistance", page::total_text(before.total_resistance) + " -> " +
                                           page::total_text(after.total_resistance));
  summary.add_line("Fiedler value",
                   fmt::format("{:.6g} -> {:.6g}", before.eigenvalue, after.eigenvalue));
  summary.add_line("spectral error",
                   fmt::format("{:.4g} ({})", result.spectral_error,
                               result.spectral_error_exact ? "exact" : "estimated"));
  summary.add_line("quadratic form",
                   fmt::format("{:.4g} to {:.4g} times the first graph's",
                               result.quadratic_form_min, result.quadratic_form_max));
}

void describe_homophily(Summary& summary, const std::optional<double>& before,
                        const std::optional<double>& after) {
  if (!before && !after) return;
  const auto show = [](const std::optional<double>& share) {
    return share ? fmt::format("{:.4f}", *share) : "no edges";
  };
  summary.add_line("homophily", show(before) + " -> " + show(after));
}

void run(const CompareArguments& arguments) {
  check_report(arguments.report);
  FileRoles()
      .reads_graph(arguments.before)
      .reads_graph(arguments.after)
      .reads(arguments.labels, "the labels")
      .writes(arguments.report, "the report");
  Job job(arguments.common);
  Summary& summary = job.summary();
  GraphPair graphs =
      read_graph_pair(arguments.before, arguments.after, arguments.common.read, summary);
  CompareOptions options{.seed = arguments.common.seed};
  std::vector<std::int32_t> labels;
  if (!arguments.labels.empty()) {
    labels = io::read_labels(arguments.labels, graphs.first);
    io::add_nodes(graphs.second, graphs.first);
    summary.warn(graphs.first.warnings);
    options.labels = labels.data();
  }

  const Comparison result = job.compute([&](const Context& context) {
    return compare(context, graphs.first.view(), graphs.second.view(), options);
  });
  if (!arguments.report.empty()) {
    const std::string title =
        arguments.before.filename().string() + " and " + arguments.after.filename().string();
    const std::string page =
        make_report(job, title, graphs.first, graphs.second.view(), result, options);
    io::OutputFile report(arguments.report);
    report.write(page);
    report.commit();
  }

  summary.add_count("nodes", graphs.first.nodes);
  describe(summary, result);
  // The number of classes lets the user notice if two spellings have split one class.
  if (!labels.empty()) summary.add_count("classes", std::ranges::max(labels) + 1);
  describe_homophily(summary, result.before.homophily, result.after.homophily);
  job.finish();
}

}  // namespace

Command compare_command() {
  const auto arguments = std::make_shared<CompareArguments>();
  std::vector<Option> options = {graph_input_option("A", "The graph before", arguments->before),
                                 graph_input_option("B", "The graph after", arguments->after),
                                 labels_option(arguments->labels),
                                 report_option(arguments->report)};
  add_common_options(options, arguments->common);
  return {.name = "compare",
          .help = "Measure how a graph differs from the one that it was made from",
          .example = "goku compare graph.mtx rewired.mtx --labels labels.txt",
          .options = options,
          .run = [arguments] { run(*arguments); }};
}

}  // namespace goku::cli
