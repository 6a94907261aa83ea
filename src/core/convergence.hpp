#pragma once

#include <string>

#include "goku/error.hpp"

namespace goku {

/// Throws ConvergenceError, with the one cause that a valid input can give.
[[noreturn]] inline void fail_on_weights(const std::string& what) {
  throw ConvergenceError(what + ": the weights span too wide a range for fp64");
}

}  // namespace goku
