#pragma once

// Shares out small problems among blocks. Include backend/team.hpp, not this.

#include <algorithm>

#include "backend/backend.hpp"
#include "kernels/team.cuh"

namespace goku::cuda {

template <class F>
void for_each_team(Backend& backend, const Buffer<Id>& bytes, const F& f) {
  // Smaller workspaces let more blocks share a multiprocessor. Any GPU gives a block 48 KiB of
  // shared memory, of which a team needs a little for itself.
  constexpr Index kMostShared = 47 << 10;
  Index above = 0;
  for (const Index most : {Index{6} << 10, Index{12} << 10, Index{24} << 10, kMostShared,
                           Index{256} << 10, Index{2} << 20, Index{INT32_MAX}}) {
    backend.progress.tick();
    const auto items = select(backend, bytes.size(), [=] GOKU_DEVICE(Index i) {
      return bytes[i] > above && bytes[i] <= most;
    });
    above = most;
    if (most <= kMostShared) {
      launch<kWarpSize>(backend, "run_teams", run_teams<F>, items.size(), most, items.size(),
                        items.data(), nullptr, 0, f);
    } else if (!items.empty()) {
      const double needed = largest(backend, items.size(),
                                    [=] GOKU_DEVICE(Index k) { return double(bytes[items[k]]); });
      const Index room = divide_up(Index(needed), 256) * 256;
      const Index blocks =
          std::clamp<Index>(Index(backend.memory.workspace_bytes()) / room, 1, items.size());
      const auto spill = allocate<unsigned char>(backend, blocks * room);
      launch<kLargestTeam>(backend, "run_teams", run_teams<F>, blocks, 0, items.size(),
                           items.data(), spill.data(), room, f);
    }
  }
}

template <class F>
void for_each_call(Backend& backend, Index count, const F& f) {
  for (Index i = 0; i < count; ++i) f(backend, i);
}

}  // namespace goku::cuda
