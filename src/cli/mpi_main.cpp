#include <iostream>

#include "cli/partition/commands.hpp"
#include "cli/program.hpp"
#include "goku/mpi.hpp"
#include "mpi/link.hpp"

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
