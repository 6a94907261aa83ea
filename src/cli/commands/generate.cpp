#include <memory>
#include <optional>
#include <utility>

#include "cli/command.hpp"
#include "cli/common_options.hpp"
#include "cli/generate/generate.hpp"
#include "cli/summary.hpp"
#include "io/formats/npy.hpp"
#include "io/graph_writer.hpp"

namespace goku::cli {
namespace {

using generate::GeneratedGraph;

constexpr std::int64_t kEdgesPerNode = 4;

struct GenerateArguments {
  std::filesystem::path output;
  std::filesystem::path features;
  CommonOptions common;
  std::int64_t rows = 100;
  std::int64_t columns = 100;
  int scale = 14;
  std::int64_t nodes = 2000;
  std::int64_t blocks = 8;
  std::optional<std::int64_t> edges;
  double mixing = 0.02;
  double degree = 10;
  std::int64_t feature_columns = 16;
};

using Model = GeneratedGraph (*)(const GenerateArguments&);

void check_outputs(const GenerateArguments& arguments) {
  io::check_graph_output(arguments.output);
  if (arguments.features.empty()) return;
  if (io::extension_of(arguments.features) != ".npy") {
    throw InputError(arguments.features.string() + ": features are written as .npy");
  }
  io::check_writable(arguments.features);
  FileRoles().writes_edges(arguments.output, true).writes(arguments.features, "the features");
}

void run(const GenerateArguments& arguments, Model model) {
  Summary summary(arguments.common.json, arguments.output);
  check_outputs(arguments);
  const GeneratedGraph graph = model(arguments);

  io::OutputFile output(arguments.output);
  summary.warn(io::write_graph(output, graph.view()));
  if (!arguments.features.empty()) {
    io::OutputFile features(arguments.features);
    io::write_npy<float>(features, graph.features, graph.nodes, graph.feature_columns);
    features.commit();
  }
  output.commit();

  summary.add_count("nodes", graph.nodes);
  summary.add_count("edges", graph.edges());
  summary.print();
}

Command model_command(const char* name, const char* help, const char* example_options,
                      std::vector<Option> options,
                      const std::shared_ptr<GenerateArguments>& arguments, Model model) {
  options.insert(options.begin(), graph_output_option(arguments->output));
  options.push_back(json_option(arguments->common));
  return {.name = name,
          .help = help,
          .example = std::string("goku generate ") + name + " " + example_options + " -o graph.mtx",
          .options = std::move(options),
          .run = [arguments, model] { run(*arguments, model); }};
}

Option count_option(const char* names, const std::string& help, std::int64_t& target) {
  return {.names = names,
          .value = "N",
          .help = help + " (default " + std::to_string(target) + ")",
          .set = set_integer<std::int64_t>(target, 1, kMaxCount)};
}

Option edges_option(GenerateArguments& arguments) {
  return {.names = "--edges",
          .value = "N",
          .help = "Edges (default " + std::to_string(kEdgesPerNode) + " for each node)",
          .set = set_integer<std::int64_t>(arguments.edges, 0, kMaxCount)};
}

GeneratedGraph make_grid(const GenerateArguments& given) {
  return generate::grid(given.rows, given.columns);
}

Command grid_command() {
  const auto arguments = std::make_shared<GenerateArguments>();
  const std::vector<Option> options = {count_option("--rows", "Rows", arguments->rows),
                                       count_option("--columns", "Columns", arguments->columns)};
  return model_command("grid", "A rectangular lattice", "--rows 20 --columns 30", options,
                       arguments, make_grid);
}

GeneratedGraph make_rmat(const GenerateArguments& given) {
  const std::int64_t edges = given.edges.value_or(kEdgesPerNode << given.scale);
  return generate::rmat(given.scale, edges, given.common.seed);
}

Command rmat_command() {
  const auto arguments = std::make_shared<GenerateArguments>();
  const std::vector<Option> options = {{.names = "--scale",
                                        .value = "K",
                                        .help = "The graph has 2^K nodes (default 14)",
                                        .set = set_integer(arguments->scale, 1, 30)},
                                       edges_option(*arguments),
                                       seed_option(arguments->common)};
  return model_command("rmat", "An R-MAT graph, with hubs", "--scale 12", options, arguments,
                       make_rmat);
}

GeneratedGraph make_blocks(const GenerateArguments& given) {
  return generate::block_model(
      given.nodes, given.blocks, given.edges.value_or(kEdgesPerNode * given.nodes), given.mixing,
      given.features.empty() ? 0 : given.feature_columns, given.common.seed);
}

Command blocks_command() {
  const auto arguments = std::make_shared<GenerateArguments>();
  const std::vector<Option> options = {
      {.names = "--features",
       .value = "F.npy",
       .help = "Also write node features that follow the communities",
       .set = set_output(arguments->features)},
      count_option("--nodes", "Nodes", arguments->nodes),
      count_option("--blocks", "Communities", arguments->blocks),
      edges_option(*arguments),
      {.names = "--mixing",
       .value = "X",
       .help = "Share of edges between communities (default 0.02)",
       .set = set_real(arguments->mixing, {0, 1})},
      count_option("--feature-columns", "Features of each node", arguments->feature_columns),
      seed_option(arguments->common)};
  return model_command("blocks", "Communities with few edges between them",
                       "--blocks 4 --features features.npy", options, arguments, make_blocks);
}

GeneratedGraph make_geometric(const GenerateArguments& given) {
  return generate::geometric(given.nodes, given.degree, given.common.seed);
}

Command geometric_command() {
  const auto arguments = std::make_shared<GenerateArguments>();
  const std::vector<Option> options = {count_option("--nodes", "Nodes", arguments->nodes),
                                       {.names = "--degree",
                                        .value = "D",
                                        .help = "Mean degree away from the border (default 10)",
                                        .set = set_real(arguments->degree, {0, kMaxCount})},
                                       seed_option(arguments->common)};
  return model_command("geometric", "Random points in a square, joined where they are close",
                       "--nodes 500 --degree 8", options, arguments, make_geometric);
}

}  // namespace

CommandGroup generate_commands() {
  return {.name = "generate",
          .help = "Write a synthetic graph",
          .commands = {grid_command(), rmat_command(), blocks_command(), geometric_command()}};
}

}  // namespace goku::cli
