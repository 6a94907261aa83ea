#pragma once

// The CPU's loops. Sums go chunk by chunk, and the chunks are the same for any number of threads.

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "backend/cpu/backend.hpp"
#include "backend/cpu/simd.hpp"
#include "core/rows.hpp"

namespace goku::cpu {

/// The rows in a chunk. They are few enough for a sum in fp32 to keep its digits, and for a panel's
/// rows to stay in cache.
inline constexpr Index kChunkRows = 256;

/// A product fetches a row of a panel this many arcs before it needs the row.
inline constexpr Index kPrefetchDistance = 96;

template <class F>
void for_each(Backend& backend, Index count, const F& f) {
  const Index threads = backend.threads_for(count);
  const Index tasks = count < 65536 * threads ? threads : 8 * threads;
  Backend::run(tasks, threads, [&](Index task) {
    const Index end = count * (task + 1) / tasks;
    for (Index i = count * task / tasks; i < end; ++i) f(i);
  });
}

/// Stands for `then` where no column sums are wanted.
struct NoSums {};

/// Calls visit(row, add) for every row, where add(f) runs f(column) across the panel and, unless
/// `then` is NoSums, adds what it returns to the column sums. work_before(row) balances threads.
template <int W, class Result, class Work, class Visit, class Then>
void visit_rows(Backend& backend, Index rows, const Work& work_before, const Visit& visit,
                const Then& then) {
  constexpr bool kSums = !std::is_same_v<Then, NoSums>;
  using Real = std::conditional_t<std::is_same_v<Result, Terms<float>>, float, double>;
  struct Totals {
    Real first[W];
    Real second[W];
  };
  const Index chunks = divide_up(rows, kChunkRows);
  auto* totals = backend.chunk_sums.reserve<Totals>(backend, kSums ? chunks : 0);
  const Index work = work_before(rows);
  // A large loop has more parts than threads, since rows differ in cost more than `work` predicts.
  const Index threads = backend.threads_for(work);
  const Index parts = threads > 1 && work > 500'000 * threads ? 8 * threads : threads;
  const auto first_chunk = [&](Index part) {
    if (part == parts) return chunks;
    return partition_point(0, part > 0 ? chunks : 0, [&](Index chunk) {
      return work_before(chunk * kChunkRows) < work / parts * part;
    });
  };
  Backend::run(parts, threads, [&](Index part) {
    const Index begin = first_chunk(part);
    const Index end = first_chunk(part + 1);
    vectorized<W>(backend.simd(), [&, begin, end, rows] {
      for (Index chunk = begin; chunk < end; ++chunk) {
        Totals local{};
        const auto add = [&](const auto& f) {
          each_column<W>([&](int column) {
            if constexpr (kSums) {
              const Result terms = f(column);
              local.first[column] += terms.first;
              local.second[column] += terms.second;
            } else {
              f(column);
            }
          });
        };
        const Index last = smaller(rows, (chunk + 1) * kChunkRows);
        for (Index row = chunk * kChunkRows; row < last; ++row) visit(row, add);
        if constexpr (kSums) totals[chunk] = local;
      }
    });
  });
  if constexpr (kSums) {
    Sums total[W];
    for (Index chunk = 0; chunk < chunks; ++chunk) {
      for (int column = 0; column < W; ++column) {
        total[column].first += totals[chunk].first[column];
        total[column].second += totals[chunk].second[column];
      }
    }
    for (int column = 0; column < W; ++column) then(column, total[column]);
  }
}

template <int W, class F, class Then>
void sum_columns(Backend& backend, Index rows, const F& f, const Then& then) {
  visit_rows<W, decltype(f(0, 0))>(
      backend, rows, [](Index row) { return row * (W > 4 ? 3 : 1); },
      [&](Index row, const auto& add) { add([&](int column) { return f(row, column); }); }, then);
}

template <int W, class F>
void for_cells(Backend& backend, Index rows, const F& f) {
  sum_columns<W>(backend, rows, f, NoSums{});
}

template <class T, int W, class Term, class Finish, class Then = NoSums>
void sum_rows(Backend& backend, const Rows& rows, const Term& term, const Finish& finish,
              const Then& then = {}) {
  const auto add_entries = [&](Index row, Index begin, Index end, T* sum) {
    // A narrow panel's sum would wait for each addition in turn, so its terms are added in pairs.
    if constexpr (W == 1) {
      for (; begin + 8 <= end; begin += 8) {
        const auto pair = [&](Index i) {
          return T(term(row, begin + i, 0)) + T(term(row, begin + i + 1, 0));
        };
        sum[0] += (pair(0) + pair(2)) + (pair(4) + pair(6));
      }
    }
    if constexpr (W == 8) {
      for (; begin + 2 <= end; begin += 2) {
        each_column<W>([&](int column) {
          sum[column] += term(row, begin, column) + term(row, begin + 1, column);
        });
      }
    }
    for (Index entry = begin; entry < end; ++entry) {
      if constexpr (std::is_same_v<Term, Flow<T, W>> && W > 1) {
        if (entry + kPrefetchDistance < term.prefetched_arcs) {
          __builtin_prefetch(term.x + Index{term.neighbour[entry + kPrefetchDistance]} * W);
        }
      }
      each_column<W>([&](int column) { sum[column] += term(row, entry, column); });
    }
  };

  T* slots = backend.segment_sums.reserve<T>(backend, rows.slots() * W);
  const Index segments = rows.segments.size();
  Backend::run(segments, backend.threads_for(segments * kLongRow), [&](Index i) {
    vectorized<W>(backend.simd(), [&] {
      const Segment segment = rows.segments[i];
      T sum[W] = {};
      add_entries(segment.row, segment.begin, segment.end, sum);
      each_column<W>([&](int column) { slots[segment.slot * W + column] = sum[column]; });
    });
  });

  const Index* offsets = rows.offsets.data();
  visit_rows<W, decltype(finish(0, 0, T{}))>(
      backend, rows.count, [=](Index row) { return (offsets[row] + 3 * row) * (W > 4 ? 2 : 1); },
      [&, offsets, slots](Index row, const auto& add) {
        const Index begin = offsets[row];
        const Index end = offsets[row + 1];
        T sum[W] = {};
        if (end - begin <= kLongRow) [[likely]] {
          add_entries(row, begin, end, sum);
        } else {
          const Cut cut(begin, end);
          for (Index slot = cut.first_slot; slot < cut.first_slot + cut.count; ++slot) {
            each_column<W>([&](int column) { sum[column] += slots[slot * W + column]; });
          }
        }
        add([&](int column) { return finish(row, column, sum[column]); });
      },
      then);
}

template <class T, int W, class... Finish>
void sum_flows(Backend& backend, const Rows& rows, const Flow<T, W>& flow,
               const Finish&... finish) {
  sum_rows<T, W>(backend, rows, flow, finish...);
}

template <class Begin, class Term, class Finish>
void sum_runs(Backend& backend, Index count, const Begin& begin, const Term& term,
              const Finish& finish) {
  for_each(backend, count, [&](Index run) {
    double total = 0;
    for (Index i = begin(run), end = begin(run + 1); i < end; ++i) total += term(i);
    finish(run, total);
  });
}

template <class Term, class Finish>
void sum_terms(Backend& backend, Index count, Index length, const Term& term,
               const Finish& finish) {
  constexpr int kLanes = 16;
  Backend::split(count, backend.threads_for(count * (length / 8 + 2)),
                 [&](Index, Index begin, Index end) {
                   vectorized<kLanes>(backend.simd(), [&, length] {
                     for (Index i = begin; i < end; ++i) {
                       double total = 0;
#pragma omp simd reduction(+ : total) simdlen(kLanes)
                       for (Index j = 0; j < length; ++j) total += term(i, j);
                       finish(i, total);
                     }
                   });
                 });
}

}  // namespace goku::cpu
