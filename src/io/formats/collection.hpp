#pragma once

// A folder in the text format of TUDataset (docs/formats.md).

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "goku/batch.hpp"
#include "goku/io.hpp"

namespace goku::io {

/// One run of a data set's graphs, which may be all of them.
struct Collection {
  std::filesystem::path folder;
  std::string name;
  /// What follows "NAME_" in the names of its .txt files, such as "A" and "node_labels".
  std::vector<std::string> parts;
  /// The size of the whole data set.
  struct {
    std::int64_t graphs = 0;
    std::int64_t nodes = 0;
    std::int64_t arcs = 0;
  } whole;
  /// The run's first node, which is its node 0.
  std::int64_t first_node = 0;
  /// The run's graphs as one, with an entry for each of their lines in NAME_A.txt.
  GraphFile graph;
  /// The row of each of those entries.
  std::vector<std::int32_t> rows;
  /// Where each of the run's graphs starts, and the end.
  std::vector<std::int64_t> offsets;

  [[nodiscard]] std::int64_t count() const { return std::ssize(offsets) - 1; }
  [[nodiscard]] BatchView view() const { return {graph.view(), count(), offsets.data()}; }
  /// Whether there is such an entry, and it comes from that row.
  [[nodiscard]] bool keeps(std::size_t entry, std::int64_t row) const {
    return entry < rows.size() && rows[entry] == row;
  }
  [[nodiscard]] bool has(const std::string& part) const;
  [[nodiscard]] std::string file_name(const std::string& part) const {
    return name + "_" + part + ".txt";
  }
  /// Of the input, which may be gzipped.
  [[nodiscard]] std::filesystem::path path(const std::string& part) const;
};

/// The parts of the data set `name` that `folder` has, sorted.
std::vector<std::string> parts_in(const std::filesystem::path& folder, const std::string& name);

/// Reads the arcs, the graphs and, unless `unweighted`, any weights. Checks that each other file
/// has a line for each graph, node or arc. Throws InputError.
/// Of `runs` runs of graphs of about equal cost, it keeps number `run`.
Collection read_collection(const std::filesystem::path& folder, bool unweighted, int run = 0,
                           int runs = 1);

/// For each column of a table of whole numbers, one more than its largest.
std::vector<std::int64_t> unused_labels(const std::filesystem::path& path);

/// One-hot node labels, or else the node attributes, or else no columns.
FeatureFile default_features(const Collection& collection);

/// The run's rows of a table that has one for each node of the data set. The table is read whole.
FeatureFile read_node_features(const std::filesystem::path& path, Collection& collection);

}  // namespace goku::io
