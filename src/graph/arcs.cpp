// An adjacency list holds a graph's arcs in sorted order already. So each arc takes its place from
// there, and only the *extra* columns need a sort: self-loops, repeats and columns of weight 0.

#include "graph/arcs.hpp"

#include <limits>
#include <memory>
#include <new>

#include "core/huge_pages.hpp"
#include "core/repeats.hpp"
#include "graph/adjacency.hpp"
#include "graph/long_input.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// A position in an adjacency list, which has at most 2·kMaxCount entries.
using Arc = std::uint32_t;
constexpr Arc kNoArc = std::numeric_limits<Arc>::max();
/// A column's number minus kColumnShift. The shift lets a signed Id number both directions of
/// kMaxCount edges.
using Column = Id;
constexpr Index kColumnShift = Index{1} << 31;
/// This value is above every column, so that atomic_min() gives each arc its first column.
constexpr Column kNoColumn = std::numeric_limits<Column>::max();

/// Allocates memory that the caller will keep. On the CPU this memory does not come from the arena,
/// since a block from the arena would keep all of the call's working memory alive.
template <class T>
Buffer<T> allocate_result(Backend& backend, Index count) {
  if (kOnGpu) return allocate<T>(backend, count);
  const std::shared_ptr<void> block(::operator new(count * sizeof(T)),
                                    [](void* memory) { ::operator delete(memory); });
  prefer_huge_pages(block.get(), count * sizeof(T));
  return {block, count};
}

/// A buffer that only reads an array which someone else owns.
template <class T>
Buffer<T> borrowed(const T* values, Index count) {
  return {std::shared_ptr<void>(std::shared_ptr<void>(), const_cast<T*>(values)), count};
}

Adjacency adjacency_of(Backend& backend, const MadeGraph& made) {
  return make_adjacency(
      backend,
      {made.nodes, borrowed(made.sources, made.edges), borrowed(made.targets, made.edges), {}});
}

/// Where the arc from u to v is, or would go.
GOKU_DEVICE inline Index place_of_arc(const Adjacency& adjacency, Index u, Index v) {
  return partition_point(adjacency.rows.begin(u), adjacency.rows.end(u),
                         [&](Index arc) { return adjacency.neighbour[arc] < v; });
}

/// Each column's arc, or kNoArc.
Buffer<Arc> find_arcs(Backend& backend, const Adjacency& adjacency, const LocalView& input) {
  // Among sorted columns the next column is usually the next arc, which spares the CPU a search.
  constexpr Index kRun = kOnGpu ? 1 : 16;
  const auto arcs = allocate<Arc>(backend, input.edges);
  for_each(backend, divide_up(input.edges, kRun), [=] GOKU_DEVICE(Index run) {
    Index next = 0;
    for (Index i = run * kRun; i < smaller(input.edges, (run + 1) * kRun); ++i) {
      const Index u = input.sources[i];
      const Index v = input.targets[i];
      const auto is_next = [&] {
        return next >= adjacency.rows.begin(u) && next < adjacency.rows.end(u) &&
               adjacency.neighbour[next] == v;
      };
      if (!is_next()) next = place_of_arc(adjacency, u, v);
      arcs[i] = is_next() ? Arc(next++) : kNoArc;
    }
  });
  return arcs;
}

/// One end of each column, numbered as in a batch whose graphs have gained nodes.
Buffer<Id> renumbered(Backend& backend, IndexPointer ends, Index count, const MadeGraph& made) {
  return tabulate<Id>(backend, count, [=] GOKU_DEVICE(Index i) {
    const Index graph = partition_point(
        0, made.graphs, [&](Index k) { return made.offsets_before[k + 1] <= ends[i]; });
    return ends[i] - made.offsets_before[graph] + made.offsets_after[graph];
  });
}

/// How the input's columns and the result's arcs correspond under a rule.
struct ColumnMatch {
  LocalView input;
  MadeGraph made;
  ArcRule rule;
  Adjacency adjacency;
  /// Each column's arc, or kNoArc.
  Buffer<Arc> arc_of;
  /// Each arc's first column, or kNoColumn. A new edge's arcs have none.
  Buffer<Column> first;
  /// The ordered bits of each edge's weight in the input. It is empty where those weights are all
  /// 1, or the rule does not need them.
  Buffer<Key> before;

