#include "io/repeats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "core/repeats.hpp"
#include "io/large_array.hpp"
#include "io/parallel.hpp"
#include "io/text/text_reader.hpp"

namespace goku::io {
namespace {

/// Calls visit(first, entries, repeats) for each edge that is listed more than once. `first` is its
/// first entry, and `repeats` are the others.
template <class Visit>
void for_each_repeated_edge(const GraphFile& graph, const Visit& visit) {
  const std::vector<Repeat>& all = *graph.repeats;
  for (auto begin = all.begin(), end = begin; begin != all.end(); begin = end) {
    const std::int64_t first = begin->first;
    EdgeEntries entries;
    const auto add = [&](std::int64_t entry) {
      const double weight = graph.weights.empty() ? 1 : graph.weights[entry];
      // In a symmetric matrix, (u, v) and (v, u) are one cell.
      const bool is_forward =
          graph.origin.one_triangle || graph.sources[entry] == graph.sources[first];
      if (weight >= kMinWeight) entries.add(weight, is_forward);
    };
    add(first);
    for (; end != all.end() && end->first == first; ++end) add(end->entry);
    if (entries.count() > 0) visit(first, entries, std::span(begin, end));
  }
}

/// Whether the entries are sorted by row or by column, as most matrices and edge_index arrays are,
/// and so show that no edge repeats in one direction.
bool lists_each_cell_once(const GraphFile& graph) {
  const auto rises = [&](const auto& major, const auto& minor) {
    for (std::size_t i = 1; i < major.size(); ++i) {
      if (std::pair(major[i - 1], minor[i - 1]) >= std::pair(major[i], minor[i])) return false;
    }
    return !graph.origin.one_triangle ||
           std::ranges::equal(graph.sources, graph.targets, std::greater_equal());
  };
  return rises(graph.sources, graph.targets) || rises(graph.targets, graph.sources);
}

std::string edge_in_file(const GraphFile& graph, std::int64_t entry, const std::string& file) {
  return fmt::format("{}: the edge between {} and {}", file,
                     quote(graph.name(graph.sources[entry])),
                     quote(graph.name(graph.targets[entry])));
}

/// Checks repeated edges where the user gave no rule for them, or the rule `error`. It refuses the
/// same edges as the library would, but its messages use the nodes' names in the file.
void check_repeats(GraphFile& graph, RepeatRule by, const std::string& file) {
  std::string difference;
  std::int64_t differences = 0;
  std::string cell;
  for_each_repeated_edge(graph, [&](std::int64_t first, const EdgeEntries& entries, auto) {
    if (entries.are_refused(by)) entries.refuse(by, edge_in_file(graph, first, file));
    if (entries.differ() && differences++ == 0) {
      difference = fmt::format("{} has different weights, {} and {}",
                               edge_in_file(graph, first, file), entries.forward, entries.backward);
    }
    if (entries.repeat() && cell.empty()) cell = edge_in_file(graph, first, file);
  });
  if (differences > 0) {
    graph.warnings.push_back(
        fmt::format("{}. Repeats that differ: {}. The largest weight was taken; --duplicates picks "
                    "another rule.",
                    difference, differences));
  }
  if (!by.is_given && !cell.empty()) {
    graph.warnings.push_back(cell +
                             " is listed more than once. SciPy would add such entries, but they "
                             "count once; --duplicates picks another rule.");
  }
}

/// Gives every entry of a repeated edge the weight that the rule gives the edge.
void merge(GraphFile& graph, Duplicates rule, const std::string& file) {
  std::vector<double>& weights = graph.weights;
  weights.resize(graph.sources.size(), 1);
  // METIS lists every edge at both of its ends.
  const double listings = graph.origin.format == GraphFormat::metis ? 2 : 1;
  std::int64_t mirrored = 0;
  for_each_repeated_edge(graph, [&](std::int64_t first, const EdgeEntries& entries, auto repeats) {
    const double weight = rule == Duplicates::sum ? (entries.forward + entries.backward) / listings
                                                  : entries.weight(rule);
    for (const Repeat& repeat : repeats) {
      mirrored += graph.sources[repeat.entry] != graph.sources[first] &&
                  weights[repeat.entry] == weights[first];
      weights[repeat.entry] = weight;
    }
    weights[first] = weight;
  });
  if (rule != Duplicates::sum || listings > 1 || mirrored == 0) return;
  graph.warnings.push_back(
      fmt::format("{}: --duplicates sum added (v, u) to a (u, v) of the same weight. Such entries: "
                  "{}.",
                  file, mirrored));
}

// Position is the integer type that numbers the entries. It has 32 bits where those suffice, which
// halves the memory.
template <class Position>
struct Listing {
  std::int32_t higher_end;
  Position entry;
};

// The entries, sorted by their lower end and then by their order in the file.
template <class Position>
struct Buckets {
  std::vector<Position> starts;
  std::vector<Listing<Position>> listings;
};

// A counting sort, in which each thread counts and places one part of the entries.
template <class Position>
Buckets<Position> sort_by_lower_end(const GraphFile& graph, std::size_t parts) {
  constexpr std::size_t kAhead = 16;
  const std::size_t entries = graph.sources.size();
  const auto lower_end = [&](std::size_t entry) {
    const std::int32_t source = graph.sources[entry];
    const std::int32_t target = graph.targets[entry];
    return source < target ? source : target;
  };
  std::vector<std::vector<Position>> places(parts);
  for_each_part(parts, [&](std::size_t part) {
    std::vector<Position>& counts = places[part];
    reserve_large(counts, graph.nodes);
    counts.resize(graph.nodes);
    const std::size_t end = entries * (part + 1) / parts;
    for (std::size_t entry = entries * part / parts; entry < end; ++entry) {
      ++counts[lower_end(entry)];
    }
  });
  Buckets<Position> buckets;
  buckets.starts.resize(graph.nodes + 1);
  for (Position node = 0, place = 0; node < graph.nodes; ++node) {
    for (std::vector<Position>& next : places) place += std::exchange(next[node], place);
    buckets.starts[node + 1] = place;
  }
  std::vector<Listing<Position>>& listings = buckets.listings;
  reserve_large(listings, entries);
  listings.resize(entries);
  for_each_part(parts, [&](std::size_t part) {
    std::vector<Position>& next = places[part];
    const std::size_t end = entries * (part + 1) / parts;
    for (std::size_t entry = entries * part / parts; entry < end; ++entry) {
      // In an unsorted file, both accesses would miss the cache without a prefetch.
      if (end - entry > 2 * kAhead) {
        __builtin_prefetch(&next[lower_end(entry + (2 * kAhead))]);
        __builtin_prefetch(&listings[next[lower_end(entry + kAhead)]]);
      }
      listings[next[lower_end(entry)]++] = {
          .higher_end = std::max(graph.sources[entry], graph.targets[entry]),
          .entry = static_cast<Position>(entry)};
    }
  });
  return buckets;
}

template <class Position>
std::vector<Repeat> repeats_in(const Buckets<Position>& buckets, std::int64_t first_node,
                               std::int64_t end_node) {
  std::vector<Repeat> repeats;
  std::vector<Position> seen_at;
  reserve_large(seen_at, buckets.starts.size());
  seen_at.resize(buckets.starts.size(), -1);
  for (std::int64_t node = first_node; node < end_node; ++node) {
    const Position start = buckets.starts[node];
    const Position end = buckets.starts[node + 1];
    const auto earlier = std::ssize(repeats);
    for (Position place = start; place < end; ++place) {
      const auto [other, entry] = buckets.listings[place];
      if (seen_at[other] < start) {
        seen_at[other] = place;
      } else if (other != node) {
        repeats.push_back({.entry = entry, .first = buckets.listings[seen_at[other]].entry});
      }
    }
    std::ranges::sort(repeats.begin() + earlier, repeats.end(), {},
                      [](const Repeat& repeat) { return std::pair(repeat.first, repeat.entry); });
  }
  return repeats;
}

template <class Position>
std::vector<Repeat> find_repeats_by(const GraphFile& graph, int threads) {
  // Each part has an array over the nodes, so it needs enough entries to pay for that.
  constexpr std::int64_t kLeastEntries = 1U << 16U;
  const std::size_t parts =
      count_parts(graph.sources.size() / std::max(graph.nodes, kLeastEntries), threads);
  const auto buckets = sort_by_lower_end<Position>(graph, parts);
  std::vector<std::vector<Repeat>> found(parts);
  for_each_part(parts, [&](std::size_t part) {
    const auto first_node = [&](std::size_t of_part) {
      const auto place = static_cast<Position>(buckets.listings.size() * of_part / parts);
      return std::ranges::lower_bound(buckets.starts, place) - buckets.starts.begin();
    };
    found[part] = repeats_in(buckets, first_node(part), first_node(part + 1));
  });
  for (std::size_t part = 1; part < parts; ++part) {
    found[0].insert(found[0].end(), found[part].begin(), found[part].end());
  }
  return std::move(found[0]);
}

}  // namespace

std::vector<Repeat> find_repeats(const GraphFile& graph, int threads, std::int64_t most_narrow) {
  return std::ssize(graph.sources) <= most_narrow ? find_repeats_by<std::int32_t>(graph, threads)
                                                  : find_repeats_by<std::int64_t>(graph, threads);
}

std::vector<std::int64_t> order_by_ends(const GraphFile& graph) {
  using Entry = Listing<std::int64_t>;
  auto [starts, listings] = sort_by_lower_end<std::int64_t>(graph, 1);
  for (std::int64_t node = 0; node < graph.nodes; ++node) {
    std::ranges::sort(listings.begin() + starts[node], listings.begin() + starts[node + 1], {},
                      [](const Entry& own) { return std::pair(own.higher_end, own.entry); });
  }
  std::vector<std::int64_t> order(listings.size());
  std::ranges::transform(listings, order.begin(), &Entry::entry);
  return order;
}

void settle_repeats(GraphFile& graph, const ReadOptions& options, const std::string& file) {
  const std::optional<Duplicates> rule = graph.duplicates = options.duplicates;
  const RepeatRule by(graph.view());
  if (rule) graph.duplicates = Duplicates::max;
  const bool all_equal =
      std::ranges::adjacent_find(graph.weights, std::not_equal_to()) == graph.weights.end();
  // SciPy and MATLAB add up the entries of one cell, even in a matrix that has no values.
  const bool minds_cells =
      !rule && (by.has_weights ||
                (graph.origin.format == GraphFormat::matrix_market && !options.unweighted));
  if (rule == Duplicates::max ||
      (all_equal && rule != Duplicates::sum && (!minds_cells || lists_each_cell_once(graph)))) {
    return;
  }
  graph.repeats = find_repeats(graph, options.threads);
  if (!rule || rule == Duplicates::error) {
    check_repeats(graph, by, file);
  } else if (!graph.repeats->empty()) {
    merge(graph, *rule, file);
  }
}

}  // namespace goku::io
