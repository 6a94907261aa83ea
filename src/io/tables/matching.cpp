#include "io/tables/matching.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <tuple>
#include <utility>

#include "goku/error.hpp"

namespace goku::io {
namespace {

using Ids = std::vector<std::uint64_t>;

// Replaces `own`, the ids or names of the edge list `graph`, with `wider`, and renumbers the ends
// of the edges. `wider` is sorted and includes all of `own`.
template <class Id>
void widen(GraphFile& graph, std::vector<Id>& own, std::vector<Id> wider) {
  if (std::ssize(wider) > kMaxCount) throw InputError("the files have more than 2147483646 nodes");
  std::vector<std::int32_t> new_node;
  new_node.reserve(own.size());
  for (std::size_t node = 0; new_node.size() < own.size(); ++node) {
    if (wider[node] == own[new_node.size()]) new_node.push_back(static_cast<std::int32_t>(node));
  }
  for (auto* ends : {&graph.sources, &graph.targets}) {
    for (std::int32_t& node : *ends) node = new_node[node];
  }
  graph.nodes = std::ssize(wider);
  own = std::move(wider);
}

template <class Id>
void unite(GraphFile& graph, std::vector<Id>& own, const std::vector<Id>& more) {
  std::vector<Id> all;
  std::ranges::set_union(own, more, std::back_inserter(all));
  widen(graph, own, std::move(all));
}

void widen_ids(GraphFile& graph, Ids ids) { widen(graph, graph.ids, std::move(ids)); }

bool is_empty_list(const GraphFile& graph) {
  return graph.nodes == 0 &&
         (graph.origin.format == GraphFormat::edge_list || graph.origin.format == GraphFormat::npy);
}

Ids id_range(std::uint64_t first_id, std::int64_t count) {
  Ids ids(count);
  std::iota(ids.begin(), ids.end(), first_id);
  return ids;
}

// The ids that an edge list of `matrix` would have if it counted from `first_id`.
Ids listed_ids(const GraphFile& matrix, std::uint64_t first_id) {
  std::vector<bool> listed(matrix.nodes);
  for (std::size_t entry = 0; entry < matrix.sources.size(); ++entry) {
    const std::int32_t u = matrix.sources[entry];
    const std::int32_t v = matrix.targets[entry];
    if (u != v && !matrix.weights.empty() && matrix.weights[entry] < kMinWeight) continue;
    listed[u] = true;
    listed[v] = true;
  }
  Ids ids;
  for (std::size_t node = 0; node < listed.size(); ++node) {
    if (listed[node]) ids.push_back(first_id + node);
  }
  return ids;
}

// An edge list that goku wrote from `matrix` counts from 1 and lacks the isolated nodes, so its
// ids alone may fit either numbering.
void match_list(GraphFile& list, const GraphFile& matrix, const std::filesystem::path& matrix_path,
                bool matrix_is_first) {
  if (!list.names.empty()) {
    match_rows(list, matrix.nodes, matrix_path);
    return;
  }
  if (list.ids == listed_ids(matrix, 1)) {
    widen_ids(list, id_range(1, matrix.nodes));
    return;
  }
  const bool fits_both = list.ids.front() >= 1 && std::cmp_less(list.ids.back(), matrix.nodes);
  if (fits_both && matrix_is_first && list.ids != listed_ids(matrix, 0)) {
    list.warnings.push_back(fmt::format(
        "The edge list's ids were taken to count from 1, as those of {} do. If they count from 0, "
        "add the line \"0 0\" to it.",
        matrix_path.string()));
    widen_ids(list, id_range(1, matrix.nodes));
    return;
  }
  match_rows(list, matrix.nodes, matrix_path);
}

}  // namespace

void match_rows(GraphFile& graph, std::int64_t rows, const std::filesystem::path& table) {
  const std::string name = table.string();
  if (rows == graph.nodes) {
    if (graph.has_plain_ids()) return;
    graph.warnings.push_back(fmt::format(
        "The graph's ids are not row numbers, so the rows of {} were matched to them in "
        "increasing order of {}.",
        name, graph.names.empty() ? "id" : "name, byte by byte"));
    return;
  }
  const std::string mismatch =
      fmt::format("{}: has {} rows, but the graph has {} nodes", name, rows, graph.nodes);
  if (is_empty_list(graph) && rows <= kMaxCount) {
    graph.nodes = rows;
    return;
  }
  if (graph.ids.empty()) throw InputError(mismatch);

  const std::uint64_t least = graph.ids.front();
  const std::uint64_t most = graph.ids.back();
  const bool fits_from_0 = std::cmp_less(most, rows);
  const bool fits_from_1 = least >= 1 && std::cmp_less_equal(most, rows);
  if (!fits_from_0 && !fits_from_1) {
    throw InputError(fmt::format("{}, with ids from {} to {}", mismatch, least, most));
  }
  if (fits_from_0 && fits_from_1) {
    throw InputError(fmt::format(
        "{0}, and it is ambiguous whether their ids, {1} to {2}, count rows from 0 or from 1; add "
        "the line \"0 0\" to the edge list for the first, or \"{3} {3}\" for the second",
        mismatch, least, most, rows));
  }
  const std::uint64_t first_id = fits_from_0 ? 0 : 1;
  graph.warnings.push_back(
      fmt::format("The rows of {} were taken as ids {} to {}. Ids on no edge became isolated "
                  "nodes: {} of them.",
                  name, first_id, first_id + rows - 1, rows - graph.nodes));
  widen_ids(graph, id_range(first_id, rows));
}

void add_nodes(GraphFile& graph, const GraphFile& other) {
  if (!other.names.empty()) {
    unite(graph, graph.names, other.names);
    graph.spellings.insert(other.spellings.begin(), other.spellings.end());
  } else if (!other.ids.empty()) {
    unite(graph, graph.ids, other.ids);
  } else {
    graph.nodes = std::max(graph.nodes, other.nodes);
  }
}

void match_nodes(GraphFile& first, const std::filesystem::path& first_path, GraphFile& second,
                 const std::filesystem::path& second_path) {
  const bool has_empty_list = is_empty_list(first) || is_empty_list(second);
  if (!has_empty_list && !first.is_list() && !second.is_list()) {
    if (first.nodes == second.nodes) return;
    throw InputError(fmt::format("{} has {} nodes, but {} has {}; they must be on the same nodes",
                                 first_path.string(), first.nodes, second_path.string(),
                                 second.nodes));
  }
  if (!has_empty_list && !first.is_list()) {
    match_list(second, first, first_path, true);
    second.ids.clear();
    first.names = second.names;
    return;
  }
  if (!has_empty_list && !second.is_list()) {
    match_list(first, second, second_path, false);
    second.ids = first.ids;
    second.names = first.names;
    return;
  }
  if (!has_empty_list && first.names.empty() != second.names.empty()) {
    throw InputError(fmt::format(
        "of {} and {}, one has names for ids and the other numbers; --names reads both as names",
        first_path.string(), second_path.string()));
  }
  for (const auto& [graph, other, path] :
       {std::tuple(&first, &second, &first_path), {&second, &first, &second_path}}) {
    const std::int64_t own_nodes = graph->nodes;
    add_nodes(*graph, *other);
    if (graph->nodes == own_nodes) continue;
    graph->warnings.push_back(
        fmt::format("{} lacks {} of the other graph's ids, which are isolated nodes in it.",
                    path->string(), graph->nodes - own_nodes));
  }
}

}  // namespace goku::io