  [[nodiscard]] GOKU_HOST_DEVICE bool keeps_columns() const {
    return rule != ArcRule::both_directions;
  }
  [[nodiscard]] GOKU_DEVICE double listed_weight(Index i) const {
    return input.weights ? input.weights[i] : 1.0;
  }
  [[nodiscard]] GOKU_DEVICE bool is_old(Index arc) const {
    return made.origins[adjacency.edge[arc]] != kNone;
  }
  /// Whether column i belongs to an edge of the input that the result still has.
  [[nodiscard]] GOKU_DEVICE bool is_kept(Index i) const {
    return arc_of[i] != kNoArc && first[arc_of[i]] != kNoColumn;
  }

  /// Whether column i stays, though no arc of the adjacency list stands for it.
  [[nodiscard]] GOKU_DEVICE bool is_extra(Index i) const {
    if (!keeps_columns()) return arc_of[i] == kNoArc && input.sources[i] == input.targets[i];
    if (is_kept(i)) return first[arc_of[i]] + kColumnShift != i;
    return input.sources[i] == input.targets[i] ||
           (rule == ArcRule::own_columns && listed_weight(i) < kMinWeight);
  }

  /// The weight of column i in the result.
  [[nodiscard]] GOKU_DEVICE double weight_of(Index i) const {
    const double listed = listed_weight(i);
    if (!is_kept(i) || listed < kMinWeight) return listed;
    const Id e = adjacency.edge[arc_of[i]];
    const double merged = before.empty() ? 1 : from_ordered_bits(before[e]);
    return made.weights[e] == merged ? listed : made.weights[e] * (listed / merged);
  }
};

/// The ordered bits of the weight that each edge of `made` has in the input. The input is read
/// again, so that a sum or a mean has the very bits that the call saw.
Buffer<Key> merged_weights(Backend& backend, LocalView input, const MadeGraph& made) {
  input.nodes = made.nodes;
  input.protected_edges = nullptr;
  const Edges edges = read_input(backend, input).edges;
  return tabulate<Key>(backend, made.edges, [=] GOKU_DEVICE(Index e) {
    if (made.origins[e] == kNone) return Key{0};
    return ordered_bits(edges.w[edges.place_of(made.sources[e], made.targets[e])]);
  });
}

ColumnMatch match_columns(Backend& backend, const LocalView& input, const MadeGraph& made,
                          ArcRule rule) {
  const Adjacency adjacency = adjacency_of(backend, made);
  const bool scales = rule != ArcRule::both_directions;
  const bool merges = scales && !RepeatRule(input).takes_largest();
  const bool needs_heaviest = scales && !merges && input.weights;
  const ColumnMatch match{input,
                          made,
                          rule,
                          adjacency,
                          find_arcs(backend, adjacency, input),
                          filled<Column>(backend, 2 * made.edges, kNoColumn),
                          merges ? merged_weights(backend, input, made)
                                 : filled<Key>(backend, needs_heaviest ? made.edges : 0, 0)};
  for_each(backend, input.edges, [=] GOKU_DEVICE(Index i) {
    const Arc arc = match.arc_of[i];
    if (arc == kNoArc) return;
    const double weight = match.listed_weight(i);
    // A column that takes part proves that the input has its edge. A column of weight 0 does not.
    if (weight < kMinWeight && !(match.keeps_columns() && match.is_old(arc))) return;
    atomic_min(match.first[arc], Column(i - kColumnShift));
    if (needs_heaviest && weight > 0)
      atomic_max(match.before[match.adjacency.edge[arc]], ordered_bits(weight));
  });
  return match;
}

/// The extra columns, sorted by source and then by target.
Buffer<Index> sorted_extras(Backend& backend, const ColumnMatch& match) {
  const LocalView input = match.input;
  auto extras = select_positions(backend, input.edges,
                                 [=] GOKU_DEVICE(Index i) { return match.is_extra(i); });
  if (extras.size() < 2) return extras;
  check_range<Index>("the self-loops and repeats among the columns", extras.size(), 0, kMaxCount);
  const int bits = bits_below(match.made.nodes);
  auto keys = tabulate<Key>(backend, extras.size(), [=] GOKU_DEVICE(Index j) {
    return Key(input.sources[extras[j]]) << bits | Key(input.targets[extras[j]]);
  });
  return gather(backend, extras, sort_positions(backend, keys, 2 * bits));
}

/// Entry k + 1 is the number of the extra columns that go before arc k, from their sorted slots.
Buffer<Index> count_extras(Backend& backend, const Buffer<Arc>& slots, Index arcs) {
  const auto counts = filled<Index>(backend, arcs + 1, 0);
  for_each(backend, slots.size(), [=] GOKU_DEVICE(Index j) {
    // The last column of each slot writes how many columns the slot has.
    if (j + 1 < slots.size() && slots[j + 1] == slots[j]) return;
    counts[slots[j]] = j + 1 - partition_point(0, j, [&](Index k) { return slots[k] < slots[j]; });
  });
  backend.exclusive_scan(counts);
  return counts;
}

