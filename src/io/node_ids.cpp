#include "io/node_ids.hpp"

#include <algorithm>
#include <utility>

#include "goku/error.hpp"
#include "io/large_array.hpp"
#include "io/numbering.hpp"
#include "io/text/names.hpp"

namespace goku::io {
namespace {

// Why `field` is not an id in decimal notation, or null if it is such an id.
const char* decimal_id_problem(std::string_view field) {
  if (is_padded(field))
    return "is a name, since a number would lose its first character; --names reads all ids as "
           "names";
  const auto value = parse_number<double>(field);
  if (!value || *value < 0 || !is_whole(*value)) {
    return "is not a whole number from 0 to 2^64 - 1";
  }
  const std::size_t exponent_at = std::min(field.find_first_of("eE"), field.size());
  const auto decimals =
      static_cast<int>(exponent_at - std::min(field.find('.'), exponent_at - 1) - 1);
  if (exponent_at == field.size()) {
    return decimals == 3 ? "may have a thousands separator; write digits only" : nullptr;
  }
  const bool rounded = parse_number<int>(field.substr(exponent_at + 1)) > decimals;
  return rounded ? "may have been rounded; write all of its digits" : nullptr;
}

// Like number_ends(), for ids that are too far apart for a table indexed by id.
template <class IdsOf>
void number_by_hashing(const std::string& file, GraphFile& graph, IdsOf ids_of) {
  constexpr std::size_t kAhead = 16;
  const std::size_t edges = graph.sources.size();
  Numbering<std::uint64_t> numbering;
  for (std::size_t edge = 0; edge < edges; ++edge) {
    if (edge + kAhead < edges) {
      const auto [source, target] = ids_of(edge + kAhead);
      numbering.prefetch(source);
      numbering.prefetch(target);
    }
    const auto [source, target] = ids_of(edge);
    graph.sources[edge] = static_cast<std::int32_t>(numbering.number_of(source));
    graph.targets[edge] = static_cast<std::int32_t>(numbering.number_of(target));
  }
  graph.nodes = std::ssize(numbering.keys());
  check_count(file, graph.nodes, "nodes");
  const std::vector<std::int32_t> node_of = numbering.rank(graph.ids);
  for (auto* ends : {&graph.sources, &graph.targets}) {
    for (std::int32_t& end : *ends) end = node_of[end];
  }
}

// Sets the graph's ids, and sets the ends of each entry to the nodes of the two ids that
// `ids_of(entry)` gives.
template <class IdsOf>
void number_ends(const std::string& file, GraphFile& graph, IdsOf ids_of) {
  const std::size_t edges = graph.sources.size();
  const auto for_each_id = [&](auto visit) {
    for (std::size_t edge = 0; edge < edges; ++edge) {
      const auto [source, target] = ids_of(edge);
      visit(source);
      visit(target);
    }
  };
  std::uint64_t least = UINT64_MAX;
  std::uint64_t largest = 0;
  for_each_id([&](std::uint64_t id) {
    least = std::min(least, id);
    largest = std::max(largest, id);
  });
  const std::uint64_t span = largest - least;
  if (span >= 8 * edges) {
    number_by_hashing(file, graph, ids_of);
    return;
  }

  std::vector<std::int32_t> node_of_id(span + 1);
  std::vector<bool> used(span + 1);
  for_each_id([&](std::uint64_t id) { used[id - least] = true; });
  for (std::uint64_t offset = 0; offset <= span; ++offset) {
    if (!used[offset]) continue;
    node_of_id[offset] = static_cast<std::int32_t>(graph.ids.size());
    graph.ids.push_back(least + offset);
  }
  graph.nodes = std::ssize(graph.ids);
  check_count(file, graph.nodes, "nodes");

  const bool consecutive = span == graph.ids.size() - 1;
  const auto node_of = [&](std::uint64_t id) {
    return consecutive ? static_cast<std::int32_t>(id - least) : node_of_id[id - least];
  };
  for (std::size_t edge = 0; edge < edges; ++edge) {
    const auto [source, target] = ids_of(edge);
    graph.sources[edge] = node_of(source);
    graph.targets[edge] = node_of(target);
  }
}

}  // namespace

void check_count(const std::string& file, std::int64_t count, const char* items) {
  if (count <= kMaxCount) return;
  throw InputError(file + ": has more than " + std::to_string(kMaxCount) + " " + items);
}

std::optional<std::uint64_t> parse_decimal_id(std::string_view field) {
  if (decimal_id_problem(field) != nullptr) return std::nullopt;
  return static_cast<std::uint64_t>(*parse_number<double>(field));
}

std::string id_problem(std::string_view field) {
  if (field.empty()) return "a node id is missing";
  return "the node id " + quote(field) + " " + decimal_id_problem(field);
}

void check_name(const TextReader& text, std::string_view field, bool exact) {
  if (field.empty()) text.fail(id_problem(field));
  if (!exact && is_missing(field)) {
    text.fail("the node id " + quote(field) +
              " stands for a missing value; remove the row, or pass --names if it is a name");
  }
  text.expect_utf8(field);
}

GraphFile only_ids(const GraphFile& graph) {
  GraphFile out;
  out.nodes = graph.nodes;
  out.ids = graph.ids;
  out.names = graph.names;
  out.spellings = graph.spellings;
  return out;
}

void add_nodes(GraphFile& graph, std::int64_t count) {
  graph.nodes += count;
  if (!graph.ids.empty()) {
    if (graph.ids.back() > UINT64_MAX - std::uint64_t(count)) {
      throw InputError(
          fmt::format("too few ids are left above {} for the new nodes; --names reads ids as text",
                      graph.ids.back()));
    }
    while (std::ssize(graph.ids) < graph.nodes) graph.ids.push_back(graph.ids.back() + 1);
  }
  if (graph.names.empty()) return;
  std::string stem = "cluster";
  const auto has_stem = [&](const std::string& name) { return name.starts_with(stem); };
  while (std::ranges::any_of(graph.names, has_stem)) stem = fmt::format("_{}", stem);
  for (std::int64_t i = 1; i <= count; ++i) graph.names.push_back(stem + std::to_string(i));
}

std::optional<std::int32_t> find_node(const GraphFile& graph, std::string_view field) {
  if (graph.names.empty()) {
    const auto id = parse_id(field);
    return id ? graph.node_of(*id) : std::nullopt;
  }
  const auto find = [&](std::string_view name) -> std::optional<std::int32_t> {
    const auto found = std::lower_bound(graph.names.begin(), graph.names.end(), name);
    if (found == graph.names.end() || *found != name) return std::nullopt;
    return static_cast<std::int32_t>(found - graph.names.begin());
  };
  if (const auto node = find(field)) return node;
  return graph.exact_names ? find(unguarded(field)) : find(normalized(unguarded(field)));
}

void number_nodes(const std::string& file, const std::vector<std::uint64_t>& ends,
                  GraphFile& graph) {
  graph.sources.resize(ends.size() / 2);
  graph.targets.resize(ends.size() / 2);
  number_ends(file, graph,
              [&](std::size_t edge) { return std::pair(ends[2 * edge], ends[(2 * edge) + 1]); });
}

void number_nodes(const std::string& file, std::vector<std::int32_t> sources,
                  std::vector<std::int32_t> targets, GraphFile& graph) {
  graph.sources = std::move(sources);
  graph.targets = std::move(targets);
  number_ends(file, graph, [&](std::size_t edge) {
    return std::pair<std::uint64_t, std::uint64_t>(graph.sources[edge], graph.targets[edge]);
  });
}

void number_nodes(const std::string& file, const std::vector<std::uint64_t>& sources,
                  const std::vector<std::uint64_t>& targets, GraphFile& graph) {
  for (auto* ends : {&graph.sources, &graph.targets}) {
    reserve_large(*ends, sources.size());
    ends->resize(sources.size());
  }
  number_ends(file, graph,
              [&](std::size_t edge) { return std::pair(sources[edge], targets[edge]); });
}

}  // namespace goku::io
