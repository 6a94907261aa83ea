// The stand-ins against NVIDIA's libraries, wherever a query of those answers without a GPU.

#include <cusolverDn.h>
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <vector>

namespace {

TEST(StandIns, AskForAtLeastTheRealWorkspacesAndAtMostTwiceAsMuch) {
  // The real library must not bind to the stand-in, which has the same names.
  void* real = dlopen(GOKU_REAL_CUSOLVER, RTLD_LAZY | RTLD_LOCAL | RTLD_DEEPBIND);
  void* own = dlopen(GOKU_STAND_IN_CUSOLVER, RTLD_LAZY | RTLD_LOCAL);
  ASSERT_TRUE(real != nullptr && own != nullptr && real != own) << dlerror();
  // A handle cannot be made without a GPU, so zeros stand in for it. These queries read only a mode
  // from the handle, which is 0 by default. The query of cusolverDnXsyevBatched needs a GPU, and is
  // left out.
  std::vector<char> zeros(1 << 16);
  auto* handle = reinterpret_cast<cusolverDnHandle_t>(zeros.data());
  for (const char* name : {"cusolverDnDpotrf_bufferSize", "cusolverDnDpotri_bufferSize"}) {
    const auto length = [&](void* library, int n) {
      const auto query =
          reinterpret_cast<decltype(&cusolverDnDpotrf_bufferSize)>(dlsym(library, name));
      int doubles = -1;
      EXPECT_EQ(query(handle, CUBLAS_FILL_MODE_LOWER, n, nullptr, n, &doubles),
                CUSOLVER_STATUS_SUCCESS);
      return doubles;
    };
    for (const int n : {1, 2, 63, 64, 65, 256, 1000, 1024, 5000, 8192}) {
      EXPECT_GE(length(own, n), length(real, n)) << name << ' ' << n;
      EXPECT_LE(length(own, n), 2 * length(real, n)) << name << ' ' << n;
    }
  }
}

}  // namespace
