// host_test links the library as a build without CUDA makes it.

#include "goku/goku.hpp"
#include "tests/support/compare.hpp"

namespace goku::test {
namespace {

TEST(WithoutCuda, TheDefaultIsTheCpu) { EXPECT_EQ(Context().device(), Device::cpu); }

TEST(WithoutCuda, AskingForAGpuIsAnError) {
  EXPECT_TRUE(refuses<DeviceError>([] { return Context({.device = Device::cuda}); },
                                   "no CUDA support, as "));
}

}  // namespace
}  // namespace goku::test
