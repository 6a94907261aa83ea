// The public calls on one backend.

#include <memory>
#include <optional>
#include <utility>

#include "analysis/batch/measures.hpp"
#include "analysis/curvature/forman.hpp"
#include "analysis/encodings/laplacian_encoding.hpp"
#include "analysis/encodings/random_walk_encoding.hpp"
#include "analysis/metrics/compare.hpp"
#include "analysis/on_host.hpp"
#include "analysis/resistance/edge_resistances.hpp"
#include "analysis/resistance/sketch.hpp"
#include "analysis/resistance/total_resistance.hpp"
#include "api/calls.hpp"
#include "api/transfer.hpp"
#include "graph/adjacency.hpp"
#include "graph/arcs.hpp"
#include "linalg/boundary.hpp"
#include "linalg/eigen/eigenpairs.hpp"
#include "linalg/reweighting.hpp"
#include "recommend/backend_predictor.hpp"
#include "rewire/batch/rewire_batch.hpp"
#include "rewire/method.hpp"
#include "sparsify/likelihood.hpp"
#include "sparsify/sparsify.hpp"

#ifdef GOKU_BACKEND_CPU
#include "analysis/curvature/ollivier.hpp"
#include "analysis/diagnosis/diagnose.hpp"
#include "rewire/laser/local_orbits.hpp"
#endif

namespace goku::GOKU_BACKEND {
namespace {

Buffer<double> curvatures(Backend& backend, const Edges& edges, const CurvatureOptions& options) {
  const CurvatureKind kind = options.kind;
  const WeightRange weights = weight_range(backend, edges);
  if (weights.least != 1 || weights.most != 1) refuse_weights(text(name(kind), " curvature"));
#ifdef GOKU_BACKEND_CPU
  if (kind == CurvatureKind::ollivier) return ollivier_curvatures(backend, edges, options.idleness);
#endif
  return kind == CurvatureKind::forman ? forman_curvatures(backend, edges)
                                       : forman_code_curvatures(backend, edges);
}

template <Memory M>
class BackendSolver final : public detail::Solver<M> {
 public:
  BackendSolver(std::shared_ptr<Backend> backend, const LocalView& view, const Boundary& boundary)
      : backend_(std::move(backend)) {
    const InputGraph input = read_input(*backend_, view, false, &layout_);
    if (boundary.ground || boundary.fixed_count > 0)
      grounded_ = ground_graph(*backend_, input.edges, boundary);
    system_ = make_system(*backend_, grounded_ ? grounded_->edges : input.edges);
    this->nodes = input.edges.nodes;
    this->warnings = input.warnings();
  }

  std::shared_ptr<detail::Solver<M>> with_weights(RealPointer weights,
                                                  SolverReport& report) override {
    check_range<Index>("the number of new weights", this->listed_edges, 0, kMaxCount);
    Transfer<M> transfer(*backend_);
    backend_->solves = {};
    const InputGraph input =
        read_weights(*backend_, layout_, transfer.in(weights, this->listed_edges, "weights"));
    system_.kept_solver = nullptr;
    const auto next = std::make_shared<BackendSolver>(*this);
    if (grounded_) next->grounded_ = reweigh_grounded(*backend_, *grounded_, input.edges);
    next->reweighting_.apply(*backend_, (grounded_ ? next->grounded_->edges : input.edges).w,
                             next->system_);
    next->warnings = input.warnings();
    backend_->synchronize();
    report = backend_->solves.report();
    return next;
  }

  BasicSolution<M> solve(const BasicMatrixView<M>& b, const SolveOptions& options) override {
    Transfer<M> transfer(*backend_);
    backend_->solves = {};
    const MatrixView local{b.rows, b.columns, transfer.in(b.values, b.rows * b.columns, "values")};
    const SolveOptions own{options.tolerance, options.max_iterations,
                           transfer.in(options.start, b.rows * b.columns, "start"),
                           transfer.in(options.values, this->fixed_count * b.columns, "values")};
    // A GPU's solves reuse their panels, and with them the CUDA graphs of their steps.
    if (kOnGpu && !system_.kept_solver && system_.panel_row_bytes >= 16 * sizeof(double))
      system_.kept_solver = std::make_shared<std::any>();
    const Solved solved = reweighting_.or_afresh(*backend_, system_, [&] {
      return grounded_ ? solve_grounded(*backend_, *grounded_, system_, local, own)
                       : solve_checked(*backend_, system_, local, own,
                                       balance_slack(local, own.tolerance));
    });
    return {{b.rows, b.columns, transfer.out(solved.x)},
            solved.iterations,
            solved.residual,
            {},
            backend_->solves.report()};
  }

