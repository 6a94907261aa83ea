#pragma once

// GOKU's steps on one small graph, except for the guide vector. They draw the same random numbers
// as the sparse code in rewire/goku.

#include <cmath>

#include "core/random.hpp"
#include "core/tuning.hpp"
#include "rewire/batch/workspace.hpp"
#include "rewire/goku/budget.hpp"
#include "rewire/goku/formulas.hpp"
#include "sparsify/sample.hpp"

namespace goku::GOKU_BACKEND::small_graph {

/// A pair of nodes is packed into one number, u·kRadix + v.
inline constexpr int kRadix = kGpuTuning.dense_batch_nodes;

/// Finds the input's degrees and components, and returns how many components there are.
GOKU_DEVICE inline int describe(const Team& team, const Workspace& s) {
  const int components = find_roots(team, s);
  team.each(s.n, [&](int u) {
    s.members[u] = u;
    s.degree[u] = s.component_weight[u] = 0;
    s.neighbours[u] = s.first[u] = 0;
  });
  team.once([&] {
    for (int e = 0; e < s.m; ++e) {
      const Link link = s.input[e];
      s.degree[link.u] += link.w;
      s.degree[link.v] += link.w;
      ++s.neighbours[link.u];
      ++s.neighbours[link.v];
    }
    for (int u = 0; u < s.n; ++u) s.component_weight[s.root[u]] += s.degree[u] / 2;
  });
  if (components == 1) return 1;
  team.each(s.n, [&](int u) { s.ranked[u] = {edge_item(s.size[u], s.root[u]), u}; });
  team.sort(s.ranked, s.n, s.n);
  team.once([&] {
    for (int i = 0; i < s.n; ++i) {
      const Id u = s.members[i] = s.ranked[i].item;
      s.first[u] = s.root[u] == u ? i : s.first[s.root[u]];
    }
  });
  return components;
}

/// `marks` flags the input's protected edges, or is null.
GOKU_DEVICE inline Protection count_protected(const Team& team, const Workspace& s,
                                              const std::uint8_t* marks) {
  if (marks == nullptr) return {};
  const double edges = team.sum(s.m, [&](int e) { return marks[e]; });
  return {Index(edges), Index(team.sum(1, [&](int) {
            for (int u = 0; u < s.n; ++u) s.parent[u] = u;
            int cycles = 0;
            for (int e = 0; e < s.m; ++e)
              cycles += int(marks[e] != 0 && !s.join(s.input[e].u, s.input[e].v));
            return cycles;
          }))};
}

/// Scales the first `count` links so that each component has the total weight it had in the input.
GOKU_DEVICE inline void scale_components(const Team& team, const Workspace& s, int count) {
  team.once([&] {
    for (int u = 0; u < s.n; ++u) s.x[u] = 0;
    for (int e = 0; e < count; ++e) s.x[s.root[s.links[e].u]] += s.links[e].w;
  });
  team.each(count, [&](int e) {
    const Id root = s.root[s.links[e].u];
    s.links[e].w *= s.component_weight[root] / s.x[root];
  });
}

/// How many more new edges a node may take.
GOKU_DEVICE inline Index room(const Workspace& s, GainCap cap, Id u) {
  return cap.of(s.neighbours[u]) - s.gain[u];
}

GOKU_DEVICE inline void sum_propensities(const Team& team, const Workspace& s, GainCap cap,
                                         int round) {
  const double mean = team.sum(s.n, [&](int u) { return std::abs(s.f[u]); }) / s.n;
  team.once([&] {
    for (int u = 0; u < s.n; ++u) s.x[u] = 0;
    for (int u = 0; u < s.n; ++u) s.x[s.root[u]] += s.size[u] - 1 - s.neighbours[u];
    s.sums[0] = 0;
    for (int i = 0; i < s.n; ++i) {
      const Id u = s.members[i];
      const bool full = s.x[s.root[u]] == 0 || room(s, cap, u) == 0;
      s.sums[i + 1] = s.sums[i] + (full ? 0 : propensity_of(s.f[u], mean, s.neighbours[u], round));
    }
  });
}

/// Draws `count` random pairs, and writes to `ranked` the distinct pairs that are neither loops nor
/// among the first `links` links. Returns how many pairs it wrote.
GOKU_DEVICE inline int draw_candidates(const Team& team, const Workspace& s, int links, int count,
                                       Random random, int round) {
  if (s.sums[s.n] == 0) return 0;
  const auto pick = [&](int begin, int end, Key bits) {
    const double target = s.sums[begin] + unit_interval(bits) * (s.sums[end] - s.sums[begin]);
    // A loop that counts vectorises, whereas a binary search would mispredict its branches.
    Index below = 0;
    for (int i = begin + 1; i < end; ++i) below += Index(s.sums[i] < target);
    return s.members[begin + below];
  };
  const auto take = [&](int u, int v) {
    std::uint32_t& word = s.taken[u * s.words + v / 32];
    const std::uint32_t before = word;
    word |= 1U << v % 32;
    return word != before;
  };
  team.each(s.n * s.words, [&](int i) { s.taken[i] = 0; });
  team.once([&] {
    for (int u = 0; u < s.n; ++u) take(u, u);
    for (int e = 0; e < links; ++e) take(s.links[e].u, s.links[e].v);
  });
  int found = 0;
  for (int done = 0; done < count; done += Workspace::kDrawnAtOnce) {
    const int now = smaller(count - done, +Workspace::kDrawnAtOnce);
    team.each(now, [&](int i) {
      const Bits bits = random.bits(Key(done) + Key(i), round);
      const Id u = pick(0, s.n, bits.low);
      const Id v = pick(s.first[u], s.first[u] + s.size[u], bits.high);
      s.drawn[i] = smaller(u, v) * kRadix + larger(u, v);
    });
    found = int(team.sum(1, [&](int) {
      int end = found;
      for (int i = 0; i < now; ++i) {
        if (take(s.drawn[i] / kRadix, s.drawn[i] % kRadix)) s.ranked[end++].item = s.drawn[i];
      }
      return end;
    }));
  }
  return found;
}

/// Takes candidates in the order of their keys, as the sparse choose_spread does, and moves them to
/// the front of `ranked`, sorted by (u, v). Returns how many it took.
GOKU_DEVICE inline int choose_spread(const Team& team, const Workspace& s, int candidates,
                                     int wanted, GainCap cap, Random random) {
  const auto possible = int(team.sum(candidates, [&](int i) {
    const Id u = s.ranked[i].item / kRadix;
    const Id v = s.ranked[i].item % kRadix;
    const double g = candidate_score(s.f[u], s.f[v], s.neighbours[u], s.neighbours[v]);
    s.ranked[i].key = candidate_key(random, u, v, s.size[u] * g);
    return g > 0;
  }));
  wanted = smaller(wanted, possible);
  int taken = 0;
  // The first `wanted` candidates usually all fit, so the others are sorted only when needed.
  for (int begin = 0, end = wanted; taken < wanted && begin < end; begin = end, end = possible) {
    team.sort(s.ranked + begin, candidates - begin, end - begin);
    taken += int(team.sum(1, [&](int) {
      int count = 0;
      for (int i = begin; i < end && taken + count < wanted; ++i) {
        const Id u = s.ranked[i].item / kRadix;
        const Id v = s.ranked[i].item % kRadix;
        if (room(s, cap, u) == 0 || room(s, cap, v) == 0) continue;
        ++s.gain[u], ++s.gain[v];
        s.ranked[taken + count++] = {0, s.ranked[i].item};
      }
      return count;
    }));
  }
  team.sort(s.ranked, taken, taken);
  return taken;
}

/// Merges the first `added` pairs of `ranked` into the `count` sorted links. The merge runs from
/// the back, so that it can work in place.
GOKU_DEVICE inline void merge_links(const Workspace& s, int count, int added) {
  for (int e = count - 1, i = added - 1; i >= 0;) {
    Link& link = s.links[e + i + 1];
    if (e >= 0 && s.links[e].u * kRadix + s.links[e].v > s.ranked[i].item) {
      link = s.links[e--];
      continue;
    }
    const auto u = std::int16_t(s.ranked[i].item / kRadix);
    const auto v = std::int16_t(s.ranked[i--].item % kRadix);
    link = {new_weight(s.degree, s.neighbours, u, v), kNone, u, v};
  }
}

/// Writes the latent graph (the input with its new edges) to `links`, sorted, and returns its
/// number of edges.
GOKU_DEVICE inline int densify(const Team& team, const Workspace& s, int alpha, Key seed,
                               int draw) {
  team.each(s.m, [&](int e) { s.links[e] = s.input[e]; });
  team.each(s.n, [&](int u) { s.gain[u] = 0; });
  GainCap cap;
  int count = s.m;
  for (int round = 0; count < s.m + alpha; ++round) {
    const int wanted = smaller(s.m + alpha - count,
                               int(team.sum(s.n, [&](int u) { return room(s, cap, u); })) / 2);
    sum_propensities(team, s, cap, round);
    const int candidates = draw_candidates(team, s, count, int(kCandidatesPerEdge) * wanted,
                                           {seed, Purpose::candidates, draw}, round);
    const int added =
        choose_spread(team, s, candidates, wanted, cap, {seed, Purpose::densify, draw});
    team.once([&] { merge_links(s, count, added); });
    count += added;
    if (added > 0) continue;
    if (team.sum(s.n, [&](int u) { return room(s, cap, u) == 0; }) == 0 ||
        !cap.try_raise(alpha, s.m))
      break;
  }
  scale_components(team, s, count);
  return count;
}

/// Samples `count` links down to `kept` by `score`, keeping a spanning forest of `forest` edges.
GOKU_DEVICE inline void sample(const Team& team, const Workspace& s, int count, int kept,
                               int forest, Random random) {
  InclusionScale scale;
  while (!scale.settled) {
    const double certain = team.sum(count, [&](int e) { return scale.terms(s.score[e]).first; });
    const double rest = team.sum(count, [&](int e) { return scale.terms(s.score[e]).second; });
    scale.improve(kept, {certain, rest});
  }
  team.each(count, [&](int e) {
    Link& link = s.links[e];
    const double pi = scale.probability(s.score[e]);
    s.ranked[e] = {pareto_key(random.bits(edge_item(link.u, link.v)).low, s.score[e], pi), e};
    link.w /= pi;
  });
  team.sort(s.ranked, count, count);
  team.once([&] {
    for (int u = 0; u < s.n; ++u) s.parent[u] = u;
    for (int i = 0, room = kept - forest; i < count; ++i) {
      Link& link = s.links[s.ranked[i].item];
      if (!s.join(link.u, link.v) && room-- <= 0) link.w = 0;
    }
    for (int e = 0, end = 0; e < count; ++e) {
      if (s.links[e].w > 0) s.links[end++] = s.links[e];
    }
  });
}

GOKU_DEVICE inline void balance(const Team& team, const Workspace& s, int count) {
  const double allowance =
      degree_allowance(team.sum(s.n, [&](int u) { return square(s.degree[u]); }), s.n);
  double* target = s.y;
  for (int round = 0; round < kBalanceRounds; ++round) {
    team.once([&] {
      for (int u = 0; u < s.n; ++u) s.x[u] = 0;
      for (int e = 0; e < count; ++e) {
        s.x[s.links[e].u] += s.links[e].w;
        s.x[s.links[e].v] += s.links[e].w;
      }
    });
    team.each(s.n, [&](int u) {
      if (round == 0) target[u] = target_degree(s.degree[u], s.x[u], allowance);
      s.x[u] = balance_factor(target[u], s.x[u]);
    });
    team.each(count, [&](int e) { s.links[e].w *= s.x[s.links[e].u] * s.x[s.links[e].v]; });
  }
  scale_components(team, s, count);
}

/// The most neighbours that any node has gained, if the output is the first `count` links.
GOKU_DEVICE inline Id largest_degree_gain(const Team& team, const Workspace& s, int count) {
  return Id(team.sum(1, [&](int) {
    for (int u = 0; u < s.n; ++u) s.gain[u] = -s.neighbours[u];
    Id most = 0;
    for (int e = 0; e < count; ++e) {
      most = larger(most, larger(++s.gain[s.links[e].u], ++s.gain[s.links[e].v]));
    }
    return most;
  }));
}

}  // namespace goku::GOKU_BACKEND::small_graph
