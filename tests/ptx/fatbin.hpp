#pragma once

#include <string>

namespace goku::ptx {

/// The PTX for the oldest GPU in the fat binary that an object registers. Empty if it has none.
std::string extract_ptx(const void* wrapper);

}  // namespace goku::ptx
