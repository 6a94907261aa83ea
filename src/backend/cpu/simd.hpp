#pragma once

#include <cstdint>

namespace goku::cpu {

/// The widest vector instructions to use.
enum class Simd : std::uint8_t { baseline, avx2, avx512 };

/// The widest vector instructions that this processor has.
Simd best_simd();

// Each of these functions inlines all of f, and so compiles f for the function's instruction set.
template <class F>
[[gnu::flatten, gnu::noinline]] void run_baseline(const F& f) {
  f();
}

#ifdef __x86_64__
template <class F>
[[gnu::flatten, gnu::target("avx2,fma")]] void run_avx2(const F& f) {
  f();
}

template <class F>
[[gnu::flatten, gnu::target("avx512f,avx512vl,avx512dq,avx512bw,fma")]] void run_avx512(
    const F& f) {
  f();
}
#endif

/// Runs f, vectorised for panels of W columns. A single column gains nothing from it.
template <int W, class F>
void vectorized([[maybe_unused]] Simd simd, const F& f) {
#ifdef __x86_64__
  if constexpr (W > 4) {
    if (simd == Simd::avx512) return run_avx512(f);
  }
  if constexpr (W > 1) {
    if (simd != Simd::baseline) return run_avx2(f);
  }
#endif
  run_baseline(f);
}

/// f(0), …, f(W − 1), which must be independent, as one loop for the vectoriser.
template <int W, class F>
void each_column(const F& f) {
  if constexpr (W == 1) {
    f(0);
  } else {
#pragma omp simd simdlen(W)
    for (int column = 0; column < W; ++column) f(column);
  }
}

}  // namespace goku::cpu
