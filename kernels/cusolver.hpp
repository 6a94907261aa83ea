#pragma once

#include <cusolverDn.h>

#include "core/text.hpp"
#include "kernels/shared_library.hpp"

namespace goku::cuda {

/// The part of cuSOLVER that goku calls.
struct CusolverFunctions {
  /// cuSOLVER has version 11 in CUDA 12, and version 12 in CUDA 13. These functions are the same in
  /// both.
  SharedLibrary library{text("libcusolver.so.", CUSOLVER_VER_MAJOR),
                        {"libcusolver.so.11", "libcusolver.so.12"}};
  GOKU_IMPORT(cusolverDnCreate);
  GOKU_IMPORT(cusolverDnDestroy);
  GOKU_IMPORT(cusolverDnSetStream);
  GOKU_IMPORT(cusolverDnDpotrf_bufferSize);
  GOKU_IMPORT(cusolverDnDpotrf);
  GOKU_IMPORT(cusolverDnDpotri_bufferSize);
  GOKU_IMPORT(cusolverDnDpotri);
  GOKU_IMPORT(cusolverDnCreateParams);
  GOKU_IMPORT(cusolverDnDestroyParams);
  GOKU_IMPORT(cusolverDnXsyevBatched_bufferSize);
  GOKU_IMPORT(cusolverDnXsyevBatched);
};

}  // namespace goku::cuda
