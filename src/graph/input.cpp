#include "graph/input.hpp"

#include <optional>

#include "core/repeats.hpp"
#include "graph/long_input.hpp"

namespace goku::GOKU_BACKEND {

namespace {

/// The row of each entry of compressed rows.
Buffer<Id> expand_rows(Backend& backend, const LocalView& view) {
  const Index bad = find_first(backend, view.nodes + 1, [=] GOKU_DEVICE(Index i) {
    return !is_valid_offset(view.offsets, i, view.nodes, view.edges);
  });
  if (bad <= view.nodes) {
    refuse_row_offset(
        bad, evaluate<Index>(backend, bad, [=] GOKU_DEVICE(Index i) { return view.offsets[i]; }),
        view.edges);
  }
  return tabulate<Id>(backend, view.edges,
                      [=] GOKU_DEVICE(Index i) { return listed_edge(view, i).u; });
}

ListedEdge fetch_entry(Backend& backend, const LocalView& view, Index position) {
  return evaluate<ListedEdge>(backend, position,
                              [=] GOKU_DEVICE(Index i) { return listed_edge(view, i); });
}

/// An entry's direction is upward if its source is the smaller node, and 0 if it takes no part.
constexpr std::uint8_t kUpward = 1;
constexpr std::uint8_t kDownward = 2;

/// The entries of edge e. Null weights are all 1.
GOKU_DEVICE EdgeEntries entries_of(const Listings& listings, RealPointer weights, Index e) {
  EdgeEntries out;
  for (Index k = listings.starts[e], last = listings.end(e); k < last; ++k) {
    const Id i = listings.entries[k];
    out.add(weights ? weights[i] : 1.0, listings.directions[i] == kUpward);
  }
  return out;
}

/// Groups the entries by edge with a sort, so they may be in any order. Consumes `entries`.
Listings list_by_sorting(Backend& backend, const LocalView& view, Buffer<Id> entries) {
  const PairCode code(view.nodes);
  auto pairs = tabulate<Key>(backend, entries.size(), [=] GOKU_DEVICE(Index i) {
    return code.pack(view.sources[entries[i]], view.targets[entries[i]]);
  });
  const Index unsorted = find_first(
      backend, pairs.size(), [=] GOKU_DEVICE(Index i) { return i > 0 && pairs[i] < pairs[i - 1]; });
  if (unsorted < pairs.size()) backend.sort(pairs, entries, code.bits());
  const auto starts = run_starts(backend, pairs);
  const Listings out{view.nodes, allocate<Id>(backend, starts.size()),
                     allocate<Id>(backend, starts.size()), entries, starts};
  for_each(backend, starts.size(), [=] GOKU_DEVICE(Index e) {
    out.u[e] = code.low(pairs[starts[e]]);
    out.v[e] = code.high(pairs[starts[e]]);
  });
  return out;
}

/// For the usual `edge_index`, which lists each edge once in each direction, sorted by source and
/// then by target. Its upward entries are the sorted edges, and its downward entries are the same
/// edges grouped by their larger node, so no sort is needed. Any other input gives nothing.
std::optional<Listings> list_by_mirroring(Backend& backend, const LocalView& view,
                                          const Buffer<std::uint8_t>& directions, Index entries) {
  const auto up =
      select(backend, view.edges, [=] GOKU_DEVICE(Index i) { return directions[i] == kUpward; });
  const Index m = up.size();
  if (2 * m != entries) return std::nullopt;
  const auto u = tabulate<Id>(backend, m, [=] GOKU_DEVICE(Index e) { return view.sources[up[e]]; });
  const auto v = tabulate<Id>(backend, m, [=] GOKU_DEVICE(Index e) { return view.targets[up[e]]; });
  const PairCode code(view.nodes);
  const Index unsorted = find_first(backend, m, [=] GOKU_DEVICE(Index e) {
    return e > 0 && code.pack(u[e], v[e]) <= code.pack(u[e - 1], v[e - 1]);
  });
  if (unsorted < m) return std::nullopt;

  const auto down =
      select(backend, view.edges, [=] GOKU_DEVICE(Index i) { return directions[i] == kDownward; });
  const auto mirrored = group_by(backend, v, view.nodes).members;
  const auto both = allocate<Id>(backend, 2 * m);
  const Index mismatch = find_first(backend, m, [=] GOKU_DEVICE(Index k) {
    const Index e = mirrored[k];
    both[2 * e] = smaller(up[e], down[k]);
    both[2 * e + 1] = larger(up[e], down[k]);
    return view.sources[down[k]] != v[e] || view.targets[down[k]] != u[e];
  });
  if (mismatch < m) return std::nullopt;
  return Listings{view.nodes, u, v, both,
                  tabulate<Id>(backend, m, [] GOKU_DEVICE(Index e) { return 2 * e; })};
}

/// Throws InputError for the first bad entry.
Listings list_edges(Backend& backend, const LocalView& view) {
  const auto directions = allocate<std::uint8_t>(backend, view.edges);
  const Later<Key> first_bad(
      backend, first_position(backend, view.edges, [=] GOKU_DEVICE(Index i) {
        const ListedEdge edge = listed_edge(view, i);
        directions[i] = std::uint8_t(edge.takes_part() ? kUpward + int(edge.u > edge.v) : 0);
        return !edge.is_valid(view.nodes);
      }));
  const auto entries = backend.select(directions);
  const auto bad = Index(first_bad.get()[0]);
  if (bad < view.edges) refuse_entry(backend, view, bad);
  // A GPU sorts in less time than the shortcut's further launches and reads would take.
  const auto mirrored =
      kOnGpu ? std::nullopt : list_by_mirroring(backend, view, directions, entries.size());
  Listings out = mirrored ? *mirrored : list_by_sorting(backend, view, entries);
  out.directions = directions;
  return out;
}

/// Throws InputError for the first edge whose entries the rule refuses.
void refuse_repeats(Backend& backend, const Listings& listings, RealPointer weights,
                    RepeatRule by) {
  const Index bad = find_first(backend, listings.u.size(), [=] GOKU_DEVICE(Index e) {
    return entries_of(listings, weights, e).are_refused(by);
  });
  const auto entries = evaluate<EdgeEntries>(
      backend, bad, [=] GOKU_DEVICE(Index e) { return entries_of(listings, weights, e); });
  entries.refuse(by,
                 edge_between(fetch(backend, listings.u, bad), fetch(backend, listings.v, bad)));
}

/// Gives each edge the weight that its entries settle on, and fills in `origin` unless that is
/// empty. entry(i) is the ListedEdge at position i, of which only `takes_part()` and `w` matter.
template <class Entry>
InputGraph merge_entries(Backend& backend, const Listings& listings, RealPointer weights,
                         RepeatRule by, const Buffer<Id>& origin, const Entry& entry) {
  const Edges edges{listings.nodes, listings.u, listings.v,
                    allocate<double>(backend, listings.u.size())};
  const bool has_repeats = edges.count() < listings.entries.size();
  // Merges the entries of edge e. The sums count the edges that deserve a warning, and the edges
  // that are refused.
  const auto merge = [=] GOKU_DEVICE(Index e) -> Sums {
    if (!origin.empty()) origin[e] = listings.entries[listings.starts[e]];
    if (!has_repeats || (!by.has_weights && by.takes_largest())) {
      edges.w[e] = weights ? weights[listings.entries[e]] : 1.0;
      return Sums{};
    }
    const EdgeEntries own = entries_of(listings, weights, e);
    edges.w[e] = own.weight(by.rule);
    return Sums{double(!by.is_given && own.differ()), double(own.are_refused(by))};
  };
  Sums odd{};
  if (weights && has_repeats) {
    odd = sums(backend, edges.count(), merge);
  } else {
    for_each(backend, edges.count(), merge);
  }
  if (odd.second > 0) refuse_repeats(backend, listings, weights, by);
  const Index listed = listings.directions.size();
  return {edges, origin,
          count_oddities(backend, edges, Index(odd.first),
                         listings.entries.size() == listed ? 0 : listed, entry)};
}

}  // namespace

void refuse_entry(Backend& backend, const LocalView& view, Index position) {
  refuse_edge(position, fetch_entry(backend, view, position), view.nodes);
}

InputGraph read_input(Backend& backend, LocalView view, bool can_be_lean, InputLayout* layout) {
  if (view.edges <= (layout != nullptr ? kMaxCount : kMostEntriesAtOnce))
    return read_at_once(backend, view, can_be_lean, layout);
  backend.progress.enter("graph");
  const auto sources = view.offsets ? expand_rows(backend, view) : Buffer<Id>();
  if (view.offsets) view.sources = sources.data();
  return read_in_chunks(backend, view, can_be_lean);
}

InputGraph read_at_once(Backend& backend, LocalView view, bool can_be_lean, InputLayout* layout) {
  backend.progress.enter("graph");
  const auto sources = view.offsets ? expand_rows(backend, view) : Buffer<Id>();
  if (view.offsets) view.sources = sources.data();
  const Listings listings = list_edges(backend, view);
  const auto entries = listings.entries;
  const auto starts = listings.starts;
  backend.memory.plan(view.nodes, starts.size(), 0, can_be_lean);
  InputGraph out = merge_entries(backend, listings, view.weights, RepeatRule(view),
                                 allocate<Id>(backend, starts.size()),
                                 [=] GOKU_DEVICE(Index i) { return listed_edge(view, i); });
  if (layout != nullptr) {
    *layout = {listings,
               tabulate<std::uint8_t>(
                   backend, entries.size() < view.edges ? view.edges : 0,
                   [=] GOKU_DEVICE(Index i) { return view.sources[i] == view.targets[i]; }),
               view.duplicates};
  }
  const std::uint8_t* marks = view.protected_edges;
  if (marks == nullptr) return out;
  out.is_protected = tabulate<std::uint8_t>(backend, starts.size(), [=] GOKU_DEVICE(Index e) {
    const Index end = listings.end(e);
    bool marked = false;
    for (Index i = starts[e]; i < end; ++i) marked = marked || marks[entries[i]] != 0;
    return marked;
  });
  return out;
}

InputGraph read_weights(Backend& backend, const InputLayout& layout, RealPointer weights) {
  backend.progress.enter("graph");
  const auto directions = layout.listings.directions;
  const auto is_loop = layout.is_loop;
  // An entry's ends are not kept, so nodes 0 and 1 stand in for them.
  const auto entry = [=] GOKU_DEVICE(Index i) -> ListedEdge {
    return {0, !is_loop.empty() && is_loop[i] != 0 ? 0 : 1, weights[i]};
  };
  const Index bad = find_first(backend, directions.size(), [=] GOKU_DEVICE(Index i) {
    const ListedEdge now = entry(i);
    return !may_become({now.u, now.v, double(directions[i] != 0)}, now.w);
  });
  if (bad < directions.size()) refuse_new_weight(bad, evaluate<ListedEdge>(backend, bad, entry).w);
  backend.memory.plan(layout.listings.nodes, layout.listings.u.size());
  const RepeatRule by(LocalView{.weights = weights, .duplicates = layout.duplicates});
  return merge_entries(backend, layout.listings, weights, by, {}, entry);
}

Buffer<Index> find_origins(Backend& backend, const InputGraph& input, const Derived& derived) {
  const auto origin = input.origin;
  const auto wide_origin = input.wide_origin;
  const auto source = derived.source;
  return tabulate<Index>(backend, source.size(), [=] GOKU_DEVICE(Index e) {
    return source[e] == kNone ? kNone : widen_origin(origin[source[e]], wide_origin);
  });
}

}  // namespace goku::GOKU_BACKEND
