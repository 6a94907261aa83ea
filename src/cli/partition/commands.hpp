#pragma once

#include "cli/partitioning.hpp"
#include "goku/mpi.hpp"

namespace goku::cli {

/// What goku-mpi's rewire and resistance do with --partition, on the ranks of `group`.
Partitioning partitioned_commands(const mpi::Group& group);

}  // namespace goku::cli