  Array<double, M> resistances(const BasicPairsView<M>& pairs) override {
    Transfer<M> transfer(*backend_);
    Pairs ends = transfer.read(pairs, this->nodes);
    if (grounded_)
      ends = {merge_fixed(*backend_, *grounded_, ends.u),
              merge_fixed(*backend_, *grounded_, ends.v)};
    return transfer.out(reweighting_.or_afresh(
        *backend_, system_, [&] { return solve_pairs(*backend_, system_, ends); }));
  }

 private:
  std::shared_ptr<Backend> backend_;
  InputLayout layout_;
  std::optional<GroundedGraph> grounded_;
  System system_;
  Reweighting reweighting_;
};

template <Memory M>
class BackendSketch final : public detail::Sketch<M> {
 public:
  BackendSketch(std::shared_ptr<Backend> backend, const InputGraph& input,
                const ResistanceOptions& options)
      : backend_(std::move(backend)),
        sketch_(
            make_sketch(*backend_, input.edges, options.error, {options.seed, Purpose::sketch})) {
    this->nodes = input.edges.nodes;
    this->warnings = input.warnings();
  }

  Array<double, M> resistances(const BasicPairsView<M>& pairs) override {
    Transfer<M> transfer(*backend_);
    return transfer.out(query_sketch(*backend_, sketch_, transfer.read(pairs, this->nodes)));
  }

 private:
  std::shared_ptr<Backend> backend_;
  GOKU_BACKEND::Sketch sketch_;
};

template <Memory M>
class BackendCalls final : public detail::Calls<M> {
 public:
  using View = BasicGraphView<M>;

  explicit BackendCalls(std::shared_ptr<Backend> backend) : backend_(std::move(backend)) {}

  void join(const std::shared_ptr<Ranks>& ranks) override { backend_->ranks = ranks; }
  void release_memory(bool unpins) override { backend_->release_memory(unpins); }
#ifdef GOKU_BACKEND_CPU
  bool may_factor_for(const View& graph, double error) override {
    Transfer<M> transfer(*backend_);
    return cpu::may_factor_for(*backend_, transfer.read(graph).edges, error);
  }
  bool has_local_orbits(const View& graph, const LaserOptions& options) override {
    Transfer<M> transfer(*backend_);
    return cpu::has_local_orbits(*backend_, transfer.read(graph).edges, options.radius);
  }
#else
  [[nodiscard]] bool is_current() const override { return backend_->is_current(); }
#endif

  Arcs list_arcs(const View& input, const MadeGraph& made, ArcRule rule) override {
    Transfer<M> transfer(*backend_);
    const auto arcs =
        GOKU_BACKEND::list_arcs(*backend_, transfer.in(input), transfer.in(made), rule);
    return {transfer.hand_over(arcs.edge_index), transfer.hand_over(arcs.weights),
            transfer.hand_over(arcs.origins), transfer.hand_over(arcs.types),
            transfer.hand_over(arcs.steps)};
  }

  SharedArray<double> values_by_column(const View& input, const MadeGraph& made,
                                       const double* values) override {
    Transfer<M> transfer(*backend_);
    return transfer.hand_over(
        GOKU_BACKEND::values_by_column(*backend_, transfer.in(input), transfer.in(made),
                                       transfer.in(values, made.edges, "values")));
  }

  BasicSparseMatrix<M> laplacian(const View& graph) override {
    Transfer<M> transfer(*backend_);
    const auto matrix = explicit_laplacian(*backend_, transfer.read(graph).edges);
    return {graph.nodes, transfer.out(matrix.offsets), transfer.out(matrix.columns),
            transfer.out(matrix.values)};
  }

