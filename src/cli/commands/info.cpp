#include <fmt/format.h>

#include <array>
#include <memory>
#include <utility>

#include "cli/command.hpp"
#include "cli/common_options.hpp"
#include "cli/summary.hpp"
#include "io/census.hpp"

namespace goku::cli {
namespace {

struct InfoArguments {
  std::filesystem::path input;
  CommonOptions common;
};

void describe_file(Summary& summary, const io::GraphFile& graph) {
  const io::Origin& origin = graph.origin;
  const std::string format = std::array{"edge-list", "matrix-market", "metis", "npy",
                                        "dimacs"}[static_cast<int>(origin.format)];
  summary.add_field("format", format);
  summary.add_field("gzip", origin.compressed);
  summary.add_line("format", origin.compressed ? format + ", gzip" : format);
  summary.add_field("layout", origin.layout);
  if (!origin.layout.empty()) summary.add_line("layout", origin.layout);
  const std::string ids = graph.names.empty() ? "numbers" : "names";
  summary.add_field("ids", ids);
  if (graph.nodes > 0) {
    summary.add_line("ids", graph.names.empty() ? fmt::format("numbers from {} to {}", graph.id(0),
                                                              graph.id(graph.nodes - 1))
                                                : ids);
  }
  summary.add_count("nodes", graph.nodes);
}

void describe_census(Summary& summary, const io::Census& census) {
  summary.add_count("edges", census.edges);
  summary.add_count("components", census.components);
  summary.add_field("isolated_nodes", census.isolated_nodes);
  summary.add_line("isolated nodes", std::to_string(census.isolated_nodes));
  summary.add_field("self_loops", census.self_loops);
  summary.add_line("self-loops", std::to_string(census.self_loops));
  summary.add_count("repeats", census.repeats);
  summary.add_count("zeros", census.zeros);
  summary.add_field("weight_min", Summary::or_null(census.least_weight));
  summary.add_field("weight_max", Summary::or_null(census.greatest_weight));
  if (census.edges == 0) return;
  summary.add_line("weights",
                   census.least_weight == census.greatest_weight
                       ? fmt::format("all {}", *census.least_weight)
                       : fmt::format("{} to {}", *census.least_weight, *census.greatest_weight));
}

void run(const InfoArguments& arguments) {
  Summary summary(arguments.common.json, {});
  io::GraphFile graph = io::read_graph(arguments.input, arguments.common.read);
  summary.warn(graph.warnings);
  describe_file(summary, graph);
  describe_census(summary, io::take_census(std::move(graph)));
  summary.print();
}

}  // namespace

Command info_command() {
  const auto arguments = std::make_shared<InfoArguments>();
  std::vector<Option> options = {graph_input_option("IN", "The graph", arguments->input)};
  add_read_options(options, arguments->common.read);
  options.push_back(json_option(arguments->common));
  return {.name = "info",
          .help = "Say how a graph file is read, and what it holds",
          .example = "goku info edges.csv --columns from,to,count",
          .options = options,
          .run = [arguments] { run(*arguments); }};
}

}  // namespace goku::cli
