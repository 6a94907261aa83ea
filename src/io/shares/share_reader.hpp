#pragma once

// Reads a share of a file that is too large for one process. Ids are not renumbered, since no
// process sees them all.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "goku/io.hpp"

namespace goku::io {

/// The slices from `first` up to `end` of a file that is cut into `all` slices of equal size.
struct Slices {
  std::int64_t first;
  std::int64_t end;
  std::int64_t all;

  /// Where the share starts and ends among `count` bytes or rows.
  [[nodiscard]] std::int64_t begin_in(std::int64_t count) const { return cut(count, first); }
  [[nodiscard]] std::int64_t end_in(std::int64_t count) const { return cut(count, end); }

 private:
  [[nodiscard]] std::int64_t cut(std::int64_t count, std::int64_t slice) const {
    return (count / all * slice) + (count % all * slice / all);
  }
};

/// Entries as files list them. An id is that of the file, so Matrix Market's count from 1.
struct Entries {
  std::vector<std::int32_t> sources;
  std::vector<std::int32_t> targets;
  /// Empty means unweighted.
  std::vector<double> weights;
};

/// What a file says of itself, which only all its shares together can confirm.
struct FileClaims {
  Origin origin;
  /// Of a format whose header counts the nodes, which it numbers from 1.
  std::optional<std::int64_t> nodes;
  /// Whether `origin.announced_entries` and the like are left to check. A small file is read whole,
  /// with all the usual checks.
  bool is_unchecked = false;
  std::vector<std::string> warnings;
};

/// Appends the entries of a share of a graph file to `entries`. Throws InputError, also for names,
/// and for weights where the earlier entries have none, or the other way round.
FileClaims read_share(const std::filesystem::path& path, const ReadOptions& options, Slices slices,
                      Entries& entries);

/// Some rows of a .npy table of features. `rows` in the result counts those rows, and `all_rows`
/// is set to the file's.
FeatureFile read_feature_share(const std::filesystem::path& path, Slices slices,
                               std::int64_t& all_rows);

}  // namespace goku::io
