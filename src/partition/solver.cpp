#include "partition/solver.hpp"

#include <array>
#include <cmath>

#include "core/text.hpp"

namespace goku::cpu::partition {
namespace {

/// Jacobi is given up on an unknown graph if this many steps have not brought the residual down to
/// this share, and on any graph after the most steps.
constexpr int kTrialSteps = 12;
constexpr double kTrialResidual = 0.15;
constexpr int kMostJacobiSteps = 400;
constexpr int kMostKspSteps = 2000;

/// BoomerAMG's own defaults suit meshes in the plane, and take far more memory on other graphs.
constexpr std::array<std::array<const char*, 2>, 7> kMultigridDefaults{{
    {"-pc_hypre_boomeramg_coarsen_type", "HMIS"},
    {"-pc_hypre_boomeramg_interp_type", "ext+i"},
    {"-pc_hypre_boomeramg_P_max", "4"},
    {"-pc_hypre_boomeramg_agg_nl", "1"},
    {"-pc_hypre_boomeramg_no_CF", "1"},
    {"-pc_hypre_boomeramg_relax_type_down", "l1-Gauss-Seidel"},
    {"-pc_hypre_boomeramg_relax_type_up", "backward-l1-Gauss-Seidel"},
}};

bool has_petsc_option(const char* name) {
  PetscBool found = PETSC_FALSE;
  check_petsc(PetscOptionsHasName(nullptr, nullptr, name, &found));
  return found == PETSC_TRUE;
}

/// Reads the user's options, with goku's defaults where the user has none.
void read_petsc_options(KSP ksp) {
  std::vector<const char*> defaults;
  for (const auto& [name, value] : kMultigridDefaults) {
    if (has_petsc_option(name)) continue;
    check_petsc(PetscOptionsSetValue(nullptr, name, value));
    defaults.push_back(name);
  }
  const PetscErrorCode code = KSPSetFromOptions(ksp);
  for (const char* name : defaults) check_petsc(PetscOptionsClearValue(nullptr, name));
  check_petsc(code);
}

void write_vector(Vec vector, const Buffer<double>& values) {
  double* cells = nullptr;
  check_petsc(VecGetArrayWrite(vector, &cells));
  std::ranges::copy(span_of(values), cells);
  check_petsc(VecRestoreArrayWrite(vector, &cells));
}

/// Calls visit(u, value) for each owned node.
template <class Visit>
void read_vector(Vec vector, Index count, const Visit& visit) {
  const double* cells = nullptr;
  check_petsc(VecGetArrayRead(vector, &cells));
  for (Index u = 0; u < count; ++u) visit(u, cells[u]);
  check_petsc(VecRestoreArrayRead(vector, &cells));
}

}  // namespace

PartedSolver::PartedSolver(const Part& part, const SharedComponents& components, Shape shape)
    : peers_(*part.peers),
      components_(components),
      nodes_(part.layout.nodes()),
      shape_(shape),
      is_users_choice_(has_petsc_option("-pc_type")),
      degree_(copy(part.backend(), part.halo->owned_part(part.degrees()))) {
  Backend& backend = part.backend();
  volume_ = sum_by_component<1>(backend, components, [&](Id u, int) { return degree_[u]; }).cells;
  roots_ = select(backend, part.owned(), [&](Index u) {
    return components.halo->nodes[components.of[u]] == part.first_node() + u;
  });
  // An isolated node's b is 0, so any diagonal gives it the solution 0.
  assemble_laplacian(part,
                     tabulate<double>(backend, part.owned(),
                                      [&](Index u) { return degree_[u] > 0 ? degree_[u] : 1; }),
                     matrix_);
  check_petsc(MatCreateVecs(matrix_, out_.anew(), in_.anew()));
  set_up();
}

void PartedSolver::set_up() {
  peers_.link.meet(mpi::Link::kPetsc);
  check_petsc(KSPCreate(peers_.link.communicator(), ksp_.anew()));
  check_petsc(KSPSetOperators(ksp_, matrix_, matrix_));
  check_petsc(KSPSetType(ksp_, KSPCG));
  check_petsc(KSPSetTolerances(ksp_, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT, kMostKspSteps));
  PC preconditioner = nullptr;
  check_petsc(KSPGetPC(ksp_, &preconditioner));
  const bool is_multigrid = shape_ == Shape::needs_multigrid;
#ifdef PETSC_HAVE_HYPRE
  check_petsc(PCSetType(preconditioner, is_multigrid ? PCHYPRE : PCJACOBI));
#else
  check_petsc(PCSetType(preconditioner, is_multigrid ? PCGAMG : PCJACOBI));
#endif
  read_petsc_options(ksp_);
  // Conjugate gradients find the natural norm in passing.
  PetscBool is_cg = PETSC_FALSE;
  check_petsc(PetscObjectTypeCompare(reinterpret_cast<PetscObject>(KSP{ksp_}), KSPCG, &is_cg));
  if (is_cg == PETSC_TRUE) check_petsc(KSPSetNormType(ksp_, KSP_NORM_NATURAL));
  check_petsc(KSPSetConvergenceTest(
      ksp_,
      [](KSP, PetscInt step, PetscReal residual, KSPConvergedReason* reason, void* solver) {
        *reason = static_cast<PartedSolver*>(solver)->judge_step(step, residual);
        return PetscErrorCode{0};
      },
      this, nullptr));

  // Multigrid and factorisations need a definite matrix, so they are set up with each component
  // grounded at its root. The iteration itself runs on L, which is singular but has no eigenvalue
  // as small as the grounded matrix's. Doubling a degree and halving it again is exact.
  {
    const auto ground = filled(peers_.backend, degree_.size(), 0.0);
    for (const Id root : span_of(roots_)) ground[root] = degree_[root];
    write_vector(in_, ground);
  }
  // The set-up of multigrid is the peak of a call's memory.
  peers_.release_memory();
  peers_.link.meet(mpi::Link::kPetsc);
  check_petsc(MatDiagonalSet(matrix_, in_, ADD_VALUES));
  check_petsc(KSPSetUp(ksp_));
  check_petsc(KSPSetUpOnBlocks(ksp_));
  check_petsc(KSPSetReusePreconditioner(ksp_, PETSC_TRUE));
  check_petsc(VecScale(in_, -1));
  check_petsc(MatDiagonalSet(matrix_, in_, ADD_VALUES));

  SolverLog& log = peers_.backend.solves;
  log.count_setup();
  if (is_users_choice_) {
    PCType name = nullptr;
    check_petsc(PCGetType(preconditioner, &name));
    log.note_fallback(text("PETSc's ", name, ", as its options ask"));
  }
}

KSPConvergedReason PartedSolver::judge_step(PetscInt step, double residual) {
  if (step == 0) first_residual_ = residual;
  if (!std::isfinite(residual)) return KSP_DIVERGED_NANORINF;
  if (residual <= reduction_ * first_residual_) return KSP_CONVERGED_RTOL;
  const bool is_slow =
      step == kMostJacobiSteps || (shape_ == Shape::unknown && step == kTrialSteps &&
                                   residual > kTrialResidual * first_residual_);
  gave_up_ = is_slow && shape_ != Shape::needs_multigrid && !is_users_choice_;
  return gave_up_ ? KSP_DIVERGED_ITS : KSP_CONVERGED_ITERATING;
}

bool PartedSolver::improve(const Buffer<double>& b, const Solution& solution, double reduction) {
  reduction_ = reduction;
  gave_up_ = false;
  peers_.backend.progress.tick();
  peers_.link.meet(mpi::Link::kPetsc);
  write_vector(in_, solution.residual);
  check_petsc(KSPSolve(ksp_, in_, out_));
  PetscInt steps = 0;
  KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
  check_petsc(KSPGetIterationNumber(ksp_, &steps));
  check_petsc(KSPGetConvergedReason(ksp_, &reason));
  peers_.backend.solves.count_iterations(steps);
  if (gave_up_) return false;
  if (reason < 0) {
    throw ConvergenceError(text("PETSc's solve did not converge: it ended with ",
                                KSPConvergedReasons[reason], " after ", steps, " steps"));
  }
  read_vector(out_, b.size(), [&](Index u, double more) { solution.x[u] += more; });
  write_vector(in_, solution.x);
  check_petsc(MatMult(matrix_, in_, out_));
  read_vector(out_, b.size(), [&](Index u, double flow) { solution.residual[u] = b[u] - flow; });
  // Rounding leaves the residual a sum that no x can match, on which another pass would diverge.
  balance(solution.residual);
  return true;
}

void PartedSolver::balance(const Buffer<double>& values) const {
  const auto total =
      sum_by_component<1>(peers_.backend, components_, [&](Id u, int) { return values[u]; });
  for_each(peers_.backend, values.size(), [&](Index u) {
    const Id c = components_.of[u];
    if (degree_[u] > 0) values[u] -= degree_[u] * total(c, 0) / volume_[c];
  });
}

double PartedSolver::norm_of(const Buffer<double>& values, Norm norm) const {
  return std::sqrt(peers_.sum(sum(peers_.backend, values.size(), [&](Index u) {
    return norm == Norm::plain || degree_[u] == 0 ? square(values[u])
                                                  : square(values[u]) / degree_[u];
  })));
}

PartedSolver::Solution PartedSolver::solve(const Buffer<double>& b, Norm norm, double target) {
  Backend& backend = peers_.backend;
  const Solution solution{filled(backend, b.size(), 0.0), copy(backend, b)};
  double reached = norm_of(b, norm);
  for (int pass = 0; !(reached <= target); ++pass) {
    if (!improve(b, solution, smaller(0.3, margin_ * target / reached))) {
      backend.solves.note_fallback("multigrid, since Jacobi converged too slowly");
      shape_ = Shape::needs_multigrid;
      set_up();
      continue;
    }
    const double before = std::exchange(reached, norm_of(solution.residual, norm));
    // The next solves are asked for as much more as this one has missed by, so one pass suffices.
    if (reached > target) margin_ *= larger(0.01, 0.8 * target / reached);
    if (!(reached <= target) && !(reached < 0.9 * before) && pass > 2) {
      throw ConvergenceError(
          text("PETSc's solve did not converge: its residual stays ", reached / target,
               " times too large, as it may where the weights span very widely"));
    }
  }
  if (!is_users_choice_) {
    backend.solves.note_path(
        shape_ == Shape::needs_multigrid ? SolverPath::multigrid : SolverPath::jacobi, nodes_);
  }
  return solution;
}

}  // namespace goku::cpu::partition
