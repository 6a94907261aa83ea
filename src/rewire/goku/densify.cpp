#include "rewire/goku/densify.hpp"

#include <cmath>

#include "core/random.hpp"
#include "rewire/goku/formulas.hpp"
#include "rewire/goku/picker.hpp"
#include "rewire/goku/spread.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Each node's weight as the end of a candidate edge, in the order of Components::members. The
/// weight is 0 in a complete component, and for a node that may gain no more edges.
Buffer<double> propensities(Backend& backend, const Original& original, const Buffer<double>& f,
                            const Room& room, int round) {
  const Components components = original.components;
  const auto neighbours = original.neighbours;
  const Index n = f.size();
  const auto sizes =
      sums_on_device(backend, n, [=] GOKU_DEVICE(Index u) { return Sums{std::abs(f[u])}; });
  const auto missing = sum_by_component<1>(backend, components, [=] GOKU_DEVICE(Id u, int) {
    return components.size(components.of[u]) - 1 - neighbours[u];
  });
  return tabulate<double>(backend, n, [=] GOKU_DEVICE(Index i) {
    const Id u = components.members[i];
    if (missing(components.of[u], 0) == 0 || room.of(u) == 0) return 0.0;
    return propensity_of(f[u], sizes[0].first / double(n), neighbours[u], round);
  });
}

/// Draws `count` random pairs, and returns them packed and sorted, without loops, repeats, and
/// pairs that are original or `added` edges.
Buffer<Key> draw_candidates(Backend& backend, const Original& original, const Buffer<double>& f,
                            const Room& room, const Edges& added, Index count, Random random,
                            int round) {
  const Components components = original.components;
  const Edges edges = original.edges;
  const Index n = edges.nodes;
  const Picker pick = make_picker(backend, propensities(backend, original, f, room, round));
  if (pick.total == 0) return {};
  const PairCode code(n);
  const auto uniform = allocate<double>(backend, count);
  const auto targets = tabulate<Index>(backend, count, [=] GOKU_DEVICE(Index i) {
    const Bits bits = random.bits(Key(i), round);
    uniform[i] = unit_interval(bits.high);
    return pick.target(0, n, unit_interval(bits.low));
  });
  const auto first = pick_nodes(backend, pick, components.members, targets);
  for_each(backend, count, [=] GOKU_DEVICE(Index i) {
    const Id c = components.of[first[i]];
    targets[i] = pick.target(components.rows.begin(c), components.rows.end(c), uniform[i]);
  });
  const auto second = pick_nodes(backend, pick, components.members, targets);
  auto pairs = tabulate<Key>(backend, count,
                             [=] GOKU_DEVICE(Index i) { return code.pack(first[i], second[i]); });
  sort_positions(backend, pairs, code.bits());
  const auto first_edge = run_offsets(backend, edges.u, n);
  return gather(backend, pairs, select(backend, count, [=] GOKU_DEVICE(Index i) {
                  const Id u = code.low(pairs[i]);
                  const Id v = code.high(pairs[i]);
                  if (u == v || (i > 0 && pairs[i] == pairs[i - 1])) return false;
                  const Index e = partition_point(first_edge[u], first_edge[u + 1],
                                                  [&](Index k) { return edges.v[k] < v; });
                  return !edges.is(e, u, v) && !added.has(u, v);
                }));
}

/// The paper's candidates: every non-edge among `size` nodes, half of them those of largest |f| and
/// the rest those of smallest degree. Packed and sorted.
Buffer<Key> list_candidates(Backend& backend, const Original& original, const Buffer<double>& f,
                            Index size) {
  const Edges edges = original.edges;
  const auto neighbours = original.neighbours;
  const auto keys = tabulate<Key>(
      backend, f.size(), [=] GOKU_DEVICE(Index u) { return ~ordered_bits(std::abs(f[u])); });
  const auto extreme = places_in(backend, smallest(backend, keys, (size + 1) / 2), f.size());
  for_each(backend, f.size(), [=] GOKU_DEVICE(Index u) {
    keys[u] = extreme[u] != kNone ? 0 : Key(neighbours[u]) + 1;
  });
  const auto nodes = smallest(backend, keys, size);
  const auto cells = select(backend, size * size, [=] GOKU_DEVICE(Index cell) {
    return cell / size < cell % size && !edges.has(nodes[cell / size], nodes[cell % size]);
  });
  const PairCode code(f.size());
  return tabulate<Key>(backend, cells.size(), [=] GOKU_DEVICE(Index i) {
    return code.pack(nodes[cells[i] / size], nodes[cells[i] % size]);
  });
}

