#include "partition/densify.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "core/tuning.hpp"
#include "rewire/goku/formulas.hpp"
#include "rewire/goku/picker.hpp"

namespace goku::cpu::partition {
namespace {

/// The nodes that one rank has of one component, and the sum of their propensities.
struct Piece {
  double propensity;
  Id root;
  int rank;
};

/// All the pieces of the components in which this rank has a propensity above 0, by their root. A
/// root's owner collects its pieces, and sends the whole list to each rank that is on it.
Buffer<Piece> share_pieces(const Part& part, const SharedComponents& components,
                           const Buffer<double>& propensity) {
  const Peers& peers = *part.peers;
  std::vector<Piece> own;
  for (Index c = 0; c < components.count(); ++c) {
    const double total = std::accumulate(propensity.data() + components.rows.begin(c),
                                         propensity.data() + components.rows.end(c), 0.0);
    if (total > 0) own.push_back({total, components.halo->nodes[c], peers.link.rank});
  }
  const auto collected = Route(peers, std::ssize(own), [&](Index i) {
                           return part.layout.owner(own[i].root);
                         }).send<Piece>([&](Index i) { return own[i]; });
  std::ranges::stable_sort(span_of(collected), {}, &Piece::root);
  std::vector<std::pair<int, Id>> copies;
  for (Index begin = 0, end = 0; begin < collected.size(); begin = end) {
    while (end < collected.size() && collected[end].root == collected[begin].root) ++end;
    for (Index to = begin; to < end; ++to) {
      for (Index piece = begin; piece < end; ++piece)
        copies.emplace_back(collected[to].rank, piece);
    }
  }
  return Route(peers, std::ssize(copies), [&](Index i) { return copies[i].first; })
      .send<Piece>([&](Index i) { return collected[copies[i].second]; });
}

/// The first end of a candidate, on its way to the rank that is to pick the second.
struct FirstEnd {
  double f;
  double degree;
  /// Where the second end lies among the propensities of that rank's piece, from 0 to 1.
  double uniform;
  Id node;
  Id neighbours;
  Id root;
  int rank;
};

/// Sends `end` to a piece of its component, in proportion to the pieces' propensities.
void choose_piece(const Buffer<Piece>& all, FirstEnd& end) {
  const auto pieces = std::ranges::equal_range(span_of(all), end.root, {}, &Piece::root);
  double target = 0;
  for (const Piece& piece : pieces) target += end.uniform * piece.propensity;
  for (const Piece& piece : pieces) {
    end.rank = piece.rank;
    end.uniform = smaller(1.0, target / piece.propensity);
    target -= piece.propensity;
    if (target < 0) return;
  }
}

/// The propensity of each of the components' `members`.
Buffer<double> propensities(const PartedOriginal& original, const Buffer<double>& f,
                            const Room& room, int round) {
  const Part& part = original.part;
  Backend& backend = part.backend();
  const SharedComponents& components = original.components;
  const double mean =
      part.peers->sum(sum(backend, f.size(), [&](Index u) { return std::abs(f[u]); })) /
      double(part.layout.nodes());
  const auto missing = sum_by_component<1>(backend, components, [&](Id u, int) {
    return components.size(components.of[u]) - 1 - original.neighbours[u];
  });
  return tabulate<double>(backend, f.size(), [&](Index i) {
    const Id u = components.members[i];
    if (missing(components.of[u], 0) == 0 || room.of(u) == 0) return 0.0;
    return propensity_of(f[u], mean, original.neighbours[u], round);
  });
}

/// This rank's share of `count` random pairs, each within a component. Loops and twins have the key
/// kNeverChosen.
Buffer<Candidate> draw_pairs(const PartedOriginal& original, const Buffer<double>& f,
                             const Buffer<double>& propensity, Index count, Key seed, int draw,
                             int round) {
  const Part& part = original.part;
  const Peers& peers = *part.peers;
  Backend& backend = peers.backend;
  const SharedComponents& components = original.components;
  const Picker pick = make_picker(backend, propensity);
  const auto pieces = share_pieces(part, components, propensity);

  // Each rank draws first ends in proportion to its nodes' total propensity.
  const std::vector<double> before =
      peers.partial_sums(sum(backend, f.size(), [&](Index i) { return propensity[i]; }));
  const auto first_item = [&](int rank) -> Index {
    return before.back() > 0 ? std::llround(double(count) * (before[rank] / before.back())) : 0;
  };
  const Index first = first_item(peers.link.rank);
  const Index own = first_item(peers.link.rank + 1) - first;
  check_fits_a_rank(own);
  const auto uniform = allocate<double>(backend, own);
  const auto nodes = pick_nodes(
      backend, pick, components.members, tabulate<Index>(backend, own, [&](Index i) {
        const Bits bits = Random{seed, Purpose::candidates, draw}.bits(Key(first + i), round);
        uniform[i] = unit_interval(bits.high);
        return pick.target(0, f.size(), unit_interval(bits.low));
      }));
  auto ends = tabulate<FirstEnd>(backend, own, [&](Index i) {
    const Id u = nodes[i];
    FirstEnd end{f[u],
                 original.degree[u],
                 uniform[i],
                 part.first_node() + u,
                 original.neighbours[u],
                 components.halo->nodes[components.of[u]],
                 0};
    choose_piece(pieces, end);
    return end;
  });
  ends = Route(peers, own, [&](Index i) { return ends[i].rank; }).send<FirstEnd>([&](Index i) {
    return ends[i];
  });

  const auto second = pick_nodes(
      backend, pick, components.members, tabulate<Index>(backend, ends.size(), [&](Index i) {
        const Index c = place_in(components.halo->nodes, ends[i].root);
        return pick.target(components.rows.begin(c), components.rows.end(c), ends[i].uniform);
      }));
  return tabulate<Candidate>(backend, ends.size(), [&](Index i) {
    const FirstEnd& end = ends[i];
    const Id v = second[i];
    const NodePair pair(end.node, part.first_node() + v);
    const std::array neighbours{end.neighbours, original.neighbours[v]};
    const double score = components.sizes[components.of[v]] *
                         candidate_score(end.f, f[v], neighbours[0], neighbours[1]);
    return Candidate{candidate_key({seed, Purpose::densify, draw}, pair.u, pair.v, score),
                     new_weight(std::array{end.degree, original.degree[v]}, neighbours, 0, 1),
                     pair.u, pair.v};
  });
}

/// Sends the pairs to their homes, and drops the repeats and the edges that `latent` has already.
Buffer<Candidate> keep_missing_pairs(const Part& part, const Edges& latent,
                                     const Buffer<Candidate>& pairs) {
  Backend& backend = part.backend();
  const auto end = [&](Id Candidate::* which) {
    return tabulate<Id>(backend, pairs.size(), [&](Index i) { return pairs[i].*which; });
  };
  const auto home =
      Shipment(*part.peers, latent.nodes, end(&Candidate::u), end(&Candidate::v), [&](Id u, Id v) {
        return home_of(part.layout, u, v);
      }).carry(pairs);
  Index count = 0;
  Index e = 0;
  for (const Candidate& pair : span_of(home)) {
    const NodePair ends(pair.u, pair.v);
    while (e < latent.count() && NodePair(latent.u[e], latent.v[e]) < ends) ++e;
    const bool repeats = count > 0 && NodePair(home[count - 1].u, home[count - 1].v) == ends;
    if (pair.key != kNeverChosen && !repeats && !latent.is(e, pair.u, pair.v)) home[count++] = pair;
  }
  return home.slice(0, count);
}

Edges as_edges(Backend& backend, Index nodes, std::vector<Candidate> chosen) {
  std::ranges::sort(chosen, {}, [](const Candidate& pair) { return edge_item(pair.u, pair.v); });
  const Edges out = allocate_edges(backend, nodes, std::ssize(chosen));
  for (Index k = 0; const Candidate& pair : chosen) {
    out.u[k] = pair.u;
    out.v[k] = pair.v;
    out.w[k++] = pair.weight;
  }
  return out;
}

/// Takes each of a batch of candidates that is among the first for which both its ends have room,
/// and uses that room up. Returns a flag for each.
Buffer<std::uint8_t> take_what_fits(const Part& part, const Room& room,
                                    std::span<const Candidate> batch) {
  Backend& backend = part.backend();
  struct Claim {
    Key key;
    Id node;
  };
  const auto claim = [&](Index i) {
    return Claim{batch[i / 2].key, i % 2 == 0 ? batch[i / 2].u : batch[i / 2].v};
  };
  const Route route(*part.peers, 2 * std::ssize(batch),
                    [&](Index i) { return part.layout.owner(claim(i).node); });
  const auto claims = route.send<Claim>(claim);
  const auto node_of = [&](Index i) { return claims[i].node - part.first_node(); };
  auto keys = tabulate<Key>(backend, claims.size(), [&](Index i) { return claims[i].key; });
  const auto granted = allocate<std::uint8_t>(backend, claims.size());
  for (const auto order = sort_positions(backend, keys, 63); const Id i : span_of(order))
    room.gain[node_of(i)] += granted[i] = room.of(node_of(i)) > 0 ? 1 : 0;

  const auto answers = route.answer(granted);
  const auto taken = tabulate<std::uint8_t>(
      backend, std::ssize(batch), [&](Index k) { return answers[2 * k] & answers[2 * k + 1]; });
  const auto is_used = route.send<std::uint8_t>([&](Index i) { return taken[i / 2]; });
  for (Index i = 0; i < claims.size(); ++i) room.gain[node_of(i)] -= granted[i] - is_used[i];
  return taken;
}

/// Removes the candidates that have a full node.
void drop_full(const Part& part, const Room& room, std::vector<Candidate>& open) {
  const auto ends = tabulate<Id>(part.backend(), 2 * std::ssize(open), [&](Index i) {
    return i % 2 == 0 ? open[i / 2].u : open[i / 2].v;
  });
  const auto has_room = look_up<std::uint8_t>(*part.peers, part.layout, ends, [&](Id node) {
    return room.of(node - part.first_node()) > 0;
  });
  Index count = 0;
  for (Index k = 0; k < std::ssize(open); ++k) {
    if ((has_room[2 * k] & has_room[2 * k + 1]) != 0) open[count++] = open[k];
  }
  open.resize(count);
}

}  // namespace

PartedOriginal describe(const Part& part, Index edges) {
  const SharedComponents components = find_components(part);
  return {part,
          components,
          edges,
          part.count_neighbours(),
          copy(part.backend(), part.halo->owned_part(part.degrees())),
          component_weights(part, components)};
}

// A batch has the `wanted` open candidates of the smallest keys. One that is among the first at
// both its ends would also be taken in a pass over all the candidates in the order of their keys.
// The others stay open, since an earlier claim on their node may have failed at its other end.
std::vector<Candidate> choose_spread(const Part& part, const Room& room,
                                     const Buffer<Candidate>& candidates, Index wanted) {
  const Peers& peers = *part.peers;
  Backend& backend = peers.backend;
  const auto keys_of = [&](const auto& all, Index count) {
    return tabulate<Key>(backend, count, [&](Index i) { return all[i].key; });
  };
  auto keys = keys_of(candidates, candidates.size());
  std::vector<Candidate> open =
      download(backend, gather(backend, candidates, sort_positions(backend, keys, 63)));
  std::vector<Candidate> chosen;
  while (wanted > 0 && peers.count(std::ssize(open)) > 0) {
    keys = keys_of(open, smaller(wanted, std::ssize(open)));
    const Index batch = peers.count_among_smallest(span_of(keys), wanted);
    const auto taken = take_what_fits(part, room, std::span(open).first(batch));
    Index left = 0;
    for (Index k = 0; k < batch; ++k)
      (taken[k] != 0 ? chosen.emplace_back() : open[left++]) = open[k];
    open.erase(open.begin() + left, open.begin() + batch);
    // Full nodes' candidates are removed once they make up much of a batch.
    const Index count = peers.count(batch - left);
    wanted -= count;
    if (wanted > count) drop_full(part, room, open);
  }
  return chosen;
}

DerivedPart densify(const PartedOriginal& original, const Buffer<double>& f, Index alpha, Key seed,
                    int draw) {
  const Part& part = original.part;
  const Peers& peers = *part.peers;
  Backend& backend = peers.backend;
  Room room{original.neighbours, filled<Id>(backend, part.owned(), 0)};
  const Edges input = part.global_edges();
  Derived latent{input, sequence(backend, input.count())};
  Index added = 0;
  for (int round = 0; added < alpha; ++round) {
    const Sums left = sums(backend, part.owned(), [&](Index u) {
      return Sums{double(room.of(u)), double(room.of(u) == 0)};
    });
    const Index wanted = smaller(alpha - added, Index(peers.sum(left.first)) / 2);
    const auto pairs = draw_pairs(original, f, propensities(original, f, room, round),
                                  kRoughCandidatesPerEdge * wanted, seed, draw, round);
    const std::vector<Candidate> chosen =
        choose_spread(part, room, keep_missing_pairs(part, latent.edges, pairs), wanted);
    if (const Index count = peers.count(std::ssize(chosen)); count > 0) {
      added += count;
      check_fits_a_rank(latent.edges.count() + std::ssize(chosen));
      const Derived more = add_edges(backend, latent.edges, as_edges(backend, input.nodes, chosen));
      for (Id& source : span_of(more.source))
        source = source == kNone ? kNone : latent.source[source];
      latent = more;
    } else if (peers.sum(left.second) == 0 || !room.cap.try_raise(alpha, original.edges)) {
      break;
    }
  }
  if (added == 0) latent.edges.w = copy(backend, input.w);
  const DerivedPart out{make_part(peers, part.layout, latent.edges), latent.source};
  scale_components(out.part, original.components, original.component_weight);
  return out;
}

}  // namespace goku::cpu::partition
