#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "graph/editable.hpp"

namespace goku::cpu {

/// κ = 1 − cost/mass, where mass is a multiple of d_u·d_v.
struct OllivierRatio {
  Index cost = 0;
  Index mass = 1;

  [[nodiscard]] double curvature() const { return double(mass - cost) / double(mass); }
};

class EdgeTransport;

/// Optimal transport between the neighbours of an edge's ends, in a graph that may change between
/// calls. Each call shares its edges out among threads.
class Ollivier {
 public:
  Ollivier(Backend& backend, const EditableGraph& graph);
  ~Ollivier();

  /// Sets ratios[e] for each e of `edges`.
  void measure(std::span<const Id> edges, std::vector<OllivierRatio>& ratios, double idleness = 0);
  /// For each edge, the pair p, q of greatest π(p, q)·dist(p, q) in one optimal plan π.
  std::vector<NodePair> costliest_pairs(std::span<const Id> edges);

 private:
  void each(std::span<const Id> edges, const std::function<void(EdgeTransport&, Index)>& f);

  Backend& backend_;
  const EditableGraph& graph_;
  std::vector<std::unique_ptr<EdgeTransport>> workers_;
};

Buffer<double> ollivier_curvatures(Backend& backend, const Edges& edges, double idleness);

}  // namespace goku::cpu
