#include "cli/partitioning.hpp"

#include "cli/program.hpp"

namespace goku::cli {

void add_partition_options(std::vector<Option>& options, PartitionArguments& arguments) {
  if (!process().partitioning) return;
  options.push_back({.names = "--partition",
                     .value = "",
                     .help = "Divide the graph among the ranks. IN may then be a quoted pattern of "
                             "shards, and the output a folder/",
                     .set = set_flag(arguments.partition, true)});
  options.push_back(
      {.names = "--scotch",
       .value = "",
       .help = "Let PT-Scotch choose each rank's nodes, which are otherwise consecutive",
       .set = set_flag(arguments.scotch, true)});
  options.push_back({.names = "--petsc",
                     .value = "OPTIONS",
                     .help = "Options for PETSc, in quotes, such as \"-pc_type gamg\"",
                     .set = [&arguments](const std::string& text) { arguments.petsc = text; }});
}

bool is_partitioned(const PartitionArguments& arguments) {
  if (!arguments.partition && (arguments.scotch || !arguments.petsc.empty()))
    throw UsageError("--scotch and --petsc need --partition");
  if (arguments.partition && !process().partitioning->rewire) {
    throw UsageError("--partition needs PETSc, which was not found when this goku-mpi was built");
  }
  return arguments.partition;
}

}  // namespace goku::cli
