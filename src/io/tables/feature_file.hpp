#pragma once

#include <cstdint>
#include <filesystem>
#include <variant>
#include <vector>

#include "goku/graph.hpp"
#include "io/graph_file.hpp"

namespace goku::io {

/// A table of finite numbers with at least one column: row-major, or compressed sparse rows.
struct FeatureFile {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  /// Floats where they hold the file's type exactly, which halves a large table.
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

/// Reads those or a text table, with row i for node i of `graph`. An edge list gains the isolated
/// nodes that only the features know, and any warnings.
FeatureFile read_features(const std::filesystem::path& path, GraphFile& graph);

}  // namespace goku::io
