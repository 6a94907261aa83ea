#include "cli/partition/shards.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glob.h>

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "cli/file_roles.hpp"
#include "cli/program.hpp"
#include "core/mix_bits.hpp"
#include "io/formats/edge_index.hpp"
#include "io/formats/matrix_market.hpp"
#include "io/graph_writer.hpp"
#include "io/shares/share_writer.hpp"

namespace goku::cli {
namespace {

namespace fs = std::filesystem;

/// What the ranks add up for each file, to hold it to its header.
enum Tally : std::uint8_t { kEntries, kLoops, kImbalance, kTallies };

/// Adds the entries from `first` on to a file's tallies.
void tally(const io::Entries& entries, std::size_t first, std::span<double> tallies) {
  for (std::size_t i = first; i < entries.sources.size(); ++i) {
    const auto u = Key(entries.sources[i]);
    const auto v = Key(entries.targets[i]);
    // An entry and its mirror image cancel. The marks are small, so that their sums are exact.
    const auto mark = double(mix_bits(smaller(u, v) << 32 | larger(u, v)) >> 48);
    tallies[kEntries] += 1;
    tallies[kLoops] += double(u == v);
    tallies[kImbalance] += u < v ? mark : u > v ? -mark : 0;
  }
}

/// A file that this rank has read a share of.
struct OpenedShard {
  std::size_t index;
  io::FileClaims claims;
  /// The file's first entry, on the rank that has it.
  std::optional<std::array<double, 3>> first_entry;
};

/// The checks of a whole file that no share of it could make.
void check_claims(const fs::path& path, const OpenedShard& shard, std::span<const double> tallies,
                  double largest_id, bool has_columns) {
  if (!shard.claims.is_unchecked) return;
  const io::Origin& origin = shard.claims.origin;
  const bool is_metis = origin.format == io::GraphFormat::metis;
  if (is_metis && tallies[kImbalance] != 0) {
    throw InputError(path.string() +
                     ": some node lists other neighbours than list it, so the file may be "
                     "truncated; METIS has each edge at both of its ends");
  }
  // Writers of METIS differ on whether a self-loop counts as an edge.
  const double loops = is_metis ? tallies[kLoops] : 0;
  const double found = is_metis ? (tallies[kEntries] - loops) / 2 : tallies[kEntries];
  if (const auto announced = origin.announced_entries;
      announced && (double(*announced) < found || double(*announced) > found + loops)) {
    throw InputError(fmt::format("{}: the header announces {} {}, but the file has {}",
                                 path.string(), *announced, is_metis ? "edges" : "entries", found));
  }
  if (origin.format != io::GraphFormat::edge_list || origin.has_header || has_columns ||
      !shard.first_entry)
    return;
  const auto [a, b, weight] = *shard.first_entry;
  const double rows = found - 1;
  if ((b == rows || a == rows || (a == b && weight == rows)) && larger(a, b) == largest_id) {
    throw InputError(path.string() +
                     ": it is ambiguous whether the first line counts the nodes and edges; if so, "
                     "start it with #; if it is an edge, pass --columns");
  }
}

/// A file that was cut into shards keeps its header only in the first. The other shards are read
/// in the usual order of columns, which is right only if that is the header's order too.
void check_headers(const std::vector<fs::path>& shards, const std::vector<OpenedShard>& opened,
                   Ranks& ranks) {
  const auto first_shard = [&](const auto& holds) {
    const auto found = std::ranges::find_if(opened, [&](const OpenedShard& shard) {
      return shard.claims.origin.format == io::GraphFormat::edge_list && holds(shard.claims.origin);
    });
    return ranks.first_text(found == opened.end() ? "" : shards[found->index].string());
  };
  const std::string reordered =
      first_shard([](const io::Origin& origin) { return !origin.columns_in_order; });
  const std::string bare = first_shard([](const io::Origin& origin) { return !origin.has_header; });
  if (reordered.empty() || bare.empty()) return;
  throw InputError(fmt::format(
      "{}: has no header, but the header of {} puts the columns in another order than "
      "source, target, weight; give every shard that header, or the columns' numbers to --columns",
      bare, reordered));
}

/// Counts the nodes that are on no rank's edges. It marks a range of the nodes at a time, so that
/// no rank needs room for them all.
std::int64_t count_isolated(const GraphView& share, Ranks& ranks) {
  constexpr std::int64_t kRange = 1 << 26;
  std::int64_t isolated = share.nodes;
  for (std::int64_t first = 0; first < share.nodes; first += kRange) {
    std::vector<Key> seen(divide_up(smaller(kRange, share.nodes - first), 64));
    for (std::int64_t e = 0; e < share.edges; ++e) {
      for (const std::int64_t u : {share.sources[e] - first, share.targets[e] - first}) {
        if (u >= 0 && u < kRange) seen[u / 64] |= Key{1} << (u % 64);
      }
    }
    ranks.unite(seen);
    for (const Key bits : seen) isolated -= std::popcount(bits);
  }
  return isolated;
}

/// The least and the largest of some numbers on all ranks. With none, the least is the larger.
struct Extremes {
  double least = kInfinity;
  double most = -kInfinity;

