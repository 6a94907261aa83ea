// One rank is enough to load NCCL, link a GPU and queue a sum, and it needs no MPI. Its sum is a
// copy, so the adding itself takes two GPUs to check.

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <vector>

#include "mpi/gpus.hpp"
#include "tests/support/device.hpp"

namespace goku::test {
namespace {

TEST(Nccl, LinksOnceAndSumsOnAStream) {
  if (dlopen("libnccl.so.2", RTLD_NOW) == nullptr) GTEST_SKIP() << dlerror();
  Ranks alone;
  mpi::choose_gpu(0);
  const auto nccl = mpi::link_gpus(alone, nullptr);
  ASSERT_NE(nccl, nullptr);
  EXPECT_EQ(mpi::link_gpus(alone, nccl), nccl);

  const auto stream = make_stream();
  const auto own = to_device<double>({0.1, -2, 1e300, 5});
  const auto total = to_device<double>({7, 7, 7, 7});
  mpi::sum_by_nccl(alone, *nccl, own.data(), total.data(), 3, stream.get());
  EXPECT_EQ(to_host(total), (std::vector<double>{0.1, -2, 1e300, 7}));
}

}  // namespace
}  // namespace goku::test
