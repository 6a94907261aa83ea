#include "goku/error.hpp"
#include "mpi/gpus.hpp"

namespace goku::mpi {

void choose_gpu(int) {}

std::shared_ptr<Nccl> link_gpus(Ranks&, const std::shared_ptr<Nccl>&) { return nullptr; }

void sum_by_nccl(Ranks&, const Nccl&, const double*, double*, Index, Stream) {
  throw DeviceError("this build of goku has no CUDA");
}

}  // namespace goku::mpi