  void add(double value) {
    least = smaller(least, value);
    most = larger(most, value);
  }
  void share(Ranks& ranks) {
    std::array both{-least, most};
    ranks.largest(both);
    *this = {-both[0], both[1]};
  }
};

/// Decides how many nodes there are, and whether the ids count them from 0 or from 1.
void settle_nodes(const Extremes& ids, const Extremes& announced, std::optional<std::int64_t> rows,
                  const fs::path& features, ShardedInput& input) {
  if (announced.least < announced.most) {
    throw InputError(announced.least < 0
                         ? "some shards count their nodes in a header, and others do not"
                         : fmt::format("the shards' headers announce {} nodes, and also {}",
                                       announced.least, announced.most));
  }
  const bool from_0 = !rows || ids.most < double(*rows);
  const bool from_1 = rows ? ids.least >= 1 && ids.most <= double(*rows) : ids.least == 1;
  if (announced.most >= 0) {
    input.first_id = 1;
    input.nodes = std::int64_t(announced.most);
    if (!rows || *rows == input.nodes) return;
    throw InputError(fmt::format("{}: has {} rows, but the graph has {} nodes", features.string(),
                                 *rows, input.nodes));
  }
  if (rows && ids.most >= 0 && from_0 == from_1) {
    throw InputError(fmt::format(
        "{}: has {} rows, and the graph's ids run from {} to {}{}", features.string(), *rows,
        ids.least, ids.most,
        from_0
            ? fmt::format(", so it is ambiguous whether they count rows from 0 or from 1; add the "
                          "edge \"0 0\" for the first, or \"{0} {0}\" for the second",
                          *rows)
            : ""));
  }
  input.first_id = from_1 ? 1 : 0;
  input.nodes = rows.value_or(std::int64_t(larger(ids.most, -1.0)) + 1 - input.first_id);
}

}  // namespace

std::vector<fs::path> find_shards(const fs::path& input, Summary& summary) {
  if (fs::is_directory(input)) {
    throw UsageError(
        fmt::format("{}: is a folder; name its shards by a pattern in quotes, such as '{}'",
                    input.string(), (input / "edges-*").string()));
  }
  std::vector<fs::path> shards;
  if (glob_t found{};
      !fs::exists(input) && glob(input.c_str(), GLOB_NOSORT, nullptr, &found) == 0) {
    shards.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    std::ranges::sort(shards);
    std::erase_if(shards, [](const fs::path& path) {
      return path.string().ends_with(".weights.npy") || path.string().ends_with(".weights.npy.gz");
    });
  } else if (fs::exists(input)) {
    shards = {input};
  }
  if (shards.empty())
    throw InputError(input.string() + ": is no file, and matches none as a pattern");
  Key fingerprint = 0;
  for (const fs::path& shard : shards) {
    if (!fs::is_regular_file(shard))
      throw InputError(shard.string() +
                       ": is not a regular file, which ranks could read shares of");
    fingerprint = mix_bits(fingerprint + fs::file_size(shard));
  }
  process().ranks->meet(fingerprint);
  const auto is_empty = [](const fs::path& shard) { return fs::is_empty(shard); };
  if (const auto empty = std::ranges::count_if(shards, is_empty);
      empty > 0 && empty < std::ssize(shards)) {
    summary.warn({fmt::format("{} is empty. Such shards: {}.",
                              std::ranges::find_if(shards, is_empty)->string(), empty)});
    std::erase_if(shards, is_empty);
  }
  return shards;
}

mpi::GraphShare ShardedInput::share() const {
  return {{.nodes = nodes,
           .edges = std::ssize(entries.sources),
           .sources = entries.sources.data(),
           .targets = entries.targets.data(),
           .weights = entries.weights.empty() ? nullptr : entries.weights.data(),
           .features = features.columns > 0 ? features.view() : Features{},
           .duplicates = duplicates},
          features.rows};
}

ShardedInput read_shards(const std::vector<fs::path>& shards, const fs::path& features,
                         const io::ReadOptions& options, Summary& summary) {
  Ranks& ranks = *process().ranks;
  ShardedInput input;
  input.duplicates = options.duplicates;
  io::Entries& entries = input.entries;
  // Each file is cut into a slice for each rank, and each rank takes a run of the slices.
  const std::int64_t files = std::ssize(shards);
  const std::int64_t begin = ranks.rank * files;
  const std::int64_t end = begin + files;
  std::vector<double> tallies(files * kTallies);
  const auto tallies_of = [&](std::size_t file) {
    return std::span(tallies).subspan(file * kTallies, kTallies);
  };
  std::vector<OpenedShard> opened;
  Extremes announced;
  for (std::int64_t file = begin / ranks.size; file * ranks.size < end; ++file) {
    const std::int64_t start = file * ranks.size;
    const io::Slices slices{larger<Index>(begin - start, 0),
                            smaller<Index>(end - start, ranks.size), ranks.size};
    const std::size_t first = entries.sources.size();
    OpenedShard& shard =
        opened.emplace_back(file, io::read_share(shards[file], options, slices, entries));
    announced.add(double(shard.claims.nodes.value_or(-1)));
    tally(entries, first, tallies_of(file));
    if (slices.first == 0 && first < entries.sources.size()) {
      shard.first_entry = {double(entries.sources[first]), double(entries.targets[first]),
                           entries.weights.empty() ? 1 : entries.weights[first]};
    }
    // In a symmetric matrix (u, v) and (v, u) are one cell, and a file's `sum` adds both
    // directions, but for the two listings of a METIS edge. So those entries all point one way.
    const io::Origin& origin = shard.claims.origin;
    if (origin.one_triangle ||
        (options.duplicates == Duplicates::sum && origin.format != io::GraphFormat::metis)) {
      for (std::size_t i = first; i < entries.sources.size(); ++i) {
        if (entries.sources[i] > entries.targets[i])
          std::swap(entries.sources[i], entries.targets[i]);
      }
    }
  }
  std::optional<std::int64_t> rows;
  if (!features.empty())
    input.features =
        io::read_feature_share(features, {ranks.rank, ranks.rank + 1, ranks.size}, rows.emplace());

  Extremes ids;
  for (const auto* ends : {&entries.sources, &entries.targets}) {
    for (const std::int32_t id : *ends) ids.add(id);
  }
  ids.share(ranks);
  announced.share(ranks);
  ranks.sum(tallies);
  if (options.columns.empty()) check_headers(shards, opened, ranks);
  for (const OpenedShard& shard : opened)
    check_claims(shards[shard.index], shard, tallies_of(shard.index), ids.most,
                 !options.columns.empty());
  // Shards mostly have the same warnings, so only those of the first that has any are shown.
  const auto warned = std::ranges::find_if(
      opened, [](const auto& shard) { return !shard.claims.warnings.empty(); });
  const std::string warnings = ranks.first_text(
      warned == opened.end() ? "" : fmt::format("{}", fmt::join(warned->claims.warnings, " ")));
  if (!warnings.empty()) summary.warn({warnings});

  settle_nodes(ids, announced, rows, features, input);
  std::array<double, kTallies> all{};
  for (std::size_t i = 0; i < tallies.size(); ++i) all[i % kTallies] += tallies[i];
  const double all_entries = all[kEntries];
  if (options.duplicates == Duplicates::sum && all[kImbalance] == 0 && all_entries > all[kLoops] &&
      !ranks.first_text(opened[0].claims.origin.format == io::GraphFormat::metis ? "" : "listed")
           .empty()) {
    summary.warn(
        {"Every edge is listed in both directions, and --duplicates sum added (v, u) to (u, v)."});
  }
  if (!rows && double(input.nodes) - 2 * all_entries > io::kMaxEmptyRows) {
    throw InputError(fmt::format(
        "the graph would have {} nodes for {} entries, since with --partition an id is its node's "
        "number; number the nodes from 0, without large gaps",
        input.nodes, all_entries));
  }
  for (auto* ends : {&entries.sources, &entries.targets}) {
    for (std::int32_t& id : *ends) id -= std::int32_t(input.first_id);
  }
  input.counts_nodes = rows || announced.most >= 0;
  if (const auto unused = input.counts_nodes ? 0 : count_isolated(input.share().graph, ranks);
      unused > 0) {
    summary.warn(
        {fmt::format("With --partition an id is its node's number, so the {} ids below {} that are "
                     "on no edge count as isolated nodes.",
                     unused, ids.most)});
  }
  return input;
}

ShardedOutput::ShardedOutput(const fs::path& output, const std::vector<fs::path>& shards,
                             const fs::path& features)
    : file_(output) {
  const Ranks& ranks = *process().ranks;
  if (!output.has_filename() || fs::is_directory(output)) {
    folder_ = output.has_filename() ? output : output.parent_path();
    std::string extension = io::format_extension(shards[0]);
    if (extension != ".npy" && extension != ".mtx" && extension != ".csv") extension = ".txt";
    const auto shard_of = [&](int rank) {
      return folder_ / fmt::format("edges-{:05}{}", rank, extension);
    };
    file_ = shard_of(ranks.rank);
    if (!fs::is_directory(folder_)) {
      if (fs::exists(folder_)) throw InputError(folder_.string() + ": is a file, and not a folder");
      io::check_writable(folder_);
      return;
    }
    // A shard of an earlier run would be read with the new ones, as a part of the same graph.
    for (const fs::path& old : fs::directory_iterator(folder_)) {
      const std::string name = old.filename().string();
      if (!name.starts_with("edges-")) continue;
      const int rank = io::parse_number<int>(name.substr(6, 5)).value_or(ranks.size);
      if (rank < ranks.size && (old == shard_of(rank) ||
                                (extension == ".npy" && old == io::weights_path(shard_of(rank)))))
        continue;
      throw InputError(old.string() +
                       ": would stay among the new shards; remove it, or name another folder");
    }
  } else if (ranks.rank > 0) {
    return;
  }
  io::check_graph_output(file_);
  FileRoles roles;
  for (const fs::path& shard : shards) roles.reads_graph(shard);
  roles.reads(features, "the features").writes_edges(file_, false);
}

void ShardedOutput::write(const GraphView& share, const ShardedInput& input,
                          std::string_view value_name, Summary& summary) const {
  Ranks& ranks = *process().ranks;
  Ranks alone;
  io::OutputGroup group;
  std::unique_ptr<io::OutputFile> file;
  try {
    ranks.together([&] {
      if (!folder_.empty() && ranks.rank == 0) group.make_folder(folder_);
      ranks.meet(0);
      file = io::write_shares(folder_.empty() ? ranks : alone, file_, share, input.first_id,
                              value_name);
    });
  } catch (const std::exception&) {
    // Rank 0 can remove a new folder only after every rank has removed its file from it.
    file.reset();
    ranks.meet(0);
    throw;
  }
  if (file) file->commit();
  // The files take their places only when the command ends, and so after all ranks have closed
  // them.
  ranks.meet(0);
  if (!input.counts_nodes || io::extension_of(file_) == ".mtx") return;
  if (const auto missing = count_isolated(share, ranks); missing > 0) {
    summary.warn(
        {fmt::format("An edge list cannot hold isolated nodes, so the output lacks {} of the {} "
                     "nodes. Matrix Market (.mtx) keeps them.",
                     missing, input.nodes)});
  }
}

}  // namespace goku::cli
