#include "rewire/edit.hpp"

#include "core/text.hpp"

namespace goku::GOKU_BACKEND {

Edit add_pairs(Backend& backend, const Edges& base, Buffer<Key> pairs, Buffer<Id> steps) {
  const PairCode code(base.nodes);
  backend.sort(pairs, steps, code.bits());
  const auto starts = run_starts(backend, pairs);
  const Edges extra = allocate_edges(backend, base.nodes, starts.size());
  for_each(backend, extra.count(), [=] GOKU_DEVICE(Index i) {
    extra.u[i] = code.low(pairs[starts[i]]);
    extra.v[i] = code.high(pairs[starts[i]]);
    extra.w[i] = 1;
  });
  const Derived all = add_edges(backend, base, extra);
  const auto source = all.source;
  const auto fresh_before =
      partial_sums(backend, source.size(), [=] GOKU_DEVICE(Index e) { return source[e] == kNone; });
  return {all.edges, tabulate<Id>(backend, source.size(), [=] GOKU_DEVICE(Index e) {
            return source[e] == kNone ? steps[starts[fresh_before[e]]] : 0;
          })};
}

Edit add_in_order(Backend& backend, const Edges& base, const std::vector<NodePair>& pairs) {
  const PairCode code(base.nodes);
  const Index count = std::ssize(pairs);
  const auto local = upload(backend, pairs.data(), count);
  return add_pairs(
      backend, base,
      tabulate<Key>(backend, count,
                    [=] GOKU_DEVICE(Index i) { return code.pack(local[i].u, local[i].v); }),
      tabulate<Id>(backend, count, [] GOKU_DEVICE(Index i) { return i + 1; }));
}

Buffer<Id> find_sources(Backend& backend, const Edges& before, const Edges& after) {
  const auto first = run_offsets(backend, before.u, after.nodes);
  return tabulate<Id>(backend, after.count(), [=] GOKU_DEVICE(Index e) {
    const Id u = after.u[e];
    const Index at =
        partition_point(first[u], first[u + 1], [&](Index k) { return before.v[k] < after.v[e]; });
    return before.is(at, u, after.v[e]) ? at : kNone;
  });
}

void warn_of_early_end(Edit& edit, Index count, Index asked) {
  if (count == 0 || count >= asked) return;
  edit.warnings.push_back(text("only ", count, " of the ", asked, " steps found an edge to add"));
}

}  // namespace goku::GOKU_BACKEND