/// For each arc and for the end, how many earlier arcs the result lists. An old edge's arc is left
/// out where the input lacks that direction.
Buffer<Index> count_listed_arcs(Backend& backend, const ColumnMatch& match) {
  return partial_sums(backend, match.first.size(), [=] GOKU_DEVICE(Index arc) {
    return match.first[arc] != kNoColumn || !match.is_old(arc);
  });
}

}  // namespace

BasicArcs<Buffer> list_arcs(Backend& backend, LocalView input, const MadeGraph& made,
                            ArcRule rule) {
  check_range<Index>("the number of columns", input.edges, 0, kNoColumn + kColumnShift);
  Buffer<Id> sources;
  Buffer<Id> targets;
  if (made.graphs > 0) {
    sources = renumbered(backend, input.sources, input.edges, made);
    targets = renumbered(backend, input.targets, input.edges, made);
    input.sources = sources.data();
    input.targets = targets.data();
  }
  const ColumnMatch match = match_columns(backend, input, made, rule);
  const Index arcs = 2 * made.edges;
  const auto extras = sorted_extras(backend, match);
  // The arc that each extra column goes before. A repeat follows the arc of its first column.
  const auto slots = tabulate<Arc>(backend, extras.size(), [=] GOKU_DEVICE(Index j) {
    const Index i = extras[j];
    return place_of_arc(match.adjacency, input.sources[i], input.targets[i]) +
           Index(match.is_kept(i));
  });
  const auto extras_before = extras.empty() ? Buffer<Index>() : count_extras(backend, slots, arcs);
  const auto listed = match.keeps_columns() ? count_listed_arcs(backend, match) : Buffer<Index>();
  const Index count = extras.size() + (listed.empty() ? arcs : fetch(backend, listed, arcs));

  const Index typed = made.is_typed ? count : 0;
  const BasicArcs<Buffer> out{
      allocate_result<Index>(backend, 2 * count), allocate_result<double>(backend, count),
      allocate_result<Index>(backend, count), allocate_result<Index>(backend, typed),
      allocate_result<Index>(backend, typed)};
  for_each(backend, arcs, [=] GOKU_DEVICE(Index arc) {
    if (!listed.empty() && listed[arc] == listed[arc + 1]) return;
    const Index to =
        (listed.empty() ? arc : listed[arc]) + (extras.empty() ? 0 : extras_before[arc + 1]);
    const Id e = match.adjacency.edge[arc];
    const Id target = match.adjacency.neighbour[arc];
    out.edge_index[count + to] = target;
    // The caller's columns are usually in the same order as the arcs, and the edges are not. So
    // reading the column is cheaper than reading the edge.
    if (match.first[arc] != kNoColumn) {
      const Index i = match.first[arc] + kColumnShift;
      out.edge_index[to] = input.sources[i];
      out.weights[to] = match.keeps_columns() ? match.weight_of(i) : made.weights[e];
      out.origins[to] = i;
      if (made.is_typed) out.types[to] = out.steps[to] = 0;
      return;
    }
    out.edge_index[to] = made.sources[e] == target ? made.targets[e] : made.sources[e];
    out.weights[to] = made.weights[e];
    out.origins[to] = made.origins[e];
    if (!made.is_typed) return;
    out.types[to] = made.types[e];
    out.steps[to] = made.steps[e];
  });
  for_each(backend, extras.size(), [=] GOKU_DEVICE(Index j) {
    const Index i = extras[j];
    const Index to = j + (listed.empty() ? Index(slots[j]) : listed[slots[j]]);
    out.edge_index[to] = input.sources[i];
    out.edge_index[count + to] = input.targets[i];
    out.weights[to] = match.weight_of(i);
    out.origins[to] = i;
    if (made.is_typed) out.types[to] = out.steps[to] = 0;
  });
  return out;
}

Buffer<double> values_by_column(Backend& backend, const LocalView& input, const MadeGraph& made,
                                const double* values) {
  constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();
  const Adjacency adjacency = adjacency_of(backend, made);
  const auto arc_of = find_arcs(backend, adjacency, input);
  const auto out = allocate_result<double>(backend, input.edges);
  for_each(backend, input.edges, [=] GOKU_DEVICE(Index i) {
    if (arc_of[i] != kNoArc) {
      out[i] = values[adjacency.edge[arc_of[i]]];
    } else {
      out[i] = input.sources[i] == input.targets[i] ? 0 : kNoValue;
    }
  });
  return out;
}

}  // namespace goku::GOKU_BACKEND