  BasicRewired<M> rewire(const View& graph, const MethodOptions& options) override {
    return in_any_room([&](Transfer<M>& transfer) -> BasicRewired<M> {
      const StepClock clock;
      const InputGraph input =
          read_input(*backend_, transfer.in(graph), traits_of(options).can_be_lean);
      const FeatureTable features =
          read_features(*backend_, transfer.in(graph.features, graph.nodes), graph.nodes);
      check_freedom(*backend_, input, options);
      const Rewiring result =
          run_method(*backend_, input, features, transfer.in(options, graph.nodes), false, clock);
      return {
          transfer.out(result.edges, result.origins),
          result.report,
          transfer.out(edge_types(*backend_, options, result.edges, result.steps, result.nodes)),
          transfer.out(result.steps),
          transfer.out(result.nodes.levels),
          transfer.out(result.nodes.parents)};
    });
  }

  BasicRewiredBatch<M> rewire(const BasicBatchView<M>& batch,
                              const MethodOptions& options) override {
    return in_any_room([&](Transfer<M>& transfer) -> BasicRewiredBatch<M> {
      const BatchRewiring result =
          rewire_batch(*backend_, transfer.read(batch), transfer.in(options, batch.graph.nodes));
      return {
          transfer.out(result.edges, result.origins),
          transfer.out(result.edge_offsets),
          transfer.out(result.before),
          transfer.out(result.after),
          result.report,
          transfer.out(edge_types(*backend_, options, result.edges, result.steps, result.nodes)),
          transfer.out(result.steps),
          transfer.out(result.error_before),
          transfer.out(result.error_after),
          transfer.out(result.node_offsets),
          transfer.out(result.nodes.levels),
          transfer.out(result.nodes.parents)};
    });
  }

  std::shared_ptr<detail::Solver<M>> solver(const View& graph, const Boundary& boundary) override {
    Transfer<M> transfer(*backend_);
    const Boundary local{transfer.in(boundary.ground, graph.nodes, "ground"),
                         transfer.in(boundary.fixed, boundary.fixed_count, "fixed"),
                         boundary.fixed_count};
    const auto solver = std::make_shared<BackendSolver<M>>(backend_, transfer.in(graph), local);
    backend_->synchronize();
    return solver;
  }

  BasicEigenpairs<M> fiedler(const View& graph, const FiedlerOptions& options) override {
    return in_any_room([&](Transfer<M>& transfer) -> BasicEigenpairs<M> {
      const InputGraph input = transfer.read(graph);
      const SmallestPairs pairs =
          smallest_pairs(*backend_, input.edges, transfer.in(options, graph.nodes));
      BasicEigenpairs<M> out;
      out.eigenvalues = pairs.values;
      out.vectors = {graph.nodes, std::ssize(pairs.values), transfer.out(pairs.vectors)};
      out.eigenvalue = pairs.eigenvalue;
      out.residual = pairs.residual;
      out.component_sizes = transfer.out(pairs.component_sizes);
      out.component_eigenvalues = transfer.out(pairs.component_eigenvalues);
      out.iterations = pairs.iterations;
      out.warnings = input.warnings();
      return out;
    });
  }

  BasicResistances<M> effective_resistance(const View& graph,
                                           const ResistanceOptions& options) override {
    return in_any_room([&](Transfer<M>& transfer) -> BasicResistances<M> {
      const InputGraph input = transfer.read(graph);
      const Edges& edges = input.edges;
      const EdgeResistances found = GOKU_BACKEND::edge_resistances(*backend_, edges, options.error,
                                                                   {options.seed, Purpose::sketch});
      const auto origins =
          find_origins(*backend_, input, {edges, sequence(*backend_, edges.count())});
      const ErrorEstimate errors = estimate_errors(*backend_, found);
      return {transfer.out(edges, origins),
              transfer.out(found.values),
              found.columns == 0,
              errors.rms,
              found.columns,
              input.warnings(),
              errors.worst};
    });
  }

  BasicPairResistances<M> estimate_pairs(const View& graph, const BasicPairsView<M>& pairs,
                                         const ResistanceOptions& options) override {
    Transfer<M> transfer(*backend_);
    const InputGraph input = transfer.read(graph);
    const auto values =
        GOKU_BACKEND::estimate_pairs(*backend_, input.edges, transfer.read(pairs, graph.nodes),
                                     options.error, {options.seed, Purpose::sketch});
    return {transfer.out(values), false, options.error, input.warnings()};
  }

