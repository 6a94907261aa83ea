#include "goku/recommend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <sstream>

#include "api/tool_options.hpp"
#include "cli/command.hpp"
#include "cli/common_options.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "cli/report.hpp"
#include "page/pages.hpp"
#include "recommend/candidates.hpp"

namespace goku::cli {
namespace {

struct RecommendArguments {
  std::filesystem::path input;
  std::filesystem::path features;
  std::filesystem::path labels;
  std::filesystem::path targets;
  std::filesystem::path mask;
  std::filesystem::path report;
  RecommendOptions recommend;
  CommonOptions common;
};

std::vector<std::uint8_t> read_mask(const std::filesystem::path& path, io::GraphFile& graph) {
  const io::FeatureFile table = io::read_features(path, graph);
  const std::vector<double> cells = table.columns == 1 ? table.dense() : std::vector<double>();
  if (table.columns != 1 || std::ranges::any_of(cells, [](double x) { return x != 0 && x != 1; }))
    throw InputError(path.string() + ": a mask has one 0 or 1 for each node");
  return {cells.begin(), cells.end()};
}

void describe(Summary& summary, const Recommendation& found) {
  summary.add_fields(found);
  std::vector<Setting> gains;
  Summary::Intervals intervals;
  summary.add_line("labelled nodes", std::to_string(found.labelled));
  summary.add_line("best", found.best);
  summary.add_line("network", std::string(name(found.network)));
  summary.add_line("gains", fmt::format("points of {} over no rewiring", found.metric));
  for (const Trial& own : found.gains) {
    gains.push_back({own.name, own.gain});
    intervals[own.name] = {own.low, own.high};
    summary.add_line("  " + page::candidate_text(own), own.name == "none"
                                                           ? fmt::format("scores {:.1f}", own.score)
                                                           : page::gain_text(own));
  }
  summary.add_field("gains", gains);
  summary.add_field("intervals", intervals);
  summary.add_field("trials", found.trials);
  for (const std::string& reason : found.skipped) summary.add_line("not tried", reason);
  summary.add_line("advice", found.advice);
}

void run(RecommendArguments arguments) {
  if (std::filesystem::is_directory(arguments.input))
    throw InputError(arguments.input.string() + ": " + kWhyNoCollections);
  if (arguments.features.empty())
    throw UsageError("recommend needs --features, which it propagates over each candidate");
  if (arguments.labels.empty() == arguments.targets.empty())
    throw UsageError("recommend needs exactly one of --labels and --targets");
  check_candidate_names(arguments.recommend.methods);
  check_report(arguments.report);
  FileRoles()
      .reads_graph(arguments.input)
      .reads(arguments.features, "the features")
      .reads(arguments.labels, "the labels")
      .reads(arguments.targets, "the targets")
      .reads(arguments.mask, "the mask")
      .writes(arguments.report, "the report");
  Job job(arguments.common);
  arguments.recommend.seed = arguments.common.seed;
  FeaturedGraph input = read_featured_graph(arguments.input, arguments.features,
                                            arguments.common.read, job.summary());
  Task task;
  std::vector<std::int32_t> labels;
  std::vector<double> targets;
  std::vector<std::uint8_t> mask;
  // A table can add isolated nodes to an edge list, and those would lack features.
  const auto check_nodes = [&](const std::filesystem::path& path) {
    if (input.file.nodes == input.features.rows) return;
    throw InputError(fmt::format("{}: has {} nodes, but the features have {}", path.string(),
                                 input.file.nodes, input.features.rows));
  };
  if (arguments.targets.empty()) {
    labels = io::read_labels(arguments.labels, input.file);
    check_nodes(arguments.labels);
    task.labels = labels.data();
  } else {
    const io::FeatureFile table = io::read_features(arguments.targets, input.file);
    check_nodes(arguments.targets);
    targets = table.dense();
    task = {.targets = targets.data(), .columns = table.columns};
  }
  if (!arguments.mask.empty()) {
    mask = read_mask(arguments.mask, input.file);
    check_nodes(arguments.mask);
    task.mask = mask.data();
  }
  job.summary().warn(input.file.warnings);
  const Recommendation found = job.compute([&](const Context& context) {
    return recommend(context, input.view(), task, arguments.recommend);
  });
  if (!arguments.report.empty())
    write_page(arguments.report, page::render(arguments.input.filename().string(), found));
  job.summary().add_count("nodes", input.file.nodes);
  describe(job.summary(), found);
  job.finish();
}

}  // namespace

Command recommend_command() {
  const auto arguments = std::make_shared<RecommendArguments>();
  Option labels = labels_option(arguments->labels);
  labels.help = "Each node's class, or -1 for none: one on each line, CSV, .npy or .mtx";
  std::vector<Option> options = {
      graph_input_option("IN", "The graph", arguments->input),
      features_option(arguments->features),
      labels,
      {.names = "--targets",
       .value = "T",
       .help = "In place of --labels, a row of real targets or binary labels for each node",
       .set = set_input(arguments->targets)},
      {.names = "--mask",
       .value = "M",
       .help = "1 for each node whose label may be used, and 0 for the others, such as test nodes",
       .set = set_input(arguments->mask)},
      {.names = "--methods",
       .value = "A,B",
       .help = "Try only these: mlp, virtual-node or any of rewire's methods",
       .set =
           [&names = arguments->recommend.methods](const std::string& text) {
             std::istringstream list(text + ",");
             for (std::string word; std::getline(list, word, ',');) names.push_back(word);
           }},
      report_option(arguments->report)};
  add_flags(options, options_of(arguments->recommend));
  add_common_options(options, arguments->common);
  return {.name = "recommend",
          .help = "Find whether a rewiring helps to predict the nodes' labels, and which",
          .example = "goku recommend graph.mtx --features features.npy --labels labels.txt",
          .options = options,
          .run = [arguments] { run(*arguments); }};
}

}  // namespace goku::cli
