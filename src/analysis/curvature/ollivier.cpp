#include "analysis/curvature/ollivier.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "analysis/curvature/transport.hpp"
#include "backend/team.hpp"

namespace goku::cpu {

/// One thread's transport problem for an edge uv with degrees a ≤ b. Each neighbour of v supplies a
/// units, and each neighbour of u, a sink, demands b units. A common neighbour keeps its own
/// supply, as some optimal plan does under any metric. The other neighbours of v are the senders.
/// Senders that have the same distances to all sinks are merged into one source.
class EdgeTransport {
 public:
  explicit EdgeTransport(const EditableGraph& graph) : graph_(graph), beside_(graph.nodes()) {}

  OllivierRatio measure(NodePair edge, double idleness) {
    const Index a = graph_.degree(edge.u);
    const Index b = graph_.degree(edge.v);
    // At an edge to a leaf, every unit moves exactly one hop, between the leaf's only neighbour and
    // that node's neighbours. So κ = 0.
    if (idleness == 0 && (a == 1 || b == 1)) return {a * b, a * b};
    // The idleness is rounded to a fraction of `whole`, which takes the bits that the integer costs
    // leave unused.
    const Index whole = idleness == 0 ? 1 : Index{1} << (60 - bits_below(a * b));
    pose(edge, whole, std::llround(idleness * double(whole)));
    return {transport_.solve(), a * b * whole};
  }

  NodePair costliest_pair(NodePair edge) {
    pose(edge);
    transport_.solve();
    // A source's shipments are dealt out to its senders, filling each in turn.
    const Index share = std::ssize(sinks_);
    std::vector<Id> next(senders_.size());
    std::vector<Id> current(transport_.supply.size(), kNone);
    for (Id i = Id(senders_.size()); i-- > 0;) next[i] = std::exchange(current[source_of_[i]], i);
    std::vector<Index> left(current.size(), share);
    Index most = 0;
    NodePair best = edge;
    for (const Transport::Shipment& shipment : transport_.plan()) {
      const Id source = shipment.source;
      for (Index rest = shipment.amount; rest > 0;) {
        const Index amount = smaller(rest, left[source]);
        const Index cost = amount * transport_.cost(source, shipment.sink);
        const NodePair pair(senders_[current[source]], sinks_[shipment.sink]);
        if (cost > most || (cost == most && pair < best)) best = pair;
        most = larger(most, cost);
        rest -= amount;
        left[source] -= amount;
        if (left[source] == 0) {
          current[source] = next[current[source]];
          left[source] = share;
        }
      }
    }
    return best;
  }

 private:
  /// What a group of senders has in common: which of the 64 sinks of one word lie within one hop
  /// and within two hops. `parent` is the group's Reach for the previous word of sinks.
  struct Reach {
    Id parent;
    Key one;
    Key two;

    bool operator==(const Reach&) const = default;
  };

  /// Places the idle `mass` on u and on v. Each end is also the other's neighbour, so it would both
  /// send and receive. The amount that it would both send and receive stays in place.
  void keep_on_ends(Id u, Id v, Index mass) {
    Index& demand = demand_[std::ranges::find(sinks_, v) - sinks_.begin()];
    Index& supply = supply_[std::ranges::find(senders_, u) - senders_.begin()];
    const Index to_send = mass - std::exchange(demand, larger<Index>(0, demand - mass));
    const Index to_take = mass - std::exchange(supply, larger<Index>(0, supply - mass));
    if (to_send > 0) senders_.push_back(v), supply_.push_back(to_send);
    if (to_take > 0) sinks_.push_back(u), demand_.push_back(to_take);
  }

  /// Sets up `transport_` for the edge. Each end keeps the share idle/whole of its mass.
  void pose(NodePair edge, Index whole = 1, Index idle = 0) {
    const bool is_turned = graph_.degree(edge.v) < graph_.degree(edge.u);
    const Id u = is_turned ? edge.v : edge.u;
    const Id v = is_turned ? edge.u : edge.v;
    sinks_.assign(graph_.neighbours(u).begin(), graph_.neighbours(u).end());
    const auto others = graph_.neighbours(v);
    const Index moving = whole - idle;
    const Index a = std::ssize(sinks_);
    const Index b = std::ssize(others);
    senders_.clear();
    demand_.assign(a, b * moving);
    Index sink = 0;
    for (const Id q : others) {
      while (sink < a && sinks_[sink] < q) ++sink;
      if (sink < a && sinks_[sink] == q) {
        demand_[sink] -= a * moving;
      } else {
        senders_.push_back(q);
      }
    }
    supply_.assign(senders_.size(), a * moving);
    if (idle > 0) keep_on_ends(u, v, a * b * idle);

    const Index words = divide_up(std::ssize(sinks_), 64);
    source_of_.assign(senders_.size(), 0);
    reaches_.clear();
    Index first = 0;
    for (Index word = 0; word < words; ++word) {
      first = std::ssize(reaches_);
      with_marks(word, [&] { split_sources(); });
    }
    const Id sources = Id(std::ssize(reaches_) - first);
    transport_.reset(sources, Id(sinks_.size()));
    for (Id source = 0; source < sources; ++source) {
      for (Index word = words - 1, at = first + source; word >= 0;
           --word, at = reaches_[at].parent) {
        transport_.within_one[source * words + word] = reaches_[at].one;
        transport_.within_two[source * words + word] = reaches_[at].two;
      }
    }
    for (Id& source : source_of_) source -= Id(first);
    transport_.demand.swap(demand_);
    std::fill(transport_.supply.begin(), transport_.supply.end(), 0);
    for (std::size_t i = 0; i < supply_.size(); ++i) transport_.supply[source_of_[i]] += supply_[i];
  }

