#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "api/calls.hpp"

namespace goku::test {

/// The CPU's calls, with the numbers of every result multiplied by a factor.
class FaultyCalls : public detail::Calls<Memory::host> {
 public:
  explicit FaultyCalls(double factor) : factor_(factor) {}

  Arcs list_arcs(const View& input, const MadeGraph& made, ArcRule rule) override {
    return real_->list_arcs(input, made, rule);
  }
  SharedArray<double> values_by_column(const View& input, const MadeGraph& made,
                                       const double* values) override {
    return real_->values_by_column(input, made, values);
  }
  SparseMatrix laplacian(const View& graph) override {
    return spoiled(real_->laplacian(graph), [](auto& out) { return &out.values; });
  }
  Rewired rewire(const View& graph, const MethodOptions& options) override {
    return spoiled(real_->rewire(graph, options), kWeights);
  }
  RewiredBatch rewire(const BatchView& batch, const MethodOptions& options) override {
    return spoiled(real_->rewire(batch, options), kWeights);
  }
  std::shared_ptr<detail::Solver<Memory::host>> solver(const View& graph,
                                                       const Boundary& boundary) override {
    return std::make_shared<FaultySolver>(real_->solver(graph, boundary), factor_);
  }
  std::shared_ptr<detail::Sketch<Memory::host>> sketch(const View& graph,
                                                       const ResistanceOptions&) override {
    return solver(graph, {});
  }
  Eigenpairs fiedler(const View& graph, const FiedlerOptions& options) override {
    return spoiled(real_->fiedler(graph, options), [](auto& out) { return &out.vectors.values; });
  }
  Resistances effective_resistance(const View& graph, const ResistanceOptions& options) override {
    return spoiled(real_->effective_resistance(graph, options),
                   [](auto& out) { return &out.values; });
  }
  Curvatures curvature(const View& graph, const CurvatureOptions& options) override {
    return spoiled(real_->curvature(graph, options), [](auto& out) { return &out.values; });
  }
  TotalResistance total_resistance(const View& graph, const ResistanceOptions& options) override {
    return {factor_ * real_->total_resistance(graph, options).value};
  }
  Sparsified sparsify(const View& graph, const SparsifyOptions& options) override {
    return spoiled(real_->sparsify(graph, options), kWeights);
  }
  Comparison compare(const View& before, const View& after,
                     const CompareOptions& options) override {
    return spoiled(real_->compare(before, after, options),
                   [](auto& out) { return &out.after.spectrum; });
  }
  Likelihood likelihood(const View& observed, const View& latent,
                        const LikelihoodOptions& options) override {
    Likelihood out = real_->likelihood(observed, latent, options);
    out.log_likelihood *= factor_;
    return out;
  }
  BatchEigenpairs laplacian_encoding(const BatchView& batch,
                                     const LaplacianEncodingOptions& options) override {
    return spoiled(real_->laplacian_encoding(batch, options),
                   [](auto& out) { return &out.vectors.values; });
  }
  ReturnProbabilities random_walk_encoding(const BatchView& batch,
                                           const RandomWalkOptions& options) override {
    return spoiled(real_->random_walk_encoding(batch, options),
                   [](auto& out) { return &out.values.values; });
  }
  BatchEigenpairs batch_pairs(const BatchView& batch, const FiedlerOptions& options) override {
    return spoiled(real_->batch_pairs(batch, options),
                   [](auto& out) { return &out.vectors.values; });
  }
  TotalResistances batch_totals(const BatchView& batch, const ResistanceOptions& options) override {
    return spoiled(real_->batch_totals(batch, options), [](auto& out) { return &out.values; });
  }
  Diagnosis diagnose(const View& graph, const DiagnoseOptions& options) override {
    return spoiled(real_->diagnose(graph, options),
                   [](auto& out) { return &out.worst_resistances; });
  }
  std::unique_ptr<Predictor> predictor(const View& graph, const TrialData& data) override {
    return std::make_unique<FaultyPredictor>(real_->predictor(graph, data), factor_);
  }

 private:
  static constexpr auto kWeights = [](auto& out) { return &out.graph.weights; };

  class FaultySolver final : public detail::Solver<Memory::host> {
   public:
    FaultySolver(std::shared_ptr<Solver> real, double factor)
        : real_(std::move(real)), factor_(factor) {
      nodes = real_->nodes;
    }
    Solution solve(const MatrixView& b, const SolveOptions& options) override {
      Solution out = real_->solve(b, options);
      for (double& value : out.x.values) value *= factor_;
      return out;
    }
    std::shared_ptr<Solver> with_weights(RealPointer weights, SolverReport& report) override {
      return std::make_shared<FaultySolver>(real_->with_weights(weights, report), factor_);
    }
    std::vector<double> resistances(const PairsView& pairs) override {
      std::vector<double> out = real_->resistances(pairs);
      for (double& value : out) value *= factor_;
      return out;
    }

   private:
    std::shared_ptr<Solver> real_;
    double factor_;
  };

  /// A perfect fit has no errors to multiply, so this adds to them.
  class FaultyPredictor final : public Predictor {
   public:
    FaultyPredictor(std::unique_ptr<Predictor> real, double factor)
        : real_(std::move(real)), factor_(factor) {
      edges = real_->edges;
    }
    HostPanels errors(const Rewired* rewired, Network network, Index layers, int draw) override {
      HostPanels out = real_->errors(rewired, network, layers, draw);
      out.at(0).at(0) += factor_ - 1;
      return out;
    }

   private:
    std::unique_ptr<Predictor> real_;
    double factor_;
  };

  template <class Result, class Numbers>
  Result spoiled(Result result, const Numbers& numbers) const {
    for (double& value : *numbers(result)) value *= factor_;
    return result;
  }

  double factor_;
  std::unique_ptr<Calls> real_ = detail::make_cpu_processor(ContextOptions{}).host_calls;
};

}  // namespace goku::test
