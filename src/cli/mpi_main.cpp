#include <cerrno>
#include <cstdio>
#include <iostream>

#include "cli/partition/commands.hpp"
#include "cli/program.hpp"
#include "goku/mpi.hpp"
#include "mpi/link.hpp"

// BoomerAMG ends the job without a message when an allocation fails. MPI's profiling interface lets
// this function take that call, and name the cause. goku's own aborts have the code 1 and a
// message.
extern "C" int MPI_Abort(MPI_Comm communicator, int code) {  // NOLINT(readability-*)
  if (code != 1) {
    std::fputs(errno == ENOMEM ? "goku: error: out of memory; use more ranks\n"
                               : "goku: error: a library has ended the job\n",
               stderr);
  }
  return PMPI_Abort(communicator, 1);
}

int main(int argc, char** argv) {
  namespace cli = goku::cli;
  // Only this thread calls MPI, which Open MPI allows at any level that it provides.
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int status = 0;
  {
    const goku::mpi::Group group(MPI_COMM_WORLD);
    // Only rank 0 prints.
    if (group.rank() > 0) {
      std::cout.rdbuf(nullptr);
      std::cerr.rdbuf(nullptr);
    }
    cli::process() = {group.link(), [&](const auto& options) { return group.context(options); }};
#ifdef GOKU_WITH_PETSC
    cli::process().partitioning = cli::partitioned_commands(group);
#else
    cli::process().partitioning.emplace();
#endif
    status = cli::run_program({.name = "goku-mpi",
                               .example = "mpirun -n 2 goku-mpi rewire graph.mtx -o rewired.mtx",
                               .commands = {cli::rewire_command(), cli::resistance_command()}},
                              argc, argv);
    cli::process() = {};
    if (group.rank() > 0) status = 0;
  }
  MPI_Finalize();
  return status;
}
