// The NVTX ranges of a call, as a profiler sees them.

#include <gtest/gtest.h>
#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <string>
#include <vector>

#include "goku/goku.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"

namespace goku::test {
namespace {

std::vector<std::string> opened_ranges;
int open_ranges = 0;

int attach_profiler(NvtxGetExportTableFunc_t find_table) {
  const auto* callbacks =
      static_cast<const NvtxExportTableCallbacks*>(find_table(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size);
  *reinterpret_cast<nvtxRangePushA_impl_fntype*>(table[NVTX_CBID_CORE_RangePushA]) =
      [](const char* step) {
        opened_ranges.emplace_back(step);
        return open_ranges++;
      };
  *reinterpret_cast<nvtxRangePop_impl_fntype*>(table[NVTX_CBID_CORE_RangePop]) = [] {
    return --open_ranges;
  };
  return 1;
}

// NVTX calls this pointer on its first use, if a program has set it.
[[gnu::constructor]] void offer_profiler() { InitializeInjectionNvtx2_fnptr = attach_profiler; }

TEST(Ranges, NameEachStepAndEndWithTheCall) {
  std::vector<std::string> steps;
  bool goes_on = true;
  const Context context({.device = Device::cuda, .progress = [&](const Progress& progress) {
                           if (steps.empty() || steps.back() != progress.step)
                             steps.emplace_back(progress.step);
                           return goes_on;
                         }});
  // Tests of internals leave ranges open, since they make no public call that would end them.
  open_ranges = 0;
  opened_ranges.clear();
  sparsify(context, clique(9).view(), {.edges = 20});
  fiedler(context, path(9).view());
  std::erase(steps, "");
  opened_ranges.erase(std::ranges::unique(opened_ranges).begin(), opened_ranges.end());
  EXPECT_GE(steps.size(), 2U);
  EXPECT_EQ(opened_ranges, steps);
  EXPECT_EQ(open_ranges, 0);

  goes_on = false;
  EXPECT_TRUE(refuses<CancelledError>([&] { fiedler(context, path(9).view()); }, "cancelled"));
  EXPECT_EQ(open_ranges, 0);
}

}  // namespace
}  // namespace goku::test
