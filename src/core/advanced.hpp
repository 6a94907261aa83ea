#pragma once

#include "core/types.hpp"
#include "goku/array.hpp"

namespace goku {

/// Returns pointer + by. A null pointer stays null.
template <class Narrow, class Wide>
EitherPointer<Narrow, Wide> advanced(EitherPointer<Narrow, Wide> pointer, Index by) {
  if (pointer.narrow != nullptr) pointer.narrow += by;
  if (pointer.wide != nullptr) pointer.wide += by;
  return pointer;
}

}  // namespace goku
