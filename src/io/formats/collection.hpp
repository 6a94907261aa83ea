#pragma once

// A folder in the text format of TUDataset (docs/formats.md).

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "goku/batch.hpp"
#include "goku/io.hpp"

namespace goku::io {

/// A run of consecutive graphs from a data set. The run may be the whole data set.
struct Collection {
  std::filesystem::path folder;
  std::string name;
  /// A part is one .txt file of the data set. It is called by what follows "NAME_" in the file's
  /// name, such as "A" or "node_labels".
  std::vector<std::string> parts;
  /// The size of the whole data set.
  struct {
    std::int64_t graphs = 0;
    std::int64_t nodes = 0;
    std::int64_t arcs = 0;
  } whole;
  /// The number that the run's node 0 has in the whole data set.
  std::int64_t first_node = 0;
  /// The run's graphs joined into one graph, with an entry for each of their rows in NAME_A.txt.
  GraphFile graph;
  /// For each entry of `graph`, its row in NAME_A.txt.
  std::vector<std::int32_t> rows;
  /// The first node of each of the run's graphs, followed by the run's number of nodes.
  std::vector<std::int64_t> offsets;

  [[nodiscard]] std::int64_t count() const { return std::ssize(offsets) - 1; }
  [[nodiscard]] BatchView view() const { return {graph.view(), count(), offsets.data()}; }
  /// Whether `graph` has an entry number `entry`, and that entry comes from `row` of NAME_A.txt.
  [[nodiscard]] bool keeps(std::size_t entry, std::int64_t row) const {
    return entry < rows.size() && rows[entry] == row;
  }
  [[nodiscard]] bool has(const std::string& part) const;
  [[nodiscard]] std::string file_name(const std::string& part) const {
    return name + "_" + part + ".txt";
  }
  /// The path of the input file that holds `part`. The file may be gzipped.
  [[nodiscard]] std::filesystem::path path(const std::string& part) const;
};

/// The parts of the data set `name` that `folder` has, sorted.
std::vector<std::string> parts_in(const std::filesystem::path& folder, const std::string& name);

/// Reads the arcs, the graphs and, unless `unweighted`, any weights. Checks that each other file
/// has a line for each graph, node or arc. Throws InputError.
/// The graphs are divided into `runs` runs of about equal cost, and only run number `run` is kept.
Collection read_collection(const std::filesystem::path& folder, bool unweighted, int run = 0,
                           int runs = 1);

/// For each column of a table of whole numbers, one more than the column's largest number.
std::vector<std::int64_t> unused_labels(const std::filesystem::path& path);

/// One-hot node labels, or else the node attributes, or else no columns.
FeatureFile default_features(const Collection& collection);

/// Reads a table that has a row for each node of the data set, and returns the rows of the run's
/// nodes. The whole table is read.
FeatureFile read_node_features(const std::filesystem::path& path, Collection& collection);

}  // namespace goku::io
