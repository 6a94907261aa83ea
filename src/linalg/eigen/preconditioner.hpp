#pragma once

#include <optional>
#include <span>
#include <tuple>

#include "linalg/eigen/estimate.hpp"
#include "linalg/eigen/operator.hpp"
#include "linalg/solver.hpp"

namespace goku::GOKU_BACKEND {

template <class T>
using EigenPanel = Panel<T, kEigenWidth>;

/// Turns LOBPCG's residuals r into directions y ≈ (L − σM)⁺r.
///
/// A small world takes a few Chebyshev steps on D⁻¹(L − σM), with σ just under each column's
/// eigenvalue. They need no set-up and no sums over the graph. Any other graph takes a cycle of the
/// Laplacian solver, and so does a small world on which the steps turn out to be slow.
class EigenPreconditioner {
 public:
  /// `system` is the graph's System, if the caller has set it up. `problem` and `system` must
  /// outlive the preconditioner. LOBPCG's own arrays take `block_bytes` for each node, and a solver
  /// cannot use that memory.
  EigenPreconditioner(Backend& backend, const EigenProblem& problem, const System* system,
                      double block_bytes);

  [[nodiscard]] bool uses_solver() const { return uses_solver_; }
  [[nodiscard]] bool suits_fp32() const { return suits_fp32_; }
  /// The matrices exist in fp32 only if suits_fp32().
  template <class T>
  [[nodiscard]] const EigenOperator<T>& matrices() const {
    return std::get<EigenOperator<T>>(matrices_);
  }
  [[nodiscard]] double total_mass() const { return total_mass_; }
  [[nodiscard]] double mean_degree() const { return mean_degree_; }

  /// Chooses how to precondition the next step of a block, which has taken `steps` so far.
  void adapt(std::span<const Estimate> block, int wanted, int steps);
  /// Makes later cycles run in fp64.
  void leave_fp32();

  /// Sets y, up to a constant. `estimates` are those of r's columns, and `spare` is overwritten.
  template <class T>
  void apply(const EigenPanel<T>& r, const Buffer<Estimate>& estimates, const EigenPanel<T>& y,
             const EigenPanel<T>& spare);

  /// Records the path for the report of the current call.
  void note_path() const;

 private:
  /// The nodes that are joined to all others, such as virtual nodes.
  struct Hubs {
    Buffer<std::uint8_t> is_hub;
    /// A lower bound on the eigenvalues after 0. It is the least ratio, over the other nodes, of a
    /// node's weight to the hubs to the node's mass. It is 0 if there are no hubs.
    double floor = 0;
  };

  void set_up_solver();

  Backend& backend_;
  const EigenProblem& problem_;
  std::tuple<EigenOperator<float>, EigenOperator<double>> matrices_;
  double block_bytes_;
  double total_mass_ = 0;
  double mean_degree_ = 0;
  /// The least degree over its node's mass.
  double least_degree_ = 0;
  bool suits_fp32_ = false;
  bool cycles_in_fp32_ = false;
  bool uses_solver_ = false;
  int chebyshev_steps_ = 3;
  /// The steps damp the spectrum of D⁻¹(L − σM) from here up to 2.
  double damped_from_ = 0.125;
  Hubs hubs_;
  const System* system_;
  std::optional<System> own_system_;
  std::optional<PanelSolver<float, kEigenWidth>> solver_fp32_;
  std::optional<PanelSolver<double, kEigenWidth>> solver_fp64_;
};

}  // namespace goku::GOKU_BACKEND
