#include "partition/petsc.hpp"

#include <chrono>
#include <thread>

#include "core/text.hpp"

namespace goku::cpu::partition {
namespace {

thread_local PetscScope* current_scope = nullptr;
/// If the program has initialised PETSc, unread options may be meant for its own solvers.
bool goku_started_petsc = false;

void start_petsc(MPI_Comm communicator) {
  MPI_Comm_dup(communicator, &PETSC_COMM_WORLD);
  // PETSc's handlers would replace those that remove half-written files.
  check_petsc(PetscOptionsSetValue(nullptr, "-no_signal_handler", "1"));
  check_petsc(PetscInitializeNoArguments());
  goku_started_petsc = true;
  // MPI_Finalize starts by deleting the attributes of MPI_COMM_SELF.
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(
      MPI_COMM_NULL_COPY_FN, [](MPI_Comm, int, void*, void*) { return int(PetscFinalize()); }, &key,
      nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
}

/// Whether all ranks of `failures` call this within some seconds.
bool all_arrive(MPI_Comm failures) {
  MPI_Request arrival = MPI_REQUEST_NULL;
  MPI_Ibarrier(failures, &arrival);
  int done = 0;
  for (int tries = 0; done == 0 && tries < 1000; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    MPI_Test(&arrival, &done, MPI_STATUS_IGNORE);
  }
  return done != 0;
}

}  // namespace

PetscScope::PetscScope(const Peers& peers) : link_(peers.link) {
  link_.meet(mpi::Link::kPetsc);
  MPI_Comm_dup(link_.communicator(), &failures_);
  current_scope = this;
  PetscBool started = PETSC_FALSE;
  check_petsc(PetscInitialized(&started));
  if (started == PETSC_FALSE) start_petsc(link_.communicator());
  // The handler is called for each function that an error passes through. The first has its cause.
  check_petsc(PetscPushErrorHandler(
      [](MPI_Comm, int, const char*, const char*, PetscErrorCode code, PetscErrorType type,
         const char* message, void* scope) {
        if (type == PETSC_ERROR_INITIAL && message != nullptr)
          static_cast<PetscScope*>(scope)->message_ = message;
        return code;
      },
      this));
}

PetscScope::~PetscScope() {
  PetscPopErrorHandler();
  current_scope = nullptr;
  MPI_Comm_free(&failures_);
}

std::vector<std::string> PetscScope::warnings() {
  if (!goku_started_petsc) return {};
  PetscInt count = 0;
  char** names = nullptr;
  char** values = nullptr;
  check_petsc(PetscOptionsLeftGet(nullptr, &count, &names, &values));
  std::vector<std::string> found;
  for (const std::string_view name : std::span(names, count)) {
    // PETSc reads these only as it ends.
    if (name.starts_with("log_") || name.starts_with("options_") || name == "memory_view") continue;
    found.push_back(text("PETSc did not use the option -", name));
  }
  check_petsc(PetscOptionsLeftRestore(nullptr, &count, &names, &values));
  return found;
}

void check_petsc(PetscErrorCode code) {
  if (code == 0) return;
  const PetscScope& scope = *current_scope;
  const std::string message =
      "PETSc: " + (code == PETSC_ERR_MEM    ? "out of memory"
                   : scope.message_.empty() ? text("error ", int(code))
                                            : scope.message_.substr(0, scope.message_.find('\n')));
  if (!all_arrive(scope.failures_))
    scope.link_.abort(text("rank ", scope.link_.rank, ": ", message));
  throw Error(message);
}

}  // namespace goku::cpu::partition
