#pragma once

#include <petscksp.h>

#include "partition/components.hpp"
#include "partition/laplacian.hpp"

namespace goku::cpu::partition {

/// Solves with a partitioned graph's Laplacian by PETSc's KSP.
///
/// Unless the user's options name a preconditioner, it first tries conjugate gradients with
/// Jacobi's, which needs no set-up and is the quicker on a small world. Once that proves slow,
/// algebraic multigrid replaces it for good.
class PartedSolver {
 public:
  /// What is known of a graph before it is solved with.
  enum class Shape { unknown, small_world, needs_multigrid };
  /// The norm of a residual r: its length, or √(rᵀD⁻¹r), which no scaling of the weights changes.
  enum class Norm { plain, by_degree };

  /// The values of the owned nodes.
  struct Solution {
    Buffer<double> x;
    /// b − Lx.
    Buffer<double> residual;
  };

  PartedSolver(const Part& part, const SharedComponents& components, Shape shape);

  /// Solves Lx = b, for a b that sums to 0 on each component, until the norm of the true residual
  /// is at most `target`. That is checked here, whatever method the user's options choose. Throws
  /// ConvergenceError if it cannot be reached.
  Solution solve(const Buffer<double>& b, Norm norm, double target);

  /// Makes `values` sum to 0 on each component, by taking from each node in proportion to its
  /// degree.
  void balance(const Buffer<double>& values) const;
  [[nodiscard]] double norm_of(const Buffer<double>& values, Norm norm) const;
  [[nodiscard]] Shape shape() const { return shape_; }
  /// The weighted degree of each owned node.
  [[nodiscard]] const Buffer<double>& degree() const { return degree_; }

 private:
  using VectorOwner = PetscOwner<Vec, VecDestroy>;

  void set_up();
  /// Adds to x a solution for `residual`, in the solver's own norm `reduction` times as close as 0
  /// is, and sets `residual` anew. Returns false, and changes nothing, if Jacobi has been given up.
  bool improve(const Buffer<double>& b, const Solution& solution, double reduction);
  KSPConvergedReason judge_step(PetscInt step, double residual);

  const Peers& peers_;
  const SharedComponents& components_;
  Index nodes_;
  Shape shape_;
  bool is_users_choice_ = false;
  Buffer<double> degree_;
  /// The sum of each component's degrees.
  Buffer<double> volume_;
  /// The owned nodes that stand for their components.
  Buffer<Id> roots_;
  MatrixOwner matrix_;
  VectorOwner in_;
  VectorOwner out_;
  PetscOwner<KSP, KSPDestroy> ksp_;
  /// The state of one run of the KSP.
  double reduction_ = 0;
  double first_residual_ = 0;
  bool gave_up_ = false;
  /// How much further the solver's own norm has to fall than the norm that is asked for.
  double margin_ = 0.8;
};

}  // namespace goku::cpu::partition
