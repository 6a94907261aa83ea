#pragma once

#include "goku/io.hpp"
#include "io/formats/npy.hpp"

namespace goku::io {

/// The rows of an array as features. Throws InputError for a value that is not finite.
FeatureFile read_npy_features(const NpyFile& array);

}  // namespace goku::io
