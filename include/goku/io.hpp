#pragma once

// The command's own readers and writers, in the library goku::io. docs/formats.md has the formats.

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "goku/graph.hpp"

namespace goku::io {

using goku::Duplicates;
using goku::name;

enum class GraphFormat : std::uint8_t { edge_list, matrix_market, metis, npy, dimacs };

/// How a file was read.
struct Origin {
  GraphFormat format = GraphFormat::edge_list;
  bool compressed = false;
  /// In words: the separator, the header and the columns, or the like.
  std::string layout;
  /// Of an edge list: whether it holds more than the columns that were read.
  bool has_other_columns = false;
  /// Of a matrix: whether (u, v) stands for (v, u) too.
  bool one_triangle = false;
  /// Of an edge list: whether a header names its columns.
  bool has_header = false;
  /// Of a format that counts its entries in a header: that count. METIS counts its edges.
  std::optional<std::int64_t> announced_entries = std::nullopt;
  /// Of an edge list: whether its first columns are the source, the target and any weight.
  bool columns_in_order = true;
};

/// An entry that lists the same edge as an earlier one, `first`.
struct Repeat {
  std::int64_t entry = 0;
  std::int64_t first = 0;
};

/// A graph as its file lists it, repeats and self-loops included. Nodes count from 0.
struct GraphFile {
  std::int64_t nodes = 0;
  std::vector<std::int32_t> sources;
  std::vector<std::int32_t> targets;
  /// Empty means unweighted.
  std::vector<double> weights;
  /// An edge list's id of each node, increasing. Empty for formats that number nodes from 1.
  std::vector<std::uint64_t> ids;
  /// In place of `ids`, if the file calls nodes by names. In increasing order of their bytes.
  std::vector<std::string> names;
  /// Whether names are the file's own bytes. Otherwise they are normalised, and `spellings` has
  /// those that were typed differently.
  bool exact_names = false;
  std::map<std::string, std::string> spellings;
  /// The repeated entries, if reading the file needed to find them.
  std::optional<std::vector<Repeat>> repeats;
  Origin origin;
  /// Warnings for the user, one sentence each.
  std::vector<std::string> warnings;
  /// The rule that view() passes on. It is `max` for a file that was read with any rule, because
  /// reading has then made each edge's largest weight the one that the rule gives.
  std::optional<Duplicates> duplicates = std::nullopt;

  /// The node's id or name, as the user wrote it.
  [[nodiscard]] std::string name(std::int64_t node) const {
    if (names.empty()) return std::to_string(id(node));
    const auto typed = spellings.find(names[node]);
    return typed != spellings.end() ? typed->second : names[node];
  }
  /// Whether the nodes are just those that the file mentions, and not 1 to n.
  [[nodiscard]] bool is_list() const { return !ids.empty() || !names.empty(); }
  /// The id of `node` in a file that has no names.
  [[nodiscard]] std::uint64_t id(std::int64_t node) const {
    return ids.empty() ? static_cast<std::uint64_t>(node) + 1 : ids[node];
  }
  /// The node that the file calls `wanted`, if there is one.
  [[nodiscard]] std::optional<std::int32_t> node_of(std::uint64_t wanted) const;
  /// Whether the ids are 0 to n − 1 or 1 to n.
  [[nodiscard]] bool has_plain_ids() const {
    if (!names.empty()) return false;
    return ids.empty() || (ids.front() <= 1 && ids.back() - ids.front() == ids.size() - 1);
  }
  [[nodiscard]] GraphView view() const {
    return {.nodes = nodes,
            .edges = std::ssize(sources),
            .sources = sources.data(),
            .targets = targets.data(),
            .weights = weights.empty() ? nullptr : weights.data(),
            .duplicates = duplicates};
  }
};

/// How to read a graph file.
struct ReadOptions {
  /// The file holds a Laplacian: weights are its entries negated. A diagonal must hold their sums.
  bool laplacian = false;
  /// Every listed entry is an edge of weight 1.
  bool unweighted = false;
  /// As in a GraphView, except that `sum` adds all of an edge's entries, in both directions.
  std::optional<Duplicates> duplicates = std::nullopt;
  /// An edge list's source, target and perhaps weight: names in its header, or numbers from 1.
  std::vector<std::string> columns = {};
  /// A file that lacks `columns` is read without them.
  bool columns_are_optional = false;
  /// An edge list's ids are names, byte for byte, even those that look like numbers.
  bool names = false;
  /// Text without a Matrix Market banner is METIS, whatever the file's name.
  bool metis = false;
  /// An edge list's two ends are different kinds of thing. Each node is named by its column's
  /// heading and its id, as in "user_id:1", or "source:1" and "target:1" without a header.
  bool bipartite = false;
  /// With `bipartite`, a file that has names of this graph is an output made from it, whose names
  /// already tell the sides apart and so stay as they are.
  const GraphFile* made_from = nullptr;
  /// The most threads for a large file; 0 is one for each core. The result does not depend on it.
  int threads = 0;
};

/// Reads Matrix Market, METIS, DIMACS, .npy or an edge list (docs/formats.md). Throws InputError.
GraphFile read_graph(const std::filesystem::path& path, const ReadOptions& options = {});

/// Writes each edge of `graph` once, with the weight that a call would give it, in the format that
/// the name of `path` says. `ids` gives the nodes their ids or names; otherwise they count from 1.
/// The file appears whole or not at all. Returns a warning for each thing that the format cannot
/// hold.
[[nodiscard]] std::vector<std::string> write_graph(const std::filesystem::path& path,
                                                   const GraphView& graph,
                                                   const GraphFile& ids = {});

/// A table of finite numbers with at least one column: row-major, or compressed sparse rows.
struct FeatureFile {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  /// The values. They are floats where a float holds the file's type exactly, which halves a large
  /// table.
  std::variant<std::vector<float>, std::vector<double>> values;
  /// Empty if the table is dense.
  std::vector<std::int64_t> offsets;
  std::vector<std::int32_t> indices;

  [[nodiscard]] Features view() const;
  /// All of its cells, row-major.
  [[nodiscard]] std::vector<double> dense() const;
};

/// Reads .npy or .mtx (docs/formats.md). Throws InputError.
FeatureFile read_features(const std::filesystem::path& path);

/// Reads .npy, .mtx or a text table, and returns row i for node i of `graph`. If `graph` is an edge
/// list, it gains the isolated nodes that occur only in the features, and any warnings.
FeatureFile read_features(const std::filesystem::path& path, GraphFile& graph);

/// Reads .npy, .mtx or text (docs/formats.md). Returns the class of each node of `graph`, numbered
/// from 0 in order of appearance, or −1 for an unlabelled node, whose label is a negative number.
/// An edge list gains the isolated nodes that only the labels know, and any warnings. Throws
/// InputError.
std::vector<std::int32_t> read_labels(const std::filesystem::path& path, GraphFile& graph);

}  // namespace goku::io
