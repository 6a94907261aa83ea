#include "recommend/columns.hpp"

#include <cmath>

namespace goku::GOKU_BACKEND {

void centre_columns(Backend& backend, const Columns& columns, Index rows, double variance) {
  // The columns start with a variance of about 1, so a variance this small is only rounding error.
  constexpr double kConstant = 1e-12;
  const auto shift = allocate<double>(backend, kTrialPanelWidth);
  const auto scale = allocate<double>(backend, kTrialPanelWidth);
  for (const TrialPanel& x : columns) {
    sum_columns<kTrialPanelWidth>(
        backend, rows, [=] GOKU_DEVICE(Index u, int c) { return Sums{x(u, c), square(x(u, c))}; },
        [=] GOKU_DEVICE(int c, Sums total) {
          shift[c] = total.first / double(rows);
          const double own = total.second / double(rows) - square(shift[c]);
          scale[c] = variance > 0 && own > kConstant ? std::sqrt(variance / own) : 1;
        });
    for_cells<kTrialPanelWidth>(backend, x.rows(), [=] GOKU_DEVICE(Index u, int c) {
      x(u, c) = (x(u, c) - shift[c]) * scale[c];
    });
  }
}

}  // namespace goku::GOKU_BACKEND
