#include "partition/input.hpp"

#include <cmath>

#include "core/input_checks.hpp"
#include "core/repeats.hpp"
#include "partition/scotch.hpp"

namespace goku::cpu::partition {
namespace {

/// A node takes about as much memory, mostly in the solver, as this many ends of edges.
constexpr double kNodeCost = 4;

/// The entries of a share that take part, by their position in it.
struct OwnEntries {
  Buffer<Id> position;
  Buffer<Id> u;
  Buffer<Id> v;
};

OwnEntries check_entries(Backend& backend, const GraphView& share, Oddities& oddities) {
  check_fits_a_rank(share.edges);
  const auto takes_part = allocate<std::uint8_t>(backend, share.edges);
  for (Index i = 0; i < share.edges; ++i) {
    const ListedEdge edge = listed_edge(share, i);
    if (!edge.is_valid(share.nodes)) refuse_edge(i, edge, share.nodes);
    takes_part[i] = edge.takes_part() ? 1 : 0;
    if (edge.u != edge.v && !edge.takes_part()) ++(edge.w == 0 ? oddities.zeros : oddities.faint);
  }
  const auto position = backend.select(takes_part);
  const auto ends = [&](IndexPointer all) {
    return tabulate<Id>(backend, position.size(), [&](Index k) { return all[position[k]]; });
  };
  return {position, ends(share.sources), ends(share.targets)};
}

/// Whether the graph has weights. A share without entries says nothing about that.
bool has_weights(const Peers& peers, const GraphView& share) {
  const bool any_with = peers.count(Index(share.edges > 0 && share.weights)) > 0;
  const bool any_without = peers.count(Index(share.edges > 0 && !share.weights)) > 0;
  if (any_with && any_without)
    throw InputError("some ranks' edges have weights, and others' have none");
  return any_with;
}

/// The distinct edges that are at home on this rank, between global numbers.
struct Merged {
  Layout layout;
  Edges edges;
  Buffer<Index> origin;
};

Merged merge_at_home(const Peers& peers, const GraphView& share, Index first_id,
                     Oddities& oddities) {
  Backend& backend = peers.backend;
  const OwnEntries own = check_entries(backend, share, oddities);
  RepeatRule by(share);
  by.has_weights = has_weights(peers, share);
  const Layout layout = Layout::by_cost(peers, share.nodes, kNodeCost, {own.u, own.v});
  const Shipment shipment(peers, share.nodes, own.u, own.v,
                          [&](Id u, Id v) { return home_of(layout, u, v); });
  const auto first = Index(peers.partial_sums(double(share.edges))[peers.link.rank]);
  // Twice an entry's position in the whole listing, and 1 more if its source is the smaller node.
  const auto listing = shipment.carry<Index>(
      [&](Index k) { return 2 * (first + own.position[k]) + Index(own.u[k] < own.v[k]); });
  const auto weights =
      by.has_weights
          ? shipment.carry<double>([&](Index k) { return share.weights[own.position[k]]; })
          : Buffer<double>();

  const auto starts = run_starts(backend, shipment.pairs());
  const Merged out{layout, allocate_edges(backend, share.nodes, starts.size()),
                   allocate<Index>(backend, starts.size())};
  for (Index e = 0; e < starts.size(); ++e) {
    const Id u = out.edges.u[e] = shipment.low(starts[e]);
    const Id v = out.edges.v[e] = shipment.high(starts[e]);
    EdgeEntries entries;
    for (Index k = starts[e]; k < (e + 1 < starts.size() ? starts[e + 1] : listing.size()); ++k)
      entries.add(by.has_weights ? weights[k] : 1, listing[k] % 2 != 0);
    if (entries.are_refused(by)) entries.refuse(by, edge_between(u + first_id, v + first_id));
    oddities.conflicts += Index(!by.is_given && entries.differ());
    out.edges.w[e] = entries.weight(by.rule);
    out.origin[e] = listing[starts[e]] / 2;
  }
  return out;
}

void check_share(const Peers& peers, const GraphView& share) {
  GraphView edges = share;
  edges.features = {};
  check_shape(edges);
  if (share.offsets) throw InputError("a rank's share takes `sources`, and no `offsets`");
  const RepeatRule by(share);
  peers.link.meet(Key(share.nodes) << 16 | Key(by.rule) << 9 | Key(by.is_given) << 8);
}

}  // namespace

PartedInput read_shares(const Peers& peers, const GraphView& share,
                        const mpi::PartitionOptions& options) {
  peers.backend.progress.enter("graph");
  check_share(peers, share);
  Oddities oddities;
  const Merged merged = merge_at_home(peers, share, options.first_id, oddities);
  PartedInput input{make_part(peers, merged.layout, merged.edges), merged.origin};
  input.edges = peers.count(merged.edges.count());

  const WeightRange own = merged.edges.count() > 0 ? weight_range(peers.backend, merged.edges)
                                                   : WeightRange{kMaxWeight, 0};
  const WeightRange all{-peers.largest(-own.least), peers.largest(own.most)};
  for (Index* count : {&oddities.conflicts, &oddities.zeros, &oddities.faint})
    *count = peers.count(*count);
  if (oddities.faint > 0) check_faint_weights(oddities.faint, all.most);
  input.warnings = input_warnings(oddities);
  if (input.edges == 0) return input;

  input.unit = std::ldexp(1.0, std::ilogb(all.most));
  input.weights = {all.least / input.unit, all.most / input.unit};
  for (double& w : span_of(input.part.edges.w)) w /= input.unit;
  if (options.scotch && peers.link.size > 1) repartition(input, kNodeCost);
  return input;
}

Graph write_shares(const PartedInput& input, const Part& result, const Buffer<Index>& origins,
                   Buffer<double>* values) {
  const Peers& peers = *result.peers;
  Backend& backend = peers.backend;
  const Index n = result.layout.nodes();
  const Edges own = renumber(backend, result.edges, input.callers_nodes(result), n);
  const Layout by_source = Layout::by_cost(
      peers, n, 0,
      {tabulate<Id>(backend, own.count(), [&](Index e) { return smaller(own.u[e], own.v[e]); })});
  const Shipment shipment(peers, n, own.u, own.v, [&](Id u, Id) { return by_source.owner(u); });
  if (values != nullptr) *values = shipment.carry(*values);
  Graph graph{.nodes = n,
              .sources = {},
              .targets = {},
              .weights = {},
              .origins = download(backend, shipment.carry(origins))};
  const Edges sorted = shipment.edges(n, own.w);
  for (double& w : span_of(sorted.w)) w *= input.unit;
  graph.sources = download(backend, sorted.u);
  graph.targets = download(backend, sorted.v);
  graph.weights = download(backend, sorted.w);
  return graph;
}

}  // namespace goku::cpu::partition
