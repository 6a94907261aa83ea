#include "linalg/direct/ordering.hpp"

#include <amd.h>

#include <algorithm>
#include <numeric>

namespace goku::cpu {
namespace {

/// A node of degree d costs AMD about d²/2 nanoseconds. Up to this degree, that is less for each of
/// its arcs than the rest of a factorisation. AMD's own bound, 10·√n, lets the time grow as n^1.5.
constexpr Index kLeastHubDegree = 400;
/// Where most degrees are high, the arithmetic costs more than AMD's scans.
constexpr Index kHubOverMeanDegree = 10;

/// A subgraph with no parallel edges, in the arrays that AMD works in.
class AmdGraph {
 public:
  AmdGraph(Backend& backend, const Core& core, std::span<const Id> nodes)
      : n_(std::ssize(nodes)), arrays_(allocate<Id>(backend, 9 * n_)) {
    struct Mark {
      Id place = kNone;
      /// The last list that got this node. A node outside the subgraph counts as in every list.
      Id list = INT32_MAX;
    };
    const auto marks = filled(backend, core.nodes(), Mark{});
    Index arcs = 0;
    for (Id i = 0; i < n_; ++i) {
      marks[nodes[i]] = {i, kNone};
      arcs += std::ssize(core.arcs(nodes[i]));
    }
    lists_ = allocate<Id>(backend, arcs + arcs / 5 + n_);
    for (Id i = 0; i < n_; ++i) {
      array(0)[i] = end_;
      for (const Arc arc : core.arcs(nodes[i])) {
        Mark& mark = marks[arc.node];
        if (mark.list >= i) continue;
        mark.list = i;
        lists_[end_++] = mark.place;
      }
      array(1)[i] = end_ - array(0)[i];
    }
  }

  [[nodiscard]] std::span<const Id> degrees() const { return {array(1), std::size_t(n_)}; }
  [[nodiscard]] Index hub_degree() const {
    return larger(kLeastHubDegree, kHubOverMeanDegree * end_ / n_);
  }

  /// Appends the subgraph's nodes to `out` in AMD's order. AMD overwrites the adjacency lists.
  void order(std::span<const Id> nodes, CoreOrder& out) const {
    out.longest_list = larger<Index>(out.longest_list, std::ranges::max(degrees()));
    double control[AMD_CONTROL];
    amd_defaults(control);
    control[AMD_DENSE] = -1;
    double info[AMD_INFO];
    amd_2(Id(n_), array(0), lists_.data(), array(1), Id(lists_.size()), end_, array(2), array(3),
          array(4), array(5), array(6), array(7), array(8), control, info);
    out.flops += 2 * info[AMD_NMULTSUBS_LDL];
    for (Index k = 0; k < n_; ++k) out.nodes.push_back(nodes[array(4)[k]]);
  }

 private:
  [[nodiscard]] Id* array(int k) const { return arrays_.data() + k * n_; }

  Index n_;
  Buffer<Id> arrays_;
  Buffer<Id> lists_;
  Id end_ = 0;
};

}  // namespace

CoreOrder order_core(Backend& backend, const Core& core) {
  CoreOrder out;
  if (core.nodes() == 0) return out;
  out.nodes.reserve(core.nodes());
  // The parts that are still to be ordered, the next one last.
  std::vector<std::vector<Id>> parts(1, std::vector<Id>(core.nodes()));
  std::iota(parts[0].begin(), parts[0].end(), 0);
  while (!parts.empty()) {
    const std::vector<Id> nodes = std::move(parts.back());
    parts.pop_back();
    const AmdGraph graph(backend, core, nodes);
    const Index most = graph.hub_degree();
    if (std::ranges::max(graph.degrees()) <= most) {
      graph.order(nodes, out);
      continue;
    }
    std::vector<Id>& hubs = *parts.insert(parts.end(), 2, {});
    for (std::size_t i = 0; i < nodes.size(); ++i)
      (graph.degrees()[i] > most ? hubs : parts.back()).push_back(nodes[i]);
  }
  return out;
}

}  // namespace goku::cpu
