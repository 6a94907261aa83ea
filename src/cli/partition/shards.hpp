#pragma once

// The files of a partitioned graph: one, or many shards.

#include <filesystem>
#include <string>
#include <vector>

#include "cli/summary.hpp"
#include "goku/partition.hpp"
#include "io/shares/share_reader.hpp"

namespace goku::cli {

/// The file `input`, or else the files that it matches as a pattern, in the order of their names.
/// Shards of no bytes, as export jobs leave them, are left out with a warning.
std::vector<std::filesystem::path> find_shards(const std::filesystem::path& input,
                                               Summary& summary);

/// What this rank has read. Nodes count from 0.
struct ShardedInput {
  std::int64_t nodes = 0;
  /// The id of node 0 in the files.
  std::int64_t first_id = 0;
  /// Whether a header or the features' rows say how many nodes there are.
  bool counts_nodes = false;
  io::Entries entries;
  io::FeatureFile features;
  std::optional<Duplicates> duplicates;

  [[nodiscard]] mpi::GraphShare share() const;
};

/// Each rank reads an equal share of the shards, and of the features if they are named.
ShardedInput read_shards(const std::vector<std::filesystem::path>& shards,
                         const std::filesystem::path& features, const io::ReadOptions& options,
                         Summary& summary);

/// Where a result goes: to one file, or to a folder with a shard for each rank.
class ShardedOutput {
 public:
  /// Throws InputError if the output cannot be written, or would replace an input.
  ShardedOutput(const std::filesystem::path& output,
                const std::vector<std::filesystem::path>& shards,
                const std::filesystem::path& features);

  /// Writes the ranks' shares of a graph made from `input`. If one rank fails, no file appears.
  void write(const GraphView& share, const ShardedInput& input, std::string_view value_name,
             Summary& summary) const;

 private:
  /// Empty if there is one file.
  std::filesystem::path folder_;
  std::filesystem::path file_;
};

}  // namespace goku::cli
