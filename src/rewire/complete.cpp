#include "rewire/method.hpp"

namespace goku::GOKU_BACKEND {

template <>
Edit apply(Backend& backend, const InputGraph& input, const FeatureTable&,
           const CompleteOptions& options) {
  const Edges& edges = input.edges;
  const Index n = edges.nodes;
  const Index count = n * (n - 1) / 2;
  check_output_size("the complete graph would have", double(count), options.max_edges);
  const Edges out = allocate_edges(backend, n, count);
  for_each(backend, count, [=] GOKU_DEVICE(Index e) {
    const auto before = [&](Index u) { return u * (2 * n - u - 1) / 2; };
    const Index u = partition_point(0, n, [&](Index row) { return before(row + 1) <= e; });
    out.u[e] = Id(u);
    out.v[e] = Id(u + 1 + e - before(u));
    out.w[e] = 1;
  });
  return {out};
}

}  // namespace goku::GOKU_BACKEND
