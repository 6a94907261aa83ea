#include "partition/sample.hpp"

#include <array>
#include <optional>

#include "partition/sets.hpp"
#include "sparsify/sample.hpp"

namespace goku::cpu::partition {
namespace {

InclusionScale find_scale(const Peers& peers, const Buffer<double>& scores, Index count) {
  InclusionScale scale;
  while (!scale.settled) {
    const Sums own =
        sums(peers.backend, scores.size(), [&](Index e) { return scale.terms(scores[e]); });
    std::array all{own.first, own.second};
    peers.link.sum(all);
    scale.improve(count, {all[0], all[1]});
  }
  return scale;
}

/// Keeps all but the `drop` edges of the largest keys outside the spanning forest that prefers
/// small keys. Edges below `cut` matter only by which nodes they join. Returns nothing if too few
/// of the others lie outside the forest.
std::optional<Buffer<Id>> keep_by_keys(const Part& part, const Buffer<Key>& keys, Key cut,
                                       Index drop) {
  Backend& backend = part.backend();
  const auto kept =
      tabulate<std::uint8_t>(backend, keys.size(), [&](Index e) { return keys[e] < cut; });
  const auto tail = select(backend, keys.size(), [&](Index e) { return kept[e] == 0; });
  const auto ends = [&](const Buffer<Id>& all) {
    return gather(backend, part.halo->nodes, gather(backend, all, tail));
  };
  const auto in_forest =
      NodeSets(part, kept)
          .join(ends(part.edges.u), ends(part.edges.v), gather(backend, keys, tail));
  auto spare = gather(backend, tail,
                      select(backend, tail.size(), [&](Index k) { return in_forest[k] == 0; }));
  const Index spare_in_all = part.peers->count(spare.size());
  if (spare_in_all < drop) return std::nullopt;

  auto spare_keys = gather(backend, keys, spare);
  backend.sort(spare_keys, spare, 63);
  fill(backend, kept, std::uint8_t{1});
  for (Index k = part.peers->count_among_smallest(span_of(spare_keys), spare_in_all - drop);
       k < spare.size(); ++k) {
    kept[spare[k]] = 0;
  }
  return backend.select(kept);
}

}  // namespace

Derived sample_edges(const Part& part, const Buffer<double>& scores, Index count, Random random) {
  Backend& backend = part.backend();
  const InclusionScale scale = find_scale(*part.peers, scores, count);
  const auto keys = tabulate<Key>(backend, scores.size(), [&](Index e) {
    return pareto_key(random.bits(part.item(e)).low, scores[e], scale.probability(scores[e]));
  });
  const Index drop = part.peers->count(scores.size()) - count;
  auto found = keep_by_keys(part, keys, ordered_bits(kLikelyKeptKey), drop);
  if (!found) found = keep_by_keys(part, keys, 0, drop);
  const auto kept = found.value();
  Edges out = subgraph(backend, part.edges, kept);
  out.w = tabulate<double>(backend, kept.size(), [&](Index i) {
    return part.edges.w[kept[i]] / scale.probability(scores[kept[i]]);
  });
  return {out, kept};
}

}  // namespace goku::cpu::partition
