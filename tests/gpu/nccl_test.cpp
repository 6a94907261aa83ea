// One rank is enough to load NCCL, link a GPU and queue a sum, and it needs no MPI.

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <vector>

#include "mpi/gpus.hpp"
#include "tests/support/device.hpp"

namespace goku::test {
namespace {

TEST(Nccl, LinksOnceAndSumsInPlaceOnAStream) {
  Ranks alone;
  mpi::choose_gpu(0);
  const auto nccl = mpi::link_gpus(alone, nullptr);
  if (!nccl) GTEST_SKIP() << "there is no libnccl.so.2";
  EXPECT_EQ(mpi::link_gpus(alone, nccl), nccl);

  const std::vector<double> own{0.1, -2, 1e300};
  const auto stream = make_stream();
  const auto values = to_device(own);
  mpi::sum_by_nccl(alone, *nccl, values.data(), std::ssize(own), stream.get());
  ASSERT_EQ(cudaStreamSynchronize(stream.get()), cudaSuccess);
  EXPECT_EQ(to_host(values), own);
}

}  // namespace
}  // namespace goku::test