  /// Runs f while beside_[w] has a bit for each of this word's sinks that is next to w.
  template <class F>
  void with_marks(Index word, const F& f) {
    const Index count = smaller<Index>(64, std::ssize(sinks_) - 64 * word);
    all_marks_ = ~Key{0} >> (64 - count);
    const auto part = std::span(sinks_).subspan(64 * word, count);
    for (Index i = 0; i < count; ++i) {
      for (const Id w : graph_.neighbours(part[i])) beside_[w] |= Key{1} << i;
    }
    f();
    for (const Id p : part) {
      for (const Id w : graph_.neighbours(p)) beside_[w] = 0;
    }
  }

  [[nodiscard]] Reach reach(Id sender) const {
    const Id q = senders_[sender];
    Key two = beside_[q];
    // For a hub, every sink is soon found to be within two hops, so the loop can stop early.
    for (auto rest = graph_.neighbours(q); !rest.empty() && two != all_marks_;) {
      const std::size_t run = smaller<std::size_t>(rest.size(), 64);
      for (const Id w : rest.first(run)) two |= beside_[w];
      rest = rest.subspan(run);
    }
    return {source_of_[sender], beside_[q], two};
  }

  /// Splits each source into groups of senders that have the same distances to the marked sinks.
  void split_sources() {
    const int bits = bits_below(2 * std::ssize(senders_));
    table_.assign(Index{1} << bits, kNone);
    for (Id sender = 0; sender < std::ssize(senders_); ++sender) {
      constexpr Key kOdd = 0x9E3779B97F4A7C15;
      const Reach found = reach(sender);
      const Key mixed = std::rotl((found.one + Key(found.parent) * kOdd) * kOdd, 32) + found.two;
      Key slot = mixed * kOdd >> (64 - bits);
      while (table_[slot] != kNone && reaches_[table_[slot]] != found) {
        slot = (slot + 1) & (table_.size() - 1);
      }
      if (table_[slot] == kNone) {
        table_[slot] = Id(reaches_.size());
        reaches_.push_back(found);
      }
      source_of_[sender] = table_[slot];
    }
  }

  const EditableGraph& graph_;
  std::vector<Key> beside_;
  Key all_marks_ = 0;
  std::vector<Id> sinks_;
  std::vector<Index> demand_;
  std::vector<Id> senders_;
  std::vector<Index> supply_;
  std::vector<Id> source_of_;
  std::vector<Reach> reaches_;
  std::vector<Id> table_;
  Transport transport_;
};

Ollivier::Ollivier(Backend& backend, const EditableGraph& graph)
    : backend_(backend), graph_(graph) {}

Ollivier::~Ollivier() = default;

void Ollivier::measure(std::span<const Id> edges, std::vector<OllivierRatio>& ratios,
                       double idleness) {
  each(edges, [&](EdgeTransport& worker, Index i) {
    ratios[edges[i]] = worker.measure(graph_.ends(edges[i]), idleness);
  });
}

std::vector<NodePair> Ollivier::costliest_pairs(std::span<const Id> edges) {
  std::vector<NodePair> pairs(edges.size(), {0, 0});
  each(edges, [&](EdgeTransport& worker, Index i) {
    pairs[i] = worker.costliest_pair(graph_.ends(edges[i]));
  });
  return pairs;
}

void Ollivier::each(std::span<const Id> edges,
                    const std::function<void(EdgeTransport&, Index)>& f) {
  constexpr Index kRun = 32;
  constexpr Index kWorkPerNeighbour = 50;
  Index work = 0;
  for (const Id e : edges) {
    work += kWorkPerNeighbour * graph_.degree(graph_.ends(e).u) +
            kWorkPerNeighbour * graph_.degree(graph_.ends(e).v);
  }
  share_runs(backend_, std::ssize(edges), kRun, work, workers_, [&](Index thread, Index i) {
    if (!workers_[thread]) workers_[thread] = std::make_unique<EdgeTransport>(graph_);
    f(*workers_[thread], i);
  });
}

Buffer<double> ollivier_curvatures(Backend& backend, const Edges& edges, double idleness) {
  backend.progress.enter("curvature");
  const EditableGraph graph(edges, make_adjacency(backend, edges));
  std::vector<OllivierRatio> ratios(edges.count());
  Ollivier(backend, graph).measure(graph.sorted(), ratios, idleness);
  return tabulate<double>(backend, edges.count(), [&](Index e) { return ratios[e].curvature(); });
}

}  // namespace goku::cpu
