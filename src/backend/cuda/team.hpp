#pragma once

// Shares out small problems among blocks. Include backend/team.hpp, not this.

#include <algorithm>
#include <vector>

#include "backend/backend.hpp"
#include "kernels/team.cuh"

namespace goku::cuda {

/// Problems are sorted into classes by the size of their workspace, and each class is one launch,
/// since smaller workspaces let more blocks share a multiprocessor. The first kSharedTeamClasses
/// classes work in shared memory, and the others in global memory.
inline constexpr int kTeamClasses = 7;
inline constexpr int kSharedTeamClasses = 4;

/// About twice as many teams of kLargestTeam threads as an H100 runs at once.
inline constexpr Index kMostLargeTeams = 4096;

/// Any GPU gives a block 48 KiB of shared memory, of which a team needs a little for itself.
GOKU_HOST_DEVICE constexpr Index most_bytes_of_class(int k) {
  if (k < kSharedTeamClasses) return smaller(Index{6} << (10 + k), Index{47} << 10);
  return k + 1 < kTeamClasses ? Index{256} << (10 + 3 * (k - kSharedTeamClasses)) : INT32_MAX;
}

template <class F>
void for_each_team(Backend& backend, const Buffer<Id>& bytes, const F& f) {
  // For every class, the number of problems and the largest workspace. The host reads them all with
  // one wait.
  const auto census = filled<Id>(backend, Index{2} * kTeamClasses, 0);
  auto classes = tabulate<Key>(backend, bytes.size(), [=] GOKU_DEVICE(Index i) {
    int k = bytes[i] > 0 ? 0 : kTeamClasses;
    while (k < kTeamClasses && bytes[i] > most_bytes_of_class(k)) ++k;
    if (k < kTeamClasses) {
      atomic_add(census[k], 1);
      atomic_max(census[kTeamClasses + k], bytes[i]);
    }
    return k;
  });
  const auto by_class = sort_positions(backend, classes, bits_below(kTeamClasses + 1));
  const Later<Id> largest_bytes(backend, census.slice(kTeamClasses, kTeamClasses));
  const std::vector<Id> counts = download(backend, census.slice(0, kTeamClasses));
  const Id* items = by_class.data();
  for (int k = 0; k < kTeamClasses; items += counts[k++]) {
    backend.progress.tick();
    const Index count = counts[k];
    if (count == 0) continue;
    if (k < kSharedTeamClasses) {
      launch<kWarpSize>(backend, "run_teams", run_teams<F>, count, most_bytes_of_class(k), count,
                        items, nullptr, 0, f);
    } else {
      const Index room = divide_up(largest_bytes.get()[k], 256) * 256;
      const Index blocks = std::clamp<Index>(Index(backend.memory.team_bytes()) / room, 1,
                                             smaller(count, kMostLargeTeams));
      const auto spill = allocate<unsigned char>(backend, blocks * room);
      launch<kLargestTeam>(backend, "run_teams", run_teams<F>, blocks, 0, count, items,
                           spill.data(), room, f);
    }
  }
}

template <class F>
void for_each_call(Backend& backend, Index count, const F& f) {
  for (Index i = 0; i < count; ++i) f(backend, i);
}

}  // namespace goku::cuda
