#pragma once

#include <cusparse.h>

#include "core/text.hpp"
#include "kernels/shared_library.hpp"

namespace goku::cuda {

/// The part of cuSPARSE that goku calls.
struct CusparseFunctions {
  SharedLibrary library{text("libcusparse.so.", CUSPARSE_VER_MAJOR)};
  GOKU_IMPORT(cusparseCreate);
  GOKU_IMPORT(cusparseDestroy);
  GOKU_IMPORT(cusparseSetStream);
  GOKU_IMPORT(cusparseGetErrorString);
  GOKU_IMPORT(cusparseCreateConstCsr);
  GOKU_IMPORT(cusparseDestroySpMat);
  GOKU_IMPORT(cusparseCreateDnMat);
  GOKU_IMPORT(cusparseDestroyDnMat);
  GOKU_IMPORT(cusparseSpMM_bufferSize);
  GOKU_IMPORT(cusparseSpMM);
};

}  // namespace goku::cuda
