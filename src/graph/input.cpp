#include "graph/input.hpp"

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

}  // namespace

InputGraph read_input(Backend& backend, LocalView view, bool can_be_lean) {
  backend.progress.enter("graph");
  const auto sources = view.offsets ? expand_rows(backend, view) : Buffer<Id>();
  if (view.offsets) view.sources = sources.data();
  const Later<Key> first_bad(backend, first_position(backend, view.edges, [=] GOKU_DEVICE(Index i) {
                               return !listed_edge(view, i).is_valid(view.nodes);
                             }));
  auto entries = select(backend, view.edges,
                        [=] GOKU_DEVICE(Index i) { return listed_edge(view, i).takes_part(); });
  const auto bad = Index(first_bad.get()[0]);
  if (bad < view.edges) {
    refuse_edge(bad,
                evaluate<ListedEdge>(backend, bad,
                                     [=] GOKU_DEVICE(Index i) { return listed_edge(view, i); }),
                view.nodes);
  }

  const PairCode code(view.nodes);
  auto pairs = tabulate<Key>(backend, entries.size(), [=] GOKU_DEVICE(Index i) {
    return code.pack(view.sources[entries[i]], view.targets[entries[i]]);
  });
  const Index unsorted = find_first(
      backend, pairs.size(), [=] GOKU_DEVICE(Index i) { return i > 0 && pairs[i] < pairs[i - 1]; });
  if (unsorted < pairs.size()) backend.sort(pairs, entries, code.bits());

  const auto starts = run_starts(backend, pairs);
  backend.memory.plan(view.nodes, starts.size(), 0, can_be_lean);
  const Edges edges = allocate_edges(backend, view.nodes, starts.size());
  const auto origin = allocate<Id>(backend, edges.count());
  const auto merge = [=] GOKU_DEVICE(Index e) -> bool {
    const Index begin = starts[e];
    const Index end = e + 1 < edges.count() ? starts[e + 1] : pairs.size();
    double least = view.weights ? view.weights[entries[begin]] : 1.0;
    double most = least;
    for (Index i = begin + 1; view.weights && i < end; ++i) {
      least = smaller(least, view.weights[entries[i]]);
      most = larger(most, view.weights[entries[i]]);
    }
    edges.u[e] = code.low(pairs[begin]);
    edges.v[e] = code.high(pairs[begin]);
    edges.w[e] = most;
    origin[e] = entries[begin];
    return least < most;
  };
  double conflicts = 0;
  if (view.weights && starts.size() < pairs.size()) {
    conflicts = sum(backend, edges.count(), merge);
  } else {
    for_each(backend, edges.count(), merge);
  }
  const Sums dropped =
      entries.size() == view.edges ? Sums{} : sums(backend, view.edges, [=] GOKU_DEVICE(Index i) {
        const ListedEdge edge = listed_edge(view, i);
        if (edge.u == edge.v || edge.takes_part()) return Sums{};
        return Sums{double(edge.w == 0), double(edge.w != 0)};
      });
  const Oddities oddities{Index(conflicts), Index(dropped.first), Index(dropped.second)};
  if (oddities.faint > 0) {
    check_faint_weights(oddities.faint, edges.count() > 0 ? weight_range(backend, edges).most : 0);
  }
  const std::uint8_t* marks = view.protected_edges;
  if (marks == nullptr) return {edges, origin, oddities};
  return {edges, origin, oddities,
          tabulate<std::uint8_t>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
            const Index end = e + 1 < edges.count() ? starts[e + 1] : pairs.size();
            bool marked = false;
            for (Index i = starts[e]; i < end; ++i) marked = marked || marks[entries[i]] != 0;
            return marked;
          })};
}

Buffer<Index> find_origins(Backend& backend, const InputGraph& input, const Derived& derived) {
  const auto origin = input.origin;
  const auto source = derived.source;
  return tabulate<Index>(backend, source.size(), [=] GOKU_DEVICE(Index e) {
    return source[e] == kNone ? kNone : origin[source[e]];
  });
}

}  // namespace goku::GOKU_BACKEND
