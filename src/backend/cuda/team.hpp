#pragma once

// Shares out small problems among warps. Include backend/team.hpp, not this.

#include "backend/backend.hpp"
#include "kernels/team.cuh"

namespace goku::cuda {

template <class F>
void for_each_team(Backend& backend, const Buffer<Id>& bytes, const F& f) {
  // Smaller workspaces let more blocks share a multiprocessor. Any GPU gives a block 48 KiB.
  Index above = 0;
  for (const Index kibibytes : {6, 12, 24, 48}) {
    const Index room = kibibytes << 10;
    const auto items = select(backend, bytes.size(), [=] GOKU_DEVICE(Index i) {
      return bytes[i] > above && bytes[i] <= room;
    });
    launch<kWarpSize>(backend, "run_teams", run_teams<F>, items.size(), room, items.size(),
                      items.data(), nullptr, 0, f);
    backend.progress.tick();
    above = room;
  }
  const auto items =
      select(backend, bytes.size(), [=] GOKU_DEVICE(Index i) { return bytes[i] > above; });
  if (items.empty()) return;
  constexpr Index kMostSpilled = Index{1} << 29;
  const double most =
      largest(backend, items.size(), [=] GOKU_DEVICE(Index k) { return double(bytes[items[k]]); });
  const Index room = divide_up(Index(most), 256) * 256;
  const Index blocks = smaller(items.size(), divide_up(kMostSpilled, room));
  const auto spill = allocate<unsigned char>(backend, blocks * room);
  launch<kWarpSize>(backend, "run_teams", run_teams<F>, blocks, 0, items.size(), items.data(),
                    spill.data(), room, f);
}

template <class F>
void for_each_call(Backend& backend, Index count, const F& f) {
  for (Index i = 0; i < count; ++i) f(backend, i);
}

}  // namespace goku::cuda
