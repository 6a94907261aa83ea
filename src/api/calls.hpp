#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/arcs.hpp"
#include "core/ranks.hpp"
#include "core/solver_log.hpp"
#include "goku/goku.hpp"
#include "recommend/predictor.hpp"

namespace goku::cpu {
class Backend;
}

namespace goku::detail {

/// The implementation of a ResistanceSketch.
template <Memory M>
class Sketch {
 public:
  virtual ~Sketch() = default;
  virtual Array<double, M> resistances(const BasicPairsView<M>& pairs) = 0;

  std::int64_t nodes = 0;
  std::vector<std::string> warnings;
};

/// The implementation of a LaplacianSolver.
template <Memory M>
class Solver : public Sketch<M> {
 public:
  virtual BasicSolution<M> solve(const BasicMatrixView<M>& b, const SolveOptions& options) = 0;
  /// Makes a solver with these weights, one for each listed edge. The new solver shares as much as
  /// it can with this one.
  virtual std::shared_ptr<Solver> with_weights(RealPointer weights, SolverReport& report) = 0;

  std::int64_t listed_edges = 0;
  std::int64_t fixed_count = 0;
};

/// The public calls on arrays in memory `M`. Their arguments have passed the checks that need no
/// look at the arrays.
template <Memory M>
class Calls {
 public:
  using View = BasicGraphView<M>;

  virtual ~Calls() = default;
  /// From now on, calls share their work with these ranks.
  virtual void join(const std::shared_ptr<Ranks>& /*ranks*/) {}
  /// Returns to the system the memory that is kept for later calls. Pinned memory is freed only if
  /// `unpins` is set, since freeing it waits for every stream of the GPU.
  virtual void release_memory(bool /*unpins*/) {}
  /// Whether the CPU can use a sparse factor, or LASER's local search. Both do far less work than a
  /// GPU's way, so an automatic context asks the CPU's calls before it chooses a GPU.
  virtual bool may_factor_for(const View& /*graph*/, double /*error*/) { return false; }
  virtual bool has_local_orbits(const View& /*graph*/, const LaserOptions& /*options*/) {
    return false;
  }
  /// False once the calling thread has made another GPU current.
  [[nodiscard]] virtual bool is_current() const { return true; }
  /// api/arcs.hpp describes these two.
  virtual Arcs list_arcs(const View& input, const MadeGraph& made, ArcRule rule) = 0;
  virtual SharedArray<double> values_by_column(const View& input, const MadeGraph& made,
                                               const double* values) = 0;
  virtual BasicSparseMatrix<M> laplacian(const View& graph) = 0;
  virtual BasicRewired<M> rewire(const View& graph, const MethodOptions& options) = 0;
  virtual BasicRewiredBatch<M> rewire(const BasicBatchView<M>& batch,
                                      const MethodOptions& options) = 0;
  virtual std::shared_ptr<Solver<M>> solver(const View& graph, const Boundary& boundary) = 0;
  virtual BasicEigenpairs<M> fiedler(const View& graph, const FiedlerOptions& options) = 0;
  virtual BasicResistances<M> effective_resistance(const View& graph,
                                                   const ResistanceOptions& options) = 0;
  /// By default the pairs are solved exactly, which serves a device that has no estimates.
  virtual BasicPairResistances<M> estimate_pairs(const View& graph, const BasicPairsView<M>& pairs,
                                                 const ResistanceOptions& /*options*/) {
    return solve_pairs(graph, pairs);
  }
  BasicPairResistances<M> solve_pairs(const View& graph, const BasicPairsView<M>& pairs) {
    const auto exact = solver(graph, {});
    return {exact->resistances(pairs), true, 0, exact->warnings};
  }
  virtual BasicCurvatures<M> curvature(const View& graph, const CurvatureOptions& options) = 0;
  virtual TotalResistance total_resistance(const View& graph, const ResistanceOptions& options) = 0;
  virtual std::shared_ptr<Sketch<M>> sketch(const View& graph,
                                            const ResistanceOptions& options) = 0;
  virtual BasicSparsified<M> sparsify(const View& graph, const SparsifyOptions& options) = 0;
  virtual Comparison compare(const View& before, const View& after,
                             const CompareOptions& options) = 0;
  virtual Likelihood likelihood(const View& observed, const View& latent,
                                const LikelihoodOptions& options) = 0;
  virtual BasicBatchEigenpairs<M> laplacian_encoding(const BasicBatchView<M>& batch,
                                                     const LaplacianEncodingOptions& options) = 0;
  virtual BasicReturnProbabilities<M> random_walk_encoding(const BasicBatchView<M>& batch,
                                                           const RandomWalkOptions& options) = 0;

  // A device that lacks one of the following calls keeps the default, which throws DeviceError.
  virtual BasicBatchEigenpairs<M> batch_pairs(const BasicBatchView<M>&, const FiedlerOptions&) {
    throw DeviceError("this device finds the eigenpairs of one graph at a time");
  }
  virtual BasicTotalResistances<M> batch_totals(const BasicBatchView<M>&,
                                                const ResistanceOptions&) {
    throw DeviceError("this device finds the total resistance of one graph at a time");
  }
  virtual std::unique_ptr<Predictor> predictor(const View&, const TrialData&) {
    throw DeviceError("recommend runs only on the cpu and on cuda");
  }
  virtual Diagnosis diagnose(const View&, const DiagnoseOptions&) {
    throw DeviceError("diagnose runs only on the cpu");
  }
  virtual BatchDiagnosis diagnose_batch(const BasicBatchView<M>&, const DiagnoseOptions&) {
    throw DeviceError("diagnose runs only on the cpu");
  }
};

/// The calls on one device.
struct Processor {
  Device device = Device::cpu;
  std::unique_ptr<Calls<Memory::host>> host_calls;
  /// Null unless the device is a GPU.
  std::unique_ptr<Calls<Memory::device>> device_calls = nullptr;
  /// The log that the calls write to. It is null for the reference, whose solver is always dense.
  SolverLog* solves = nullptr;
};

Processor make_cpu_processor(const ContextOptions& options);
Processor make_cpu_processor(const std::shared_ptr<cpu::Backend>& backend);
/// Throws DeviceError where there is no GPU that loads goku's kernels, or the build has no CUDA.
Processor make_cuda_processor(const ContextOptions& options);
Processor make_reference_processor();

}  // namespace goku::detail
