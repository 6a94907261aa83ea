#pragma once

// goku-mpi's option --partition. Only that program links the code that does the work, in
// partition/.

#include <functional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "goku/methods.hpp"

namespace goku::cli {

struct RewireArguments;
struct ResistanceArguments;

struct PartitionArguments {
  bool partition = false;
  bool scotch = false;
  std::string petsc;
};

/// The commands on a partitioned graph. They are null in a build without PETSc.
struct Partitioning {
  std::function<void(const RewireArguments&, const MethodOptions&)> rewire;
  std::function<void(const ResistanceArguments&)> resistance;
};

/// Appends --partition and the options that go with it, if this process is goku-mpi.
void add_partition_options(std::vector<Option>& options, PartitionArguments& arguments);

/// Whether --partition was given. Throws UsageError if it cannot be used, or is needed.
bool is_partitioned(const PartitionArguments& arguments);

}  // namespace goku::cli
