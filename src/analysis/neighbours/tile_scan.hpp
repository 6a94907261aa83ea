#pragma once

// The CPU's comparison of a tile of 16 nodes with every node. Four rows are summed together, so
// that no addition waits for the previous one. The cosines stay in registers unless one of them is
// high enough to be offered.

#include "analysis/neighbours/points.hpp"

namespace goku::cpu {

/// Calls offer(v, cosines) for each v that has a cosine of least[v] or more. `queries` has the 16
/// nodes' values for each column. `shifts` has the 16 nodes' `along`, and then their `size`.
template <class Offer>
void scan_tile(Backend& backend, const Points& points, const float* queries, const float* shifts,
               const float* least, const Offer& offer) {
  using Eight = float __attribute__((vector_size(32), aligned(4), may_alias));
  using Words = Key __attribute__((vector_size(32)));
  constexpr Index kRows = 4;
  const auto* query = reinterpret_cast<const Eight*>(queries);
  const auto* shift = reinterpret_cast<const Eight*>(shifts);
  const Index n = points.rows.count;
  const auto scan = [&](Index first) {
    const float* value[kRows];
    GOKU_UNROLL
    for (Index r = 0; r < kRows; ++r)
      value[r] = points.value.data() + points.rows.begin(smaller(first + r, n - 1));
    Eight sum[kRows][2] = {};
    for (Index j = 0; j < points.whole; ++j) {
      GOKU_UNROLL
      for (Index r = 0; r < kRows; ++r) {
        sum[r][0] += value[r][j] * query[2 * j];
        sum[r][1] += value[r][j] * query[2 * j + 1];
      }
    }
    GOKU_UNROLL
    for (Index r = 0; r < kRows; ++r) {
      const Index v = first + r;
      if (v >= n) break;
      Eight low = sum[r][0];
      Eight high = sum[r][1];
      for (Index k = points.rows.begin(v) + points.whole; k < points.rows.end(v); ++k) {
        low += points.value[k] * query[Index{2} * points.column[k]];
        high += points.value[k] * query[Index{2} * points.column[k] + 1];
      }
      const Points::Shift own = points.shift[v];
      low -= shift[0] * own.size + own.along * shift[2];
      high -= shift[1] * own.size + own.along * shift[3];
      const auto near = Words((low >= least[v]) | (high >= least[v]));
      if ((near[0] | near[1] | near[2] | near[3]) == 0) continue;
      const Eight cosines[] = {low, high};
      offer(v, reinterpret_cast<const float*>(cosines));
    }
  };
  Backend::split(divide_up(n, kRows), backend.threads_for(points.rows.entries),
                 [&](Index, Index begin, Index end) {
                   vectorized<8>(backend.simd(), [&] {
                     for (Index run = begin; run < end; ++run) scan(run * kRows);
                   });
                 });
}

}  // namespace goku::cpu
