#include "linalg/distributed.hpp"

namespace goku::GOKU_BACKEND {

void expect_same_work(Backend& backend, const Edges& edges, Random random) {
  if (backend.ranks->size == 1) return;
  // Each term is below 2²¹, so the sum is exact.
  const double hash = sum(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const Key weight = ordered_bits(edges.w[e]);
    const auto ends = scramble(scramble(std::uint32_t(edges.u[e])) + std::uint32_t(edges.v[e]));
    return scramble(ends + std::uint32_t(weight) + std::uint32_t(weight >> 32)) >> 11;
  });
  backend.ranks->meet(random.bits(Key(hash), edges.nodes).low);
}

Buffer<Sums> sum_over_ranks(Backend& backend, const Buffer<Sums>& own) {
  if (backend.ranks->size == 1) return own;
  const auto total = copy(backend, own);
  static_assert(sizeof(Sums) == 2 * sizeof(double));
  auto* values = reinterpret_cast<double*>(total.data());
  const Index count = 2 * total.size();
#ifdef GOKU_BACKEND_CPU
  backend.ranks->sum({values, values + count});
#else
  // A fault in earlier work must be reported before the other ranks start to wait on their GPUs.
  backend.synchronize();
  if (!backend.ranks->sum_on_gpus(values, count, backend.stream())) {
    std::vector<double> staged(count);
    backend.copy_to_host(staged.data(), values, count * sizeof(double));
    backend.ranks->sum(staged);
    backend.copy_from_host(values, staged.data(), count * sizeof(double));
  }
#endif
  return total;
}

}  // namespace goku::GOKU_BACKEND
