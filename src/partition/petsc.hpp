#pragma once

// PETSc's start, its errors and the lifetime of its objects.

#include <petscsys.h>

#include <string>
#include <type_traits>
#include <vector>

#include "partition/peers.hpp"

namespace goku::cpu::partition {

static_assert(std::is_same_v<PetscScalar, double>, "goku needs a PETSc of real doubles");

/// While one exists, PETSc is initialised, and its errors go to check_petsc() and are not printed.
class PetscScope {
 public:
  explicit PetscScope(const Peers& peers);
  PetscScope(const PetscScope&) = delete;
  PetscScope& operator=(const PetscScope&) = delete;
  ~PetscScope();

  /// A warning for each of the user's PETSc options that nothing has read, which may be misspelt.
  [[nodiscard]] static std::vector<std::string> warnings();

 private:
  friend void check_petsc(PetscErrorCode code);

  mpi::Link& link_;
  /// Only ranks on which PETSc has failed use it, to find out whether it has failed on all.
  MPI_Comm failures_ = MPI_COMM_NULL;
  std::string message_;
};

/// Throws Error if PETSc has failed on all ranks, as it does for a bad option. If it has failed on
/// only some, the others may be waiting inside PETSc for good, so this ends the job.
void check_petsc(PetscErrorCode code);

/// Owns a PETSc object.
template <class T, PetscErrorCode (*Destroy)(T*)>
class PetscOwner {
 public:
  PetscOwner() = default;
  PetscOwner(const PetscOwner&) = delete;
  PetscOwner& operator=(const PetscOwner&) = delete;
  ~PetscOwner() { Destroy(&object_); }

  operator T() const { return object_; }  // NOLINT(google-explicit-constructor)
  /// Destroys the object, and returns the place where PETSc is to put a new one.
  T* anew() {
    Destroy(&object_);
    return &object_;
  }

 private:
  T object_ = nullptr;
};

}  // namespace goku::cpu::partition
