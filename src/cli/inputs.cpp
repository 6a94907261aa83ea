#include "cli/inputs.hpp"

#include "io/tables/matching.hpp"

namespace goku::cli {

FeaturedGraph read_featured_graph(const std::filesystem::path& graph,
                                  const std::filesystem::path& features,
                                  const io::ReadOptions& options, Summary& summary) {
  FeaturedGraph input{.file = io::read_graph(graph, options), .features = {}};
  if (!features.empty()) input.features = io::read_features(features, input.file);
  summary.warn(input.file.warnings);
  return input;
}

GraphPair read_graph_pair(const std::filesystem::path& first, const std::filesystem::path& second,
                          const io::ReadOptions& options, Summary& summary) {
  // The second graph is often goku's own output, which has only the usual columns.
  io::ReadOptions second_options = options;
  second_options.columns_are_optional = true;
  GraphPair pair{.first = io::read_graph(first, options),
                 .second = io::read_graph(second, second_options)};
  io::match_nodes(pair.first, first, pair.second, second);
  summary.warn(pair.first.warnings);
  summary.warn(pair.second.warnings);
  return pair;
}

}  // namespace goku::cli
