#pragma once

#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// The key of a pair that is never chosen.
inline constexpr Key kNeverChosen = ~Key{0} >> 1;

/// Goes through the packed pairs in the order of their keys, and takes up to `alpha`: each whose
/// ends are both still under their GainCap. Returns their positions, increasing.
Buffer<Id> choose_spread(Backend& backend, const Edges& edges, const Buffer<Id>& neighbours,
                         const Buffer<Key>& pairs, const Buffer<Key>& keys, Index alpha);

}  // namespace goku::GOKU_BACKEND
