#pragma once

#include <petscmat.h>

#include "partition/part.hpp"

namespace goku::cpu::partition {

/// All the edges of each owned node, those that are at home on other ranks included.
struct OwnedRows {
  Buffer<PetscInt> offsets;
  /// Global numbers, increasing within a row.
  Buffer<PetscInt> neighbour;
  Buffer<double> weight;
};

OwnedRows collect_rows(const Part& part);

using MatrixOwner = PetscOwner<Mat, MatDestroy>;

/// Makes `matrix` the graph's Laplacian, of the type that the user's options ask for. `diagonal`
/// has the entry of each owned node.
void assemble_laplacian(const Part& part, const Buffer<double>& diagonal, MatrixOwner& matrix);

}  // namespace goku::cpu::partition
