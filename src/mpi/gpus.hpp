#pragma once

// What ranks need from CUDA and NCCL. gpus.cpp defines these functions, and without_gpus.cpp
// replaces it in a build without CUDA.

#include <memory>

#include "core/ranks.hpp"

namespace goku::mpi {

class Nccl;

/// Makes GPU number `place` current, modulo the number of GPUs. `place` is the rank's number among
/// the ranks on its host. Does nothing if there is no GPU.
void choose_gpu(int place);

/// Links the ranks' current GPUs. Returns null if any rank lacks NCCL, or if ranks share a GPU,
/// which NCCL does not allow. `linked` is the result of an earlier call, or null.
std::shared_ptr<Nccl> link_gpus(Ranks& ranks, const std::shared_ptr<Nccl>& linked);

/// Sets `total`, which may be `own`, to the sum over the ranks. It blocks until that is done.
void sum_by_nccl(Ranks& ranks, const Nccl& nccl, const double* own, double* total, Index count,
                 Stream stream);

}  // namespace goku::mpi
