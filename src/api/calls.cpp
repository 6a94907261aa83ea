// The public functions: check the arguments, and pass them to the context's engine.

#include "api/cost.hpp"
#include "api/engine.hpp"
#include "api/tool_options.hpp"
#include "core/input_checks.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "recommend/trials.hpp"
#include "rewire/catalog.hpp"

namespace goku {
namespace {

template <Memory M>
cost::Size size_of(const BasicGraphView<M>& graph) {
  return {double(graph.nodes), double(graph.edges)};
}

template <Memory M>
detail::Calls<M>& calls(const Context& context, const BasicGraphView<M>& graph,
                        [[maybe_unused]] double cpu_seconds) {
  check_shape(as_local(graph));
  if constexpr (M == Memory::host) {
    return context.engine()->host_calls(cpu_seconds);
  } else {
    return context.engine()->device_calls();
  }
}

template <Memory M>
detail::Calls<M>& calls(const Context& context, const BasicGraphView<M>& first,
                        const BasicGraphView<M>& second, double cpu_seconds) {
  check_shape(as_local(second));
  if (first.nodes != second.nodes) {
    throw InputError(
        text("the graphs must have the same nodes, but have ", first.nodes, " and ", second.nodes));
  }
  return calls(context, first, cpu_seconds);
}

/// The calls for `work`, a method or a kind of curvature that some devices lack. An automatic
/// context then takes the CPU, and any other throws DeviceError.
template <Memory M, class Work>
detail::Calls<M>& calls_for(const Work& work, std::string_view label, const Context& context,
                            const BasicGraphView<M>& graph, double cpu_seconds) {
  if constexpr (M == Memory::host) {
    if (context.engine()->is_automatic() && !runs_on(work, Device::cuda)) {
      check_shape(as_local(graph));
      return context.engine()->cpu_calls();
    }
  }
  detail::Calls<M>& chosen = calls(context, graph, cpu_seconds);
  if (runs_on(work, context.last_device())) return chosen;
  throw DeviceError(text(label, " does not run on the ", name(context.last_device()),
                         " device; it runs on the cpu, with host arrays"));
}

/// The CPU's time, for choosing the device. `seconds` is the estimate if the CPU works in the same
/// way as a GPU. in_less(the CPU's calls) returns an estimate that allows for the CPU's shortcuts.
/// Since in_less() reads the graph, it is called only if its answer decides the device.
template <Memory M, class InLess>
double after_asking_the_cpu([[maybe_unused]] const Context& context, const BasicGraphView<M>& graph,
                            double seconds, [[maybe_unused]] const InLess& in_less) {
  check_shape(as_local(graph));
  if constexpr (M == Memory::host) {
    if (context.engine()->might_leave_cpu(seconds)) return in_less(context.engine()->cpu_calls());
  }
  return seconds;
}

template <Memory M>
detail::Calls<M>& calls_for_resistances(const Context& context, const BasicGraphView<M>& graph,
                                        double error) {
  const double by_solves = cost::of_resistances(size_of(graph), error);
  return calls(context, graph, after_asking_the_cpu(context, graph, by_solves, [&](auto& on_cpu) {
                 return on_cpu.may_factor_for(graph, error)
                            ? cost::of_factor_beyond_gpu(size_of(graph), error)
                            : by_solves;
               }));
}

/// LASER takes linear time on the CPU where nodes have small surroundings, and n·m on a GPU.
template <Memory M>
double seconds_of_method(const Context& context, const BasicGraphView<M>& graph,
                         const MethodOptions& options, double seconds) {
  const auto* laser = std::get_if<LaserOptions>(&options);
  if (laser == nullptr) return seconds;
  return after_asking_the_cpu(context, graph, seconds, [&](auto& on_cpu) {
    return on_cpu.has_local_orbits(graph, *laser) ? 0 : seconds;
  });
}

template <Memory M>
BasicPairsView<M> checked(const BasicPairsView<M>& pairs) {
  check_range<Index>("the number of pairs", pairs.count, 0, kMaxCount);
  if (pairs.count > 0 && !(pairs.sources && pairs.targets)) {
    throw InputError(text("there are ", pairs.count, " pairs, but `sources` or `targets` is null"));
  }
  return pairs;
}

/// The graph, without its features if the method ignores features.
template <Memory M>
BasicGraphView<M> as_seen_by(const MethodOptions& options, BasicGraphView<M> graph) {
  if (traits_of(options).features == FeatureUse::ignored) graph.features = {};
  return graph;
}

template <Memory M>
void check_batch(const BasicBatchView<M>& batch) {
  check_range<Index>("the number of graphs", batch.graphs, 0, kMaxCount);
  check_range<Index>("the number of a batch's edges", batch.graph.edges, 0, kMaxCount);
  if (!batch.node_offsets) throw InputError("the batch's `node_offsets` is null");
}

/// The checked batch without its features and protected edges, which the analyses do not use.
template <Memory M>
BasicBatchView<M> edges_of(BasicBatchView<M> batch) {
  check_batch(batch);
  batch.graph.features = {};
  batch.graph.protected_edges = nullptr;
  return batch;
}

detail::Calls<Memory::host>& calls_to_diagnose(const Context& context, const GraphView& graph) {
  check_shape(graph);
  return context.engine()->is_automatic() ? context.engine()->cpu_calls()
                                          : calls(context, graph, 0);
}

template <class Options>
void check_options(Options options) {
  check_ranges(options_of(options));
}

void check_pair_options(const FiedlerOptions& options) {
  check_options(options);
  if (options.mass && options.normalized)
    throw InputError(
        "mass and normalized exclude each other: normalized takes the degrees as mass");
}

/// The result of the context's last call, with the report of its solves.
template <class Result>
Result reported(const Context& context, Result result) {
  if constexpr (requires { result.report; }) {
    result.report.solver = context.engine()->solver_report();
  } else {
    result.solver = context.engine()->solver_report();
  }
  return result;
}

}  // namespace

template <Memory M>
BasicSparseMatrix<M> laplacian(const Context& context, const BasicGraphView<M>& graph) {
  return calls(context, graph, cost::of_edges(size_of(graph), cost::kLaplacian)).laplacian(graph);
}

template <Memory M>
BasicRewired<M> detail::rewire(const Context& context, const BasicGraphView<M>& graph,
                               const MethodOptions& options) {
  check_method(options, graph.features.columns > 0 || graph.nodes == 0);
  return reported(context, calls_for(options, name(options), context, graph,
                                     seconds_of_method(context, graph, options,
                                                       cost::of_method(size_of(graph), options)))
                               .rewire(as_seen_by(options, graph), options));
}

template <Memory M>
BasicRewiredBatch<M> detail::rewire(const Context& context, const BasicBatchView<M>& batch,
                                    const MethodOptions& options) {
  check_method(options, batch.graph.features.columns > 0 || batch.graph.nodes == 0);
  check_batch(batch);
  const double graphs = std::max(1.0, double(batch.graphs));
  const cost::Size mean{double(batch.graph.nodes) / graphs, double(batch.graph.edges) / graphs};
  return reported(
      context,
      calls_for(
          options, name(options), context, batch.graph,
          seconds_of_method(context, batch.graph, options, cost::of_batch(mean, graphs, options)))
          .rewire({as_seen_by(options, batch.graph), batch.graphs, batch.node_offsets}, options));
}

template <Memory M>
BasicRewired<M> rewire(const Context& context, const BasicGraphView<M>& graph,
                       const RewireOptions& options) {
  return detail::rewire(context, graph, MethodOptions(options));
}

template <Memory M>
BasicRewiredBatch<M> rewire(const Context& context, const BasicBatchView<M>& batch,
                            const RewireOptions& options) {
  return detail::rewire(context, batch, MethodOptions(options));
}

template <Memory M>
BasicLaplacianSolver<M>::BasicLaplacianSolver(const Context& context,
                                              const BasicGraphView<M>& graph,
                                              const Boundary& boundary) {
  check_range<Index>("the number of fixed nodes", boundary.fixed_count, 0, kMaxCount);
  if (boundary.fixed_count > 0 && !boundary.fixed)
    throw InputError(text("there are ", boundary.fixed_count, " fixed nodes, but `fixed` is null"));
  solver_ =
      calls(context, graph, cost::of_edges(size_of(graph), cost::kSolver)).solver(graph, boundary);
  solver_->listed_edges = graph.edges;
  solver_->fixed_count = boundary.fixed_count;
}

namespace {

template <Memory M, class Real>
SolverReport replace_weights(std::shared_ptr<detail::Solver<M>>& solver,
                             std::span<const Real> weights) {
  if (std::ssize(weights) != solver->listed_edges) {
    throw InputError(text("there are ", weights.size(), " weights, but the graph listed ",
                          solver->listed_edges, " edges"));
  }
  SolverReport report;
  solver = solver->with_weights(weights.data(), report);
  return report;
}

}  // namespace

template <Memory M>
SolverReport BasicLaplacianSolver<M>::set_weights(std::span<const double> weights) {
  return replace_weights(solver_, weights);
}

template <Memory M>
SolverReport BasicLaplacianSolver<M>::set_weights(std::span<const float> weights) {
  return replace_weights(solver_, weights);
}

template <Memory M>
BasicSolution<M> BasicLaplacianSolver<M>::solve(const BasicMatrixView<M>& b,
                                                const SolveOptions& options) const {
  check_options(options);
  check_range<Index>("the number of right-hand sides", b.columns, 0, kMaxCount);
  if (b.rows != solver_->nodes) {
    throw InputError(text("the right-hand side has ", b.rows, " rows, but the graph has ",
                          solver_->nodes, " nodes"));
  }
  if (b.rows * b.columns > 0 && !b.values)
    throw InputError("the right-hand side's `values` is null");
  if (options.values && solver_->fixed_count == 0)
    throw InputError("there are values, but the solver has no fixed nodes");
  BasicSolution<M> out = solver_->solve(b, options);
  if (out.residual > options.tolerance) {
    out.warnings.push_back(text("the residual is ", out.residual, ", above the tolerance of ",
                                options.tolerance,
                                out.iterations >= options.max_iterations.value_or(kMaxCount)
                                    ? ", at max_iterations"
                                    : ": with these weights, rounding x to fp64 allows no less"));
  }
  return out;
}

template <Memory M>
Array<double, M> BasicLaplacianSolver<M>::resistances(const BasicPairsView<M>& pairs) const {
  return solver_->resistances(checked(pairs));
}

template <Memory M>
const std::vector<std::string>& BasicLaplacianSolver<M>::warnings() const {
  return solver_->warnings;
}

template <Memory M>
BasicEigenpairs<M> fiedler(const Context& context, const BasicGraphView<M>& graph,
                           const FiedlerOptions& options) {
  check_pair_options(options);
  BasicEigenpairs<M> out = reported(
      context,
      calls(context, graph, cost::of_fiedler(size_of(graph), options)).fiedler(graph, options));
  if (out.vectors.columns < options.count) {
    out.warnings.push_back(text("the graph has only ", out.vectors.columns,
                                options.zeros ? "" : " non-zero", " eigenvalues, not ",
                                options.count));
  }
  return out;
}

template <Memory M>
BasicResistances<M> effective_resistance(const Context& context, const BasicGraphView<M>& graph,
                                         const ResistanceOptions& options) {
  check_options(options);
  return reported(
      context,
      calls_for_resistances(context, graph, options.error).effective_resistance(graph, options));
}

template <Memory M>
BasicPairResistances<M> pair_resistances(const Context& context, const BasicGraphView<M>& graph,
                                         const BasicPairsView<M>& pairs,
                                         const ResistanceOptions& options) {
  check_options(options);
  const auto solves = double(checked(pairs).count);
  const double exactly = cost::of_edges(size_of(graph), cost::kOneSolve * solves);
  // A sketch has 2/error² columns.
  if (options.error < kLeastSketchError ||
      kRoughSolvesPerExactSolve * solves <= 2 / square(options.error)) {
    return reported(context, calls(context, graph, exactly).solve_pairs(graph, pairs));
  }
  return reported(context, calls(context, graph, cost::of_sketch(size_of(graph), options.error))
                               .estimate_pairs(graph, pairs, options));
}

template <Memory M>
BasicCurvatures<M> curvature(const Context& context, const BasicGraphView<M>& graph,
                             const CurvatureOptions& options) {
  const CurvatureKind kind = options.kind;
  check_options(options);
  if (options.idleness != 0 && kind != CurvatureKind::ollivier) {
    throw InputError(text(name(kind), " curvature takes no idleness; ollivier does"));
  }
  return reported(context, calls_for(kind, text(name(kind), " curvature"), context, graph,
                                     cost::of_edges(size_of(graph), cost::kCurvature))
                               .curvature(graph, options));
}

template <Memory M>
TotalResistance total_resistance(const Context& context, const BasicGraphView<M>& graph,
                                 const ResistanceOptions& options) {
  check_options(options);
  return reported(
      context,
      calls_for_resistances(context, graph, options.error).total_resistance(graph, options));
}

template <Memory M>
BasicResistanceSketch<M>::BasicResistanceSketch(const Context& context,
                                                const BasicGraphView<M>& graph,
                                                const ResistanceOptions& options) {
  check_range("a sketch's error", options.error, kLeastSketchError, 0.5);
  sketch_ =
      calls(context, graph, cost::of_sketch(size_of(graph), options.error)).sketch(graph, options);
}

template <Memory M>
Array<double, M> BasicResistanceSketch<M>::resistances(const BasicPairsView<M>& pairs) const {
  return sketch_->resistances(checked(pairs));
}

template <Memory M>
const std::vector<std::string>& BasicResistanceSketch<M>::warnings() const {
  return sketch_->warnings;
}

template <Memory M>
BasicSparsified<M> sparsify(const Context& context, const BasicGraphView<M>& graph,
                            const SparsifyOptions& options) {
  check_options(options);
  if (options.epsilon.has_value() == options.edges.has_value()) {
    throw InputError("sparsify needs exactly one of epsilon and edges");
  }
  if (graph.protected_edges != nullptr) {
    throw InputError("sparsify takes no protected edges; the method goku-sparsify does");
  }
  if (options.sampling == Sampling::uss && graph.features.columns > 0) {
    throw InputError("USS sampling takes no features; ISS does");
  }
  return reported(context, calls(context, graph, cost::of_edges(size_of(graph), cost::kRewire))
                               .sparsify(graph, options));
}

template <Memory M>
Comparison compare(const Context& context, const BasicGraphView<M>& before,
                   const BasicGraphView<M>& after, const CompareOptions& options) {
  return reported(context, calls(context, before, after, cost::of_comparison(size_of(before)))
                               .compare(before, after, options));
}

template <Memory M>
Likelihood likelihood(const Context& context, const BasicGraphView<M>& observed,
                      const BasicGraphView<M>& latent, const LikelihoodOptions& options) {
  check_options(options);
  return reported(context, calls(context, observed, latent, cost::of_fiedler(size_of(latent), {}))
                               .likelihood(observed, latent, options));
}

template <Memory M>
BasicBatchEigenpairs<M> fiedler(const Context& context, const BasicBatchView<M>& batch,
                                const FiedlerOptions& options) {
  check_pair_options(options);
  if (options.zeros) throw InputError("zeros is for one graph, and not for a batch");
  return reported(context,
                  calls(context, batch.graph, cost::of_fiedler(size_of(batch.graph), options))
                      .batch_pairs(edges_of(batch), options));
}

template <Memory M>
BasicBatchEigenpairs<M> laplacian_encoding(const Context& context, const BasicBatchView<M>& batch,
                                           std::int64_t count, bool eigenvalues) {
  return laplacian_encoding(context, batch,
                            LaplacianEncodingOptions{.count = count, .eigenvalues = eigenvalues});
}

template <Memory M>
BasicBatchEigenpairs<M> laplacian_encoding(const Context& context, const BasicBatchView<M>& batch,
                                           const LaplacianEncodingOptions& options) {
  check_options(options);
  const double seconds = cost::of_fiedler(size_of(batch.graph), {.count = options.count});
  return reported(
      context, calls(context, batch.graph, seconds).laplacian_encoding(edges_of(batch), options));
}

template <Memory M>
BasicReturnProbabilities<M> random_walk_encoding(const Context& context,
                                                 const BasicBatchView<M>& batch,
                                                 const RandomWalkOptions& options) {
  check_options(options);
  if (options.error && *options.error != 0)
    check_range("an error other than 0", *options.error, 0.001, 0.5);
  const double seconds = cost::of_walks(size_of(batch.graph), double(batch.graphs), options);
  return reported(
      context, calls(context, batch.graph, seconds).random_walk_encoding(edges_of(batch), options));
}

template <Memory M>
BasicTotalResistances<M> total_resistance(const Context& context, const BasicBatchView<M>& batch,
                                          const ResistanceOptions& options) {
  check_options(options);
  return reported(context, calls(context, batch.graph,
                                 cost::of_resistances(size_of(batch.graph), options.error))
                               .batch_totals(edges_of(batch), options));
}

Diagnosis diagnose(const Context& context, const GraphView& graph, const DiagnoseOptions& options) {
  check_options(options);
  return reported(context, calls_to_diagnose(context, graph).diagnose(graph, options));
}

Diagnosis diagnose(const Context& context, const DeviceGraphView& graph,
                   const DiagnoseOptions& options) {
  check_options(options);
  return reported(context, calls(context, graph, 0).diagnose(graph, options));
}

BatchDiagnosis diagnose(const Context& context, const BatchView& batch,
                        const DiagnoseOptions& options) {
  check_options(options);
  return reported(context,
                  calls_to_diagnose(context, batch.graph).diagnose_batch(edges_of(batch), options));
}

Recommendation recommend(const Context& context, const GraphView& graph, const Task& task,
                         const RecommendOptions& options) {
  check_options(options);
  const double seconds = cost::of_recommendation(size_of(graph));
  detail::Calls<Memory::host>& chosen = calls(context, graph, seconds);
  const Device device = context.last_device();
  const Context host(context.engine()->host_options());
  Recommendation out =
      run_trials({host.engine()->host_options(),
                  [&](const MethodOptions& method) {
                    return detail::rewire(runs_on(method, device) ? context : host, graph, method);
                  },
                  [&](const TrialData& data) { return chosen.predictor(graph, data); }},
                 graph, task, options);
  // Each rewiring chose its own device. Choosing again makes last_device() report the device that
  // ran the trials.
  context.engine()->host_calls(seconds);
  return out;
}

// NOLINTBEGIN(bugprone-macro-parentheses): M is a template argument.
#define GOKU_INSTANTIATE(M)                                                                        \
  template class BasicLaplacianSolver<M>;                                                          \
  template class BasicResistanceSketch<M>;                                                         \
  template BasicSparseMatrix<M> laplacian(const Context&, const BasicGraphView<M>&);               \
  template BasicRewired<M> rewire(const Context&, const BasicGraphView<M>&, const RewireOptions&); \
  template BasicRewiredBatch<M> rewire(const Context&, const BasicBatchView<M>&,                   \
                                       const RewireOptions&);                                      \
  template BasicRewired<M> detail::rewire(const Context&, const BasicGraphView<M>&,                \
                                          const MethodOptions&);                                   \
  template BasicRewiredBatch<M> detail::rewire(const Context&, const BasicBatchView<M>&,           \
                                               const MethodOptions&);                              \
  template BasicEigenpairs<M> fiedler(const Context&, const BasicGraphView<M>&,                    \
                                      const FiedlerOptions&);                                      \
  template BasicBatchEigenpairs<M> fiedler(const Context&, const BasicBatchView<M>&,               \
                                           const FiedlerOptions&);                                 \
  template BasicBatchEigenpairs<M> laplacian_encoding(const Context&, const BasicBatchView<M>&,    \
                                                      std::int64_t, bool);                         \
  template BasicBatchEigenpairs<M> laplacian_encoding(const Context&, const BasicBatchView<M>&,    \
                                                      const LaplacianEncodingOptions&);            \
  template BasicReturnProbabilities<M> random_walk_encoding(                                       \
      const Context&, const BasicBatchView<M>&, const RandomWalkOptions&);                         \
  template BasicTotalResistances<M> total_resistance(const Context&, const BasicBatchView<M>&,     \
                                                     const ResistanceOptions&);                    \
  template BasicResistances<M> effective_resistance(const Context&, const BasicGraphView<M>&,      \
                                                    const ResistanceOptions&);                     \
  template BasicPairResistances<M> pair_resistances(const Context&, const BasicGraphView<M>&,      \
                                                    const BasicPairsView<M>&,                      \
                                                    const ResistanceOptions&);                     \
  template BasicCurvatures<M> curvature(const Context&, const BasicGraphView<M>&,                  \
                                        const CurvatureOptions&);                                  \
  template TotalResistance total_resistance(const Context&, const BasicGraphView<M>&,              \
                                            const ResistanceOptions&);                             \
  template BasicSparsified<M> sparsify(const Context&, const BasicGraphView<M>&,                   \
                                       const SparsifyOptions&);                                    \
  template Comparison compare(const Context&, const BasicGraphView<M>&, const BasicGraphView<M>&,  \
                              const CompareOptions&);                                              \
  template Likelihood likelihood(const Context&, const BasicGraphView<M>&,                         \
                                 const BasicGraphView<M>&, const LikelihoodOptions&)
// NOLINTEND(bugprone-macro-parentheses)

GOKU_INSTANTIATE(Memory::host);
GOKU_INSTANTIATE(Memory::device);

}  // namespace goku
