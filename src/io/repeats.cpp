#include "io/repeats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "goku/error.hpp"
#include "io/large_array.hpp"
#include "io/parallel.hpp"
#include "io/text/text_reader.hpp"

namespace goku::io {
namespace {

void report_difference(GraphFile& graph, bool refuse, const std::string& file) {
  const auto differs = [&](const Repeat& repeat) {
    return graph.weights[repeat.entry] != graph.weights[repeat.first];
  };
  const auto found = std::ranges::find_if(*graph.repeats, differs);
  if (found == graph.repeats->end()) return;
  const std::string example =
      fmt::format("{}: the edge between {} and {} has different weights, {} and {}", file,
                  quote(graph.name(graph.sources[found->first])),
                  quote(graph.name(graph.targets[found->first])), graph.weights[found->first],
                  graph.weights[found->entry]);
  if (refuse) throw InputError(example);
  graph.warnings.push_back(fmt::format(
      "{}. Repeats that differ: {}. The largest weight was taken; --duplicates picks another rule.",
      example, std::ranges::count_if(*graph.repeats, differs)));
}

// SciPy and MATLAB add up the entries of one cell.
void report_repeated_cells(GraphFile& graph, bool refuse, const std::string& file) {
  std::vector<bool> is_mirrored(graph.sources.size());
  for (const auto [entry, first] : *graph.repeats) {
    if (!graph.origin.one_triangle && graph.sources[entry] != graph.sources[first] &&
        !is_mirrored[first]) {
      is_mirrored[first] = true;
      continue;
    }
    const std::string example = fmt::format("{}: the entry ({}, {}) is listed more than once", file,
                                            graph.sources[entry] + 1, graph.targets[entry] + 1);
    if (refuse) throw InputError(example);
    graph.warnings.push_back(example +
                             ". SciPy would add such entries, but the largest was taken; "
                             "--duplicates picks another rule.");
    return;
  }
}

// Most matrices are written row by row or column by column, and so show that no cell repeats.
bool may_repeat_cells(const GraphFile& graph) {
  const auto rises = [&](const auto& major, const auto& minor) {
    for (std::size_t i = 1; i < major.size(); ++i) {
      if (std::pair(major[i - 1], minor[i - 1]) >= std::pair(major[i], minor[i])) return false;
    }
    return !graph.origin.one_triangle ||
           std::ranges::equal(graph.sources, graph.targets, std::greater_equal());
  };
  return !rises(graph.sources, graph.targets) && !rises(graph.targets, graph.sources);
}

void warn_of_doubling(GraphFile& graph, const std::string& file) {
  const auto mirrored = std::ranges::count_if(*graph.repeats, [&](const Repeat& repeat) {
    return graph.sources[repeat.entry] != graph.sources[repeat.first] &&
           graph.weights[repeat.entry] == graph.weights[repeat.first];
  });
  if (mirrored == 0) return;
  graph.warnings.push_back(
      fmt::format("{}: --duplicates sum added (v, u) to a (u, v) of the same weight. Such entries: "
                  "{}.",
                  file, mirrored));
}

void merge(GraphFile& graph, Duplicates rule) {
  std::vector<double>& weights = graph.weights;
  std::vector<std::int32_t> listings(weights.size(), 1);
  for (const auto [entry, first] : *graph.repeats) {
    ++listings[first];
    if (rule == Duplicates::min) weights[first] = std::min(weights[first], weights[entry]);
    if (rule == Duplicates::sum) weights[first] += weights[entry];
    // A running mean leaves equal weights exactly as they are.
    if (rule == Duplicates::mean)
      weights[first] += (weights[entry] - weights[first]) / listings[first];
  }
  // METIS lists every edge at both of its ends.
  if (rule == Duplicates::sum && graph.origin.format == GraphFormat::metis) {
    for (std::size_t entry = 0; entry < weights.size(); ++entry) {
      if (listings[entry] > 1) weights[entry] /= 2;
    }
  }
  for (const auto [entry, first] : *graph.repeats) weights[entry] = weights[first];
}

struct Listing {
  std::int32_t higher_end;
  std::int32_t entry;
};

// The entries by their lower end, and then in the file's order.
struct Buckets {
  std::vector<std::int32_t> starts;
  std::vector<Listing> listings;
};

// A counting sort, in which each thread counts and places one part of the entries.
Buckets sort_by_lower_end(const GraphFile& graph, std::size_t parts) {
  constexpr std::size_t kAhead = 16;
  const std::size_t entries = graph.sources.size();
  const auto lower_end = [&](std::size_t entry) {
    const std::int32_t source = graph.sources[entry];
    const std::int32_t target = graph.targets[entry];
    return source < target ? source : target;
  };
  std::vector<std::vector<std::int32_t>> places(parts);
  for_each_part(parts, [&](std::size_t part) {
    std::vector<std::int32_t>& counts = places[part];
    reserve_large(counts, graph.nodes);
    counts.resize(graph.nodes);
    const std::size_t end = entries * (part + 1) / parts;
    for (std::size_t entry = entries * part / parts; entry < end; ++entry) {
      ++counts[lower_end(entry)];
    }
  });
  Buckets buckets;
  buckets.starts.resize(graph.nodes + 1);
  for (std::int32_t node = 0, place = 0; node < graph.nodes; ++node) {
    for (std::vector<std::int32_t>& next : places) place += std::exchange(next[node], place);
    buckets.starts[node + 1] = place;
  }
  std::vector<Listing>& listings = buckets.listings;
  reserve_large(listings, entries);
  listings.resize(entries);
  for_each_part(parts, [&](std::size_t part) {
    std::vector<std::int32_t>& next = places[part];
    const std::size_t end = entries * (part + 1) / parts;
    for (std::size_t entry = entries * part / parts; entry < end; ++entry) {
      // In an unsorted file, each of these would otherwise be a wait for memory.
      if (end - entry > 2 * kAhead) {
        __builtin_prefetch(&next[lower_end(entry + (2 * kAhead))]);
        __builtin_prefetch(&listings[next[lower_end(entry + kAhead)]]);
      }
      listings[next[lower_end(entry)]++] = {
          .higher_end = std::max(graph.sources[entry], graph.targets[entry]),
          .entry = static_cast<std::int32_t>(entry)};
    }
  });
  return buckets;
}

std::vector<Repeat> repeats_in(const Buckets& buckets, std::int64_t first_node,
                               std::int64_t end_node) {
  std::vector<Repeat> repeats;
  std::vector<std::int32_t> seen_at;
  reserve_large(seen_at, buckets.starts.size());
  seen_at.resize(buckets.starts.size(), -1);
  for (std::int64_t node = first_node; node < end_node; ++node) {
    const std::int32_t start = buckets.starts[node];
    const std::int32_t end = buckets.starts[node + 1];
    for (std::int32_t place = start; place < end; ++place) {
      const auto [other, entry] = buckets.listings[place];
      if (seen_at[other] < start) {
        seen_at[other] = place;
      } else if (other != node) {
        repeats.push_back({.entry = entry, .first = buckets.listings[seen_at[other]].entry});
      }
    }
  }
  return repeats;
}

}  // namespace

const char* name(Duplicates rule) {
  return std::array{"max", "min", "sum", "mean", "first", "error"}[static_cast<int>(rule)];
}

std::vector<Repeat> find_repeats(const GraphFile& graph, int threads) {
  // Each part has an array over the nodes, so it needs enough entries to pay for that.
  constexpr std::int64_t kLeastEntries = 1U << 16U;
  const std::size_t parts =
      count_parts(graph.sources.size() / std::max(graph.nodes, kLeastEntries), threads);
  const Buckets buckets = sort_by_lower_end(graph, parts);
  std::vector<std::vector<Repeat>> found(parts);
  for_each_part(parts, [&](std::size_t part) {
    const auto first_node = [&](std::size_t of_part) {
      const auto place = static_cast<std::int32_t>(buckets.listings.size() * of_part / parts);
      return std::ranges::lower_bound(buckets.starts, place) - buckets.starts.begin();
    };
    found[part] = repeats_in(buckets, first_node(part), first_node(part + 1));
  });
  for (std::size_t part = 1; part < parts; ++part) {
    found[0].insert(found[0].end(), found[part].begin(), found[part].end());
  }
  return std::move(found[0]);
}

void settle_repeats(GraphFile& graph, const ReadOptions& options, const std::string& file) {
  const std::optional<Duplicates> rule = options.duplicates;
  const bool all_equal =
      std::ranges::adjacent_find(graph.weights, std::not_equal_to()) == graph.weights.end();
  const bool reports = !rule || rule == Duplicates::error;
  const bool checks_cells = reports && !options.unweighted &&
                            graph.origin.format == GraphFormat::matrix_market &&
                            may_repeat_cells(graph);
  if (rule == Duplicates::max || (all_equal && rule != Duplicates::sum && !checks_cells)) return;
  graph.repeats = find_repeats(graph, options.threads);
  if (graph.repeats->empty()) return;
  if (reports) {
    if (!all_equal) report_difference(graph, rule.has_value(), file);
    if (checks_cells) report_repeated_cells(graph, rule.has_value(), file);
    return;
  }
  graph.weights.resize(graph.sources.size(), 1);
  if (rule == Duplicates::sum && graph.origin.format != GraphFormat::metis) {
    warn_of_doubling(graph, file);
  }
  merge(graph, *rule);
}

}  // namespace goku::io
