#pragma once

// What ranks need of CUDA and NCCL. gpus.cpp has it, and without_gpus.cpp stands in.

#include <memory>

#include "core/ranks.hpp"

namespace goku::mpi {

class Nccl;

/// Makes current the GPU for a rank's place on its host, if there is any.
void choose_gpu(int place);

/// Links the ranks' current GPUs. Null where a rank lacks NCCL, or ranks share a GPU, which it
/// does not allow. `linked` is the result of an earlier call, or null.
std::shared_ptr<Nccl> link_gpus(Ranks& ranks, const std::shared_ptr<Nccl>& linked);

/// Sets `total`, which may be `own`, to the sum over the ranks. It blocks until that is done.
void sum_by_nccl(Ranks& ranks, const Nccl& nccl, const double* own, double* total, Index count,
                 Stream stream);

}  // namespace goku::mpi
