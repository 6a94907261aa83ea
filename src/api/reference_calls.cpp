// The public calls on Device::reference.

#include "api/calls.hpp"

#include "core/input_checks.hpp"
#include "reference/arcs.hpp"
#include "reference/batch.hpp"
#include "reference/dense.hpp"
#include "reference/rewire.hpp"
#include "reference/sparsify.hpp"
#include "reference/tools.hpp"
#include "reference/walks.hpp"

namespace goku::reference {
namespace {

/// The reference's exact solver, which also serves as its resistance sketch.
class ReferenceSolver final : public detail::Solver<Memory::host> {
 public:
  ReferenceSolver(const GraphView& view, const Boundary& boundary)
      : circuit_(view, boundary), duplicates_(view.duplicates) {
    nodes = circuit_.graph.nodes;
    warnings = circuit_.graph.warnings;
    for (Index i = 0; i < view.edges; ++i) listed_.push_back(listed_edge(view, i));
    for (Index u = 0; boundary.ground && u < nodes; ++u) ground_.push_back(boundary.ground[u]);
    for (Index i = 0; i < boundary.fixed_count; ++i) fixed_.push_back(boundary.fixed[i]);
  }

  /// The reference reuses nothing of the old solver, and reads the whole graph again.
  std::shared_ptr<Solver> with_weights(RealPointer weights, SolverReport& report) override {
    std::vector<Index> sources;
    std::vector<Index> targets;
    for (Index i = 0; i < listed_edges; ++i) {
      if (!may_become(listed_[i], weights[i])) refuse_new_weight(i, weights[i]);
      sources.push_back(listed_[i].u);
      targets.push_back(listed_[i].v);
    }
    GraphView view{nodes, listed_edges, sources.data(), targets.data(), weights};
    view.duplicates = duplicates_;
    const auto next = std::make_shared<ReferenceSolver>(*this);
    next->circuit_ =
        Circuit(view, {ground_.empty() ? nullptr : ground_.data(), fixed_.data(), fixed_count});
    next->warnings = next->circuit_.graph.warnings;
    report.path = SolverPath::dense;
    return next;
  }

  Solution solve(const MatrixView& b, const SolveOptions& options) override {
    Solution out = reference::solve(circuit_, b, options);
    out.solver.path = SolverPath::dense;
    return out;
  }

  std::vector<double> resistances(const PairsView& view) override {
    std::vector<std::pair<Id, Id>> pairs(view.count);
    for (Index i = 0; i < view.count; ++i) {
      const ListedEdge pair{view.sources[i], view.targets[i], 1};
      if (!pair.has_valid_ends(nodes)) refuse_pair(i, pair.u, pair.v, nodes);
      pairs[i] = {circuit_.merged(Id(pair.u)), circuit_.merged(Id(pair.v))};
    }
    return pair_resistances(circuit_.grounded, pairs);
  }

 private:
  Circuit circuit_;
  std::optional<Duplicates> duplicates_;
  std::vector<ListedEdge> listed_;
  std::vector<double> ground_;
  std::vector<Index> fixed_;
};

template <class Result>
Result with_types(Result result) {
  for (const Index origin : result.graph.origins) result.types.push_back(origin < 0 ? 1 : 0);
  result.steps = result.types;
  return result;
}

void check_freedom_of(const GraphView& view, const MethodOptions& options) {
  if (view.protected_edges == nullptr) return;
  const Network graph = read(view);
  check_freedom(options, std::ssize(graph.edges), graph.nodes - std::ssize(find_components(graph)),
                count_protected(graph));
}

class ReferenceCalls final : public detail::Calls<Memory::host> {
 public:
  Arcs list_arcs(const GraphView& input, const MadeGraph& made, ArcRule rule) override {
    return reference::list_arcs(input, made, rule);
  }

  SharedArray<double> values_by_column(const GraphView& input, const MadeGraph& made,
                                       const double* values) override {
    return reference::values_by_column(input, made, values);
  }

  SparseMatrix laplacian(const GraphView& view) override {
    const Network graph = read(view);
    const auto degree = weighted_degrees(graph);
    std::vector<std::map<Id, double>> rows(graph.nodes);
    for (const auto& [ends, edge] : graph.edges) {
      rows[ends.first][ends.second] = rows[ends.second][ends.first] = -edge.w;
    }
    SparseMatrix out{graph.nodes, {0}, {}, {}};
    for (Id u = 0; u < graph.nodes; ++u) {
      rows[u][u] = degree[u];
      for (const auto& [column, value] : rows[u]) {
        out.indices.push_back(column);
        out.values.push_back(value);
      }
      out.offsets.push_back(Id(out.indices.size()));
    }
    return out;
  }

  Rewired rewire(const GraphView& view, const MethodOptions& options) override {
    check_freedom_of(view, options);
    return with_types(reference::rewire(view, std::get<RewireOptions>(options)));
  }

  RewiredBatch rewire(const BatchView& batch, const MethodOptions& options) override {
    check_freedom_of(batch.graph, options);
    return with_types(rewire_each(batch, [&](const GraphView& graph) {
      return reference::rewire(graph, std::get<RewireOptions>(options));
    }));
  }

  std::shared_ptr<detail::Solver<Memory::host>> solver(const GraphView& view,
                                                       const Boundary& boundary) override {
    return std::make_shared<ReferenceSolver>(view, boundary);
  }

  Eigenpairs fiedler(const GraphView& view, const FiedlerOptions& options) override {
    return reference::fiedler(read(view), options);
  }

  BatchEigenpairs laplacian_encoding(const BatchView& batch,
                                     const LaplacianEncodingOptions& options) override {
    return reference::laplacian_encoding(read(batch), options);
  }

  ReturnProbabilities random_walk_encoding(const BatchView& batch,
                                           const RandomWalkOptions& options) override {
    return reference::random_walk_encoding(batch, options);
  }

  Resistances effective_resistance(const GraphView& view, const ResistanceOptions&) override {
    const Network graph = read(view);
    return {write(graph), reference::edge_resistances(graph), true, 0, 0, graph.warnings};
  }

  Curvatures curvature(const GraphView&, const CurvatureOptions&) override {
    throw DeviceError("the reference device has no curvatures");
  }

  TotalResistance total_resistance(const GraphView& view, const ResistanceOptions&) override {
    const Network graph = read(view);
    return {reference::total_resistance(graph), 0, true, graph.warnings};
  }

  std::shared_ptr<detail::Sketch<Memory::host>> sketch(const GraphView& view,
                                                       const ResistanceOptions&) override {
    return solver(view, {});
  }

  Sparsified sparsify(const GraphView& view, const SparsifyOptions& options) override {
    return reference::sparsify(view, options);
  }

  Comparison compare(const GraphView& before, const GraphView& after,
                     const CompareOptions& options) override {
    return reference::compare(before, after, options);
  }

  Likelihood likelihood(const GraphView& observed, const GraphView& latent,
                        const LikelihoodOptions& options) override {
    return reference::likelihood(read(observed), read(latent), options);
  }
};

}  // namespace
}  // namespace goku::reference

goku::detail::Processor goku::detail::make_reference_processor() {
  return {Device::reference, std::make_unique<reference::ReferenceCalls>(), nullptr};
}
