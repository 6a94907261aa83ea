#include "goku/diagnose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "api/tool_options.hpp"
#include "cli/command.hpp"
#include "cli/common_options.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "cli/report.hpp"
#include "page/pages.hpp"

namespace goku::cli {
namespace {

struct DiagnoseArguments {
  std::filesystem::path input;
  std::filesystem::path labels;
  std::filesystem::path report;
  DiagnoseOptions diagnose;
  CommonOptions common;

  [[nodiscard]] std::string title() const {
    return (input.has_filename() ? input : input.parent_path()).filename().string();
  }
};

Summary::NodeId id_of(const io::GraphFile& graph, std::int64_t node) {
  return graph.names.empty() ? Summary::NodeId(graph.id(node)) : graph.name(node);
}

void describe_cut(Summary& summary, const io::GraphFile& graph, const Diagnosis& found) {
  constexpr std::size_t kMostListed = 5;
  std::vector<std::array<Summary::NodeId, 2>> edges;
  std::vector<std::string> listed;
  for (std::size_t e = 0; e < found.cut_sources.size(); ++e) {
    const std::int32_t u = found.cut_sources[e];
    const std::int32_t v = found.cut_targets[e];
    edges.push_back({id_of(graph, u), id_of(graph, v)});
    if (e <= kMostListed)
      listed.push_back(e < kMostListed ? graph.name(u) + " - " + graph.name(v) : "...");
  }
  summary.add_field("cut_edges", edges);
  if (!found.conductance) return summary.add_line("sparsest cut", "none");
  summary.add_line("sparsest cut", fmt::format("conductance {}, with {} nodes on its smaller side",
                                               page::conductance_text(found), found.cut_nodes));
  summary.add_line(fmt::format("its edges ({})", edges.size()),
                   fmt::format("{}", fmt::join(listed, ", ")));
}

void describe(Summary& summary, const io::GraphFile& graph, const Diagnosis& found,
              std::int64_t layers) {
  summary.add_fields(found);
  summary.add_count("nodes", found.nodes);
  summary.add_count("edges", found.edges);
  summary.add_count("components", found.components);
  summary.add_line("largest component", fmt::format("{} of the nodes", found.component_nodes));
  summary.add_line("spectral gap", fmt::format("{:.3g} (normalised)", found.spectral_gap));
  summary.add_line("diameter", page::diameter_text(found));
  summary.add_line("pairs within " + page::hops_text(layers), page::share_text(found));
  describe_cut(summary, graph, found);
  std::vector<Summary::NodeId> worst;
  std::vector<std::string> names;
  for (const std::int32_t u : found.worst_nodes)
    worst.push_back(id_of(graph, u)), names.push_back(graph.name(u));
  summary.add_field("worst_nodes", worst);
  if (!worst.empty())
    summary.add_line("worst connected", fmt::format("{}", fmt::join(names, ", ")));
  if (found.homophily) summary.add_line("homophily", fmt::format("{:.3g}", *found.homophily));
  summary.add_word("advice", found.advice);
}

void describe(Summary& summary, const BatchDiagnosis& found, std::int64_t layers) {
  summary.add_count("graphs", std::ssize(found.graphs));
  const auto add = [&](const char* field, const std::string& label, const auto& value_of) {
    std::vector<double> values;
    values.reserve(found.graphs.size());
    for (const Diagnosis& graph : found.graphs) values.push_back(double(value_of(graph)));
    summary.add_field(field, values);
    std::erase(values, kInfinity);
    if (values.empty() || label.empty()) return;
    std::ranges::sort(values);
    summary.add_line(label, fmt::format("{:.3g} to {:.3g}, median {:.3g}", values.front(),
                                        values.back(), values[(values.size() - 1) / 2]));
  };
  add("spectral_gap", "spectral gap", [](const Diagnosis& graph) { return graph.spectral_gap; });
  add("diameter", "diameter", [](const Diagnosis& graph) { return graph.diameter; });
  add("diameter_at_most", "", [](const Diagnosis& graph) { return graph.diameter_at_most; });
  add("share_within_layers", "share within " + page::hops_text(layers),
      [](const Diagnosis& graph) { return graph.share_within_layers; });
  add("conductance", "conductance",
      [](const Diagnosis& graph) { return graph.conductance.value_or(kInfinity); });
  add("homophily", "homophily",
      [](const Diagnosis& graph) { return graph.homophily.value_or(kInfinity); });
  std::vector<std::int32_t> worst = page::worst_graphs(found);
  for (std::int32_t& graph : worst) ++graph;
  summary.add_field("worst_graphs", worst);
  if (!worst.empty())
    summary.add_line("tightest graphs", fmt::format("{}", fmt::join(worst, ", ")));
  summary.add_word("advice", found.advice);
}

void run(DiagnoseArguments arguments) {
  check_report(arguments.report);
  FileRoles()
      .reads_graph(arguments.input)
      .reads(arguments.labels, "the labels")
      .writes(arguments.report, "the report");
  const Device device = arguments.common.context.device;
  if (device != Device::cpu && device != Device::automatic) refuse_device("diagnose", device);
  Job job(arguments.common);
  DiagnoseOptions& options = arguments.diagnose;
  options.seed = arguments.common.seed;
  std::vector<std::int32_t> labels;
  const auto read_labels = [&](io::GraphFile& graph) {
    if (!arguments.labels.empty()) labels = io::read_labels(arguments.labels, graph);
    if (!labels.empty()) options.labels = labels.data();
    job.summary().warn(graph.warnings);
  };
  if (std::filesystem::is_directory(arguments.input)) {
    io::Collection input = read_whole_collection(arguments.input, arguments.common.read);
    read_labels(input.graph);
    const BatchDiagnosis found = job.compute(
        [&](const Context& context) { return diagnose(context, input.view(), options); });
    if (!arguments.report.empty())
      write_page(arguments.report,
                 page::render(arguments.title(), input.view(), found, options.layers));
    job.summary().add_count("nodes", input.graph.nodes);
    describe(job.summary(), found, options.layers);
    return job.finish();
  }
  io::GraphFile graph = io::read_graph(arguments.input, arguments.common.read);
  read_labels(graph);
  const Diagnosis found =
      job.compute([&](const Context& context) { return diagnose(context, graph.view(), options); });
  if (!arguments.report.empty()) {
    write_page(arguments.report,
               page::render(arguments.title(), graph.view(), found, options.layers,
                            [&](std::int64_t u) { return graph.name(u); }));
  }
  describe(job.summary(), graph, found, options.layers);
  job.finish();
}

}  // namespace

Command diagnose_command() {
  const auto arguments = std::make_shared<DiagnoseArguments>();
  std::vector<Option> options = {
      graph_input_option("IN", "A TUDataset folder, or a graph", arguments->input),
      labels_option(arguments->labels), report_option(arguments->report)};
  add_flags(options, options_of(arguments->diagnose));
  add_common_options(options, arguments->common);
  return {.name = "diagnose",
          .help = "Find whether a graph has a bottleneck, and where",
          .example = "goku diagnose graph.mtx --layers 4 --report diagnosis.html",
          .options = options,
          .run = [arguments] { run(*arguments); }};
}

}  // namespace goku::cli