  BasicCurvatures<M> curvature(const View& graph, const CurvatureOptions& options) override {
    Transfer<M> transfer(*backend_);
    const InputGraph input = transfer.read(graph);
    const Edges& edges = input.edges;
    const auto values = curvatures(*backend_, edges, options);
    const auto origins =
        find_origins(*backend_, input, {edges, sequence(*backend_, edges.count())});
    return {transfer.out(edges, origins), transfer.out(values), input.warnings()};
  }

  TotalResistance total_resistance(const View& graph, const ResistanceOptions& options) override {
    return in_any_room([&](Transfer<M>& transfer) -> TotalResistance {
      const InputGraph input = transfer.read(graph);
      auto total = measure_total(*backend_, input.edges, options);
      total.warnings = input.warnings();
      return total;
    });
  }

  std::shared_ptr<detail::Sketch<M>> sketch(const View& graph,
                                            const ResistanceOptions& options) override {
    Transfer<M> transfer(*backend_);
    const auto sketch = std::make_shared<BackendSketch<M>>(backend_, transfer.read(graph), options);
    backend_->synchronize();
    return sketch;
  }

  BasicSparsified<M> sparsify(const View& graph, const SparsifyOptions& options) override {
    return in_any_room([&](Transfer<M>& transfer) -> BasicSparsified<M> {
      const InputGraph input = transfer.read(graph);
      std::vector<std::string> warnings = input.warnings();
      const Sparsification result = GOKU_BACKEND::sparsify(
          *backend_, input.edges, transfer.in(graph.features, graph.nodes), options, warnings);
      return {transfer.out(result.sample.edges, find_origins(*backend_, input, result.sample)),
              input.edges.count(), result.draws, result.epsilon, warnings};
    });
  }

  Comparison compare(const View& before, const View& after,
                     const CompareOptions& options) override {
    return in_any_room([&](Transfer<M>& transfer) -> Comparison {
      const InputGraph first = transfer.read(before);
      const InputGraph second = transfer.read(after);
      const CompareOptions local{transfer.in(options.labels, before.nodes, "labels"), options.seed,
                                 options.quick};
      Comparison out = GOKU_BACKEND::compare(*backend_, first.edges, second.edges, local);
      out.warnings = warnings_of_both(first.warnings(), second.warnings());
      return out;
    });
  }

  Likelihood likelihood(const View& observed, const View& latent,
                        const LikelihoodOptions& options) override {
    Transfer<M> transfer(*backend_);
    const InputGraph first = transfer.read(observed);
    const InputGraph second = transfer.read(latent);
    Likelihood out = GOKU_BACKEND::likelihood(*backend_, first.edges, second.edges, options);
    out.warnings = warnings_of_both(first.warnings(), second.warnings());
    return out;
  }

  BasicBatchEigenpairs<M> batch_pairs(const BasicBatchView<M>& view,
                                      const FiedlerOptions& options) override {
    Transfer<M> transfer(*backend_);
    const Batch batch = transfer.read(view);
    const PairsByGraph pairs =
        pairs_by_graph(*backend_, batch, transfer.in(options, view.graph.nodes));
    std::vector<std::string> warnings = batch.input.warnings();
    if (pairs.short_graphs > 0) {
      warnings.push_back(text(pairs.short_graphs, " of the ", view.graphs,
                              " graphs have fewer than ", options.count,
                              " non-zero eigenvalues, and zeros in place of the other vectors"));
    }
    return {{pairs.values.size() / options.count, options.count, transfer.out(pairs.values)},
            {view.graph.nodes, options.count, transfer.out(pairs.vectors)},
            warnings};
  }

  BasicBatchEigenpairs<M> laplacian_encoding(const BasicBatchView<M>& view,
                                             const LaplacianEncodingOptions& options) override {
    Transfer<M> transfer(*backend_);
    const InputGraph input = transfer.read(view).input;
    const PairsByNode pairs = pairs_by_component(*backend_, input.edges, options);
    return {{pairs.values.size() / options.count, options.count, transfer.out(pairs.values)},
            {view.graph.nodes, options.count, transfer.out(pairs.vectors)},
            input.warnings()};
  }