/// The keys by which `pairs` are sampled. With a sketch, a pair's score is the fall in tr L⁺ that
/// its edge would bring, and otherwise it is the paper's score. `by_size` multiplies the score by
/// the size of the component, since in a larger component an edge brings more pairs closer.
Buffer<Key> sampling_keys(Backend& backend, const Original& original, const Buffer<double>& f,
                          const Buffer<Key>& pairs, Random random, bool by_size,
                          const GainSketch& sketch = {}) {
  const Components components = original.components;
  const PairCode code(f.size());
  const auto neighbours = original.neighbours;
  const auto degree = original.degree;
  return tabulate<Key>(backend, pairs.size(), [=] GOKU_DEVICE(Index i) {
    const Id u = code.low(pairs[i]);
    const Id v = code.high(pairs[i]);
    const double w = new_weight(degree, neighbours, u, v);
    const double g = sketch.table.empty()
                         ? candidate_score(f[u], f[v], neighbours[u], neighbours[v])
                         : sketch.gain(u, v, w);
    const double size = by_size ? double(components.size(components.of[u])) : 1;
    return candidate_key(random, u, v, size * g);
  });
}

}  // namespace

Edges new_edges(Backend& backend, const Original& original, const Buffer<Key>& pairs) {
  const PairCode code(original.edges.nodes);
  const auto neighbours = original.neighbours;
  const auto degree = original.degree;
  const Edges out = allocate_edges(backend, original.edges.nodes, pairs.size());
  for_each(backend, out.count(), [=] GOKU_DEVICE(Index k) {
    const Id u = out.u[k] = code.low(pairs[k]);
    const Id v = out.v[k] = code.high(pairs[k]);
    out.w[k] = new_weight(degree, neighbours, u, v);
  });
  return out;
}

Original describe(Backend& backend, const Edges& edges, const Adjacency& adjacency) {
  const Components components = find_components(backend, edges);
  const Rows rows = adjacency.rows;
  return {edges, components,
          tabulate<Id>(backend, edges.nodes, [=] GOKU_DEVICE(Index u) { return rows.length(u); }),
          weighted_degrees(backend, adjacency, edges.w),
          component_weights(backend, components, edges)};
}

Derived densify(Backend& backend, const Original& original, const Buffer<double>& f, Index alpha,
                Key seed, int draw, const GainSketch& sketch, Index candidates_per_edge) {
  const Index n = original.edges.nodes;
  Room room{original.neighbours, filled<Id>(backend, n, 0)};
  Edges added = allocate_edges(backend, n, 0);
  for (int round = 0; added.count() < alpha; ++round) {
    const Sums left = sums(backend, n, [=] GOKU_DEVICE(Index u) {
      return Sums{double(room.of(u)), double(room.of(u) == 0)};
    });
    const Index wanted = smaller(alpha - added.count(), Index(left.first) / 2);
    const auto pairs =
        draw_candidates(backend, original, f, room, added, candidates_per_edge * wanted,
                        {seed, Purpose::candidates, draw}, round);
    const auto keys =
        sampling_keys(backend, original, f, pairs, {seed, Purpose::densify, draw}, true, sketch);
    const auto chosen = gather(backend, pairs, choose_spread(backend, room, pairs, keys, wanted));
    if (!chosen.empty()) {
      const Edges more = new_edges(backend, original, chosen);
      added = added.count() == 0 ? more : add_edges(backend, added, more).edges;
    } else if (left.second == 0 || !room.cap.try_raise(alpha, original.edges.count())) {
      break;
    }
  }
  const Derived latent = add_edges(backend, original.edges, added);
  scale_components(backend, original.components, latent.edges, original.component_weight);
  return latent;
}

Derived densify_as_published(Backend& backend, const Original& original, const Buffer<double>& f,
                             Index alpha, Key seed) {
  const auto pairs =
      list_candidates(backend, original, f, published_candidate_nodes(alpha, f.size()));
  const auto keys = sampling_keys(backend, original, f, pairs, {seed, Purpose::densify}, false);
  const auto first = smallest(backend, keys, alpha);
  const auto chosen =
      gather(backend, first, select(backend, first.size(), [=] GOKU_DEVICE(Index k) {
               return keys[first[k]] != kNeverChosen;
             }));
  const Edges added = new_edges(backend, original, gather(backend, pairs, chosen));
  const Derived latent = add_edges(backend, original.edges, added);
  const auto weights = latent.edges.w;
  const double scale = total_weight(backend, original.edges) / total_weight(backend, latent.edges);
  for_each(backend, weights.size(), [=] GOKU_DEVICE(Index e) { weights[e] *= scale; });
  return latent;
}

}  // namespace goku::GOKU_BACKEND
