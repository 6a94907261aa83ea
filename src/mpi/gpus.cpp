#include "mpi/gpus.hpp"

#include <cuda_runtime_api.h>
#include <nccl.h>

#include <cstring>
#include <set>
#include <thread>

#include "core/text.hpp"
#include "goku/error.hpp"
#include "kernels/check.hpp"
#include "kernels/shared_library.hpp"

namespace goku::mpi {

class Nccl {
 public:
  Nccl() = default;
  Nccl(const Nccl&) = delete;
  Nccl& operator=(const Nccl&) = delete;
  // Unlike ncclCommDestroy, this does not wait for sums that a failed rank never joined.
  ~Nccl() {
    if (communicator != nullptr) ncclCommAbort(communicator);
  }

  /// A failure of NCCL ends the whole job, since the other ranks may be waiting inside NCCL, where
  /// no message reaches them.
  void check(Ranks& ranks, ncclResult_t status, const char* what) const {
    if (status != ncclSuccess)
      ranks.abort(text("NCCL failed in ", what, ": ", ncclGetErrorString(status)));
  }

  cuda::SharedLibrary library{"libnccl.so.2"};
  GOKU_IMPORT(ncclGetErrorString);
  GOKU_IMPORT(ncclGetUniqueId);
  GOKU_IMPORT(ncclCommInitRank);
  GOKU_IMPORT(ncclCommAbort);
  GOKU_IMPORT(ncclCommGetAsyncError);
  GOKU_IMPORT(ncclAllReduce);
  ncclComm_t communicator = nullptr;
  int device = 0;
};

namespace {

bool ranks_share_a_gpu(Ranks& ranks, int device) {
  cudaDeviceProp properties{};
  cuda::check(cudaGetDeviceProperties(&properties, device), "GPU query");
  std::set<std::string> seen;
  ranks.gather({properties.uuid.bytes, sizeof properties.uuid.bytes},
               [&](std::string_view uuid) { seen.emplace(uuid); });
  return !ranks.first_text(ranks.rank == 0 && std::ssize(seen) < ranks.size ? "shared" : "")
              .empty();
}

}  // namespace

void choose_gpu(int place) {
  int count = 0;
  // Without a GPU there is nothing to choose. The Context then reports why, or uses the CPU.
  if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) return;
  cuda::check(cudaSetDevice(place % count), "choosing a GPU");
}

std::shared_ptr<Nccl> link_gpus(Ranks& ranks, const std::shared_ptr<Nccl>& linked) {
  int device = 0;
  cuda::check(cudaGetDevice(&device), "finding the current GPU");
  if (linked && linked->device != device) {
    throw DeviceError(
        text("this group works on GPU ", linked->device, ", and not on GPU ", device));
  }
  if (linked) return linked;
  std::shared_ptr<Nccl> nccl;
  try {
    nccl = std::make_shared<Nccl>();
    nccl->device = device;
  } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): MPI then does the sums.
  }
  if (!ranks.first_text(nccl ? "" : "missing").empty() || ranks_share_a_gpu(ranks, device))
    return nullptr;
  ncclUniqueId id{};
  if (ranks.rank == 0) nccl->check(ranks, nccl->ncclGetUniqueId(&id), "starting");
  const std::string bytes =
      ranks.first_text({id.internal, ranks.rank == 0 ? sizeof id.internal : 0});
  std::memcpy(id.internal, bytes.data(), sizeof id.internal);
  nccl->check(ranks, nccl->ncclCommInitRank(&nccl->communicator, ranks.size, id, ranks.rank),
              "linking the GPUs");
  return nccl;
}

void sum_by_nccl(Ranks& ranks, const Nccl& nccl, const double* own, double* total, Index count,
                 Stream stream) {
  nccl.check(ranks,
             nccl.ncclAllReduce(own, total, count, ncclDouble, ncclSum, nccl.communicator, stream),
             "a sum");
  // After a network error the sum never ends, so waiting on the stream alone would hang.
  cudaError_t status = cudaSuccess;
  while ((status = cudaStreamQuery(stream)) == cudaErrorNotReady) {
    ncclResult_t state = ncclSuccess;
    nccl.check(ranks, nccl.ncclCommGetAsyncError(nccl.communicator, &state), "a query");
    nccl.check(ranks, state, "a sum");
    std::this_thread::yield();
  }
  if (status != cudaSuccess)
    ranks.abort(text("the GPU failed in a sum: ", cudaGetErrorString(status)));
}

}  // namespace goku::mpi
