// Conversions between goku's layouts and the CUDA libraries'.

#include "backend/backend.hpp"
#include "core/text.hpp"
#include "goku/error.hpp"
#include "goku/graph.hpp"

namespace goku::cuda {

Buffer<Id> narrow_offsets(Backend& backend, const Rows& rows) {
  if (rows.entries > kMaxCount) {
    throw InputError(text("the cuSPARSE product takes at most ", kMaxCount,
                          " entries, and this Laplacian has ", rows.entries));
  }
  return tabulate<Id>(backend, rows.count + 1,
                      [=] GOKU_DEVICE(Index row) { return rows.offsets[row]; });
}

bool Backend::invert(Index n, const Buffer<double>& matrix) {
  if (n == 0) return true;
  if (!invert_triangle(n, matrix)) return false;
  for_each(*this, n * n, [=] GOKU_DEVICE(Index cell) {
    if (cell % n < cell / n) matrix[cell] = matrix[cell % n * n + cell / n];
  });
  return true;
}

}  // namespace goku::cuda
