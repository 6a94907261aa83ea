#pragma once

#include <filesystem>
#include <vector>

#include "cli/summary.hpp"
#include "goku/io.hpp"
#include "io/formats/collection.hpp"

// Inputs of more than one file. Their warnings go to the summary.
namespace goku::cli {

struct FeaturedGraph {
  io::GraphFile file;
  io::FeatureFile features;

  [[nodiscard]] GraphView view() const {
    GraphView graph = file.view();
    graph.features = features.view();
    return graph;
  }
};

/// `features` may be empty.
FeaturedGraph read_featured_graph(const std::filesystem::path& graph,
                                  const std::filesystem::path& features,
                                  const io::ReadOptions& options, Summary& summary);

/// Reads a .npy vector with a number for each node, for the option `name`. Any warnings are added
/// to `graph`, and an edge list gains the isolated nodes that only the vector has.
std::vector<double> read_node_numbers(const std::filesystem::path& path, const char* name,
                                      io::GraphFile& graph);

/// Throws UsageError for an option that applies only to a single graph's file, and not to a folder.
void check_collection_options(const io::ReadOptions& options);

/// For a command that does not share a folder's graphs out among ranks.
io::Collection read_whole_collection(const std::filesystem::path& folder,
                                     const io::ReadOptions& options);

/// Two graphs on the same nodes.
struct GraphPair {
  io::GraphFile first;
  io::GraphFile second;
};

GraphPair read_graph_pair(const std::filesystem::path& first, const std::filesystem::path& second,
                          const io::ReadOptions& options, Summary& summary);

}  // namespace goku::cli