  BasicReturnProbabilities<M> random_walk_encoding(const BasicBatchView<M>& view,
                                                   const RandomWalkOptions& options) override {
    Transfer<M> transfer(*backend_);
    const LocalView local = transfer.in(view.graph);
    const auto offsets = transfer.in(view.node_offsets, view.graphs + 1, "node_offsets");
    const InputGraph input = read_batch(*backend_, local, view.graphs, offsets).input;
    const WalkReturns found = walk_returns(
        *backend_, read_walk_matrix(*backend_, local, input.edges, options.both_directions),
        options);
    return {{view.graph.nodes, options.walk_length, transfer.out(found.values)},
            found.exact,
            input.warnings()};
  }

  BasicTotalResistances<M> batch_totals(const BasicBatchView<M>& view,
                                        const ResistanceOptions& options) override {
    Transfer<M> transfer(*backend_);
    const Batch batch = transfer.read(view);
    const TotalsByGraph totals = totals_by_graph(*backend_, batch, options);
    return {transfer.out(totals.values), transfer.out(totals.standard_errors),
            batch.input.warnings()};
  }

  std::unique_ptr<Predictor> predictor(const View& graph, const TrialData& data) override {
    Transfer<M> transfer(*backend_);
    auto made = make_predictor(backend_, transfer.read(graph), data);
    backend_->synchronize();
    return made;
  }

#ifdef GOKU_BACKEND_CPU
  Diagnosis diagnose(const View& graph, const DiagnoseOptions& options) override {
    Transfer<M> transfer(*backend_);
    const InputGraph input = transfer.read(graph);
    Diagnosis out = cpu::diagnose(*backend_, input.edges, options);
    out.warnings = input.warnings();
    return out;
  }

  BatchDiagnosis diagnose_batch(const BasicBatchView<M>& batch,
                                const DiagnoseOptions& options) override {
    Transfer<M> transfer(*backend_);
    return diagnose_each(*backend_, transfer.read(batch), options);
  }
#else
  Diagnosis diagnose(const View& graph, const DiagnoseOptions& options) override {
    if constexpr (M == Memory::host) return detail::Calls<M>::diagnose(graph, options);
    Transfer<M> transfer(*backend_);
    const InputGraph input = transfer.read(graph);
    Diagnosis out = diagnose_on_host(
        *backend_, input.edges,
        {options.layers, transfer.in(options.labels, graph.nodes, "labels"), options.seed});
    out.warnings = input.warnings();
    return out;
  }
#endif

 private:
  /// Returns call(transfer). A memory plan assumes the GPU's whole memory, of which other programs
  /// may hold much. So if the GPU runs out, the call is tried once more with the plan that needs
  /// the least memory.
  template <class Call>
  auto in_any_room(const Call& call) {
    const auto attempt = [&] {
      Transfer<M> transfer(*backend_);
      return call(transfer);
    };
#ifndef GOKU_BACKEND_CPU
    backend_->ran_out = false;
    try {
      return attempt();
    } catch (...) {
      // With several ranks there is no second try, since the other ranks would not repeat the call.
      if (!backend_->ran_out || backend_->ranks->size > 1) throw;
    }
    backend_->release_memory(false);
    backend_->solves = {};
    backend_->solves.note_fallback("the plan that needs the least memory, since the GPU ran out");
    backend_->memory.set_short(true);
    const std::shared_ptr<void> restore(nullptr, [&](void*) { backend_->memory.set_short(false); });
#endif
    return attempt();
  }

  std::shared_ptr<Backend> backend_;
};

}  // namespace
}  // namespace goku::GOKU_BACKEND

namespace goku::detail {

using GOKU_BACKEND::BackendCalls;

#ifdef GOKU_BACKEND_CPU
Processor make_cpu_processor(const std::shared_ptr<cpu::Backend>& backend) {
  return {Device::cpu, std::make_unique<BackendCalls<Memory::host>>(backend), nullptr,
          &backend->solves};
}

Processor make_cpu_processor(const ContextOptions& options) {
  return make_cpu_processor(std::make_shared<cpu::Backend>(options));
}
#else
Processor make_cuda_processor(const ContextOptions& options) {
  const auto backend = std::make_shared<GOKU_BACKEND::Backend>(options);
  return {Device::cuda, std::make_unique<BackendCalls<Memory::host>>(backend),
          std::make_unique<BackendCalls<Memory::device>>(backend), &backend->solves};
}
#endif

}  // namespace goku::detail
