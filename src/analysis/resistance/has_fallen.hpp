#pragma once

#include "core/types.hpp"
#include "goku/rewire.hpp"

namespace goku {

/// Whether total resistance fell by more than rounding or the probes' noise could explain. With 16
/// probes, chance gives 3.5 standard errors about once in 600 draws.
GOKU_HOST_DEVICE inline bool has_fallen(const ResistanceChange& change) {
  return change.before - change.after > 1e-9 * change.before + 3.5 * change.change_standard_error;
}

}  // namespace goku
