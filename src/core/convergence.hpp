#pragma once

#include <string>

#include "goku/error.hpp"

namespace goku {

/// Throws ConvergenceError. The message blames the range of the weights, which is the only reason
/// that a valid input can fail to converge.
[[noreturn]] inline void fail_on_weights(const std::string& what) {
  throw ConvergenceError(what + ": the weights span too wide a range for fp64");
}

}  // namespace goku
