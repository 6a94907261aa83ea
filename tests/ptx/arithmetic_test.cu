// The executor's arithmetic against the host's, on the same source.

#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>

#include "tests/ptx/test_arrays.cuh"

namespace goku::ptx {
namespace {

template <class F, class T, class Result>
__global__ void apply(int count, const T* a, const T* b, Result* out) {
  const int i = int(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < count) out[i] = F()(a[i], b[i]);
}

/// The ends of the type's range, and random values of every magnitude.
template <class T>
std::vector<T> samples() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values{0,  1,  2,  3,  T(-1),         T(-7),           31,
                        32, 33, 63, 64, Limits::max(), Limits::lowest()};
  std::mt19937_64 random(1);
  if constexpr (std::is_floating_point_v<T>) {
    values.insert(values.end(), {-0.0, 0.5, -2.5, 3.5, Limits::infinity(), -Limits::infinity(),
                                 Limits::quiet_NaN(), Limits::denorm_min()});
    for (int i = 0; i < 40; ++i)
      values.push_back(T(std::ldexp(double(std::int64_t(random())), i * 2 - 100)));
  } else {
    for (int i = 0; i < 40; ++i) values.push_back(T(std::int64_t(random()) >> (i * 3 / 2)));
  }
  return values;
}

template <class T>
bool agree(T found, T expected, double ulps) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(expected)) return std::isnan(found);
    if (ulps > 0 && std::isfinite(expected)) {
      return std::abs(found - expected) <=
             ulps * (std::nextafter(std::abs(expected), INFINITY) - std::abs(expected));
    }
    if (std::signbit(found) != std::signbit(expected)) return false;
  }
  return found == expected;
}

/// Compares the executor with the host on every pair of samples. F gives an array of results.
template <class T, class F>
void expect_the_hosts_results(double ulps = 0) {
  std::vector<T> a;
  std::vector<T> b;
  const std::vector<T> values = samples<T>();
  for (const T first : values) {
    a.insert(a.end(), values.size(), first);
    b.insert(b.end(), values.begin(), values.end());
  }
  using Result = decltype(F()(T(), T()));
  const int count = int(a.size());
  auto* out = unwritten<Result>(count);
  apply<F><<<(count + 99) / 100, 100>>>(count, put(a), put(b), out);
  const std::vector<Result> found = get(out, count);
  for (int i = 0; i < count; ++i) {
    const Result expected = F()(a[i], b[i]);
    for (std::size_t k = 0; k < expected.size(); ++k) {
      ASSERT_TRUE(agree(found[i][k], expected[k], ulps))
          << "result " << k << " of " << +a[i] << " and " << +b[i] << " is " << found[i][k]
          << ", not " << expected[k];
    }
  }
}

struct Integers {
  template <class T>
  __host__ __device__ std::array<std::int64_t, 22> operator()(T a, T b) const {
    using U = std::uint64_t;
    const T divisor = b == 0 || b == T(-1) ? T(5) : b;
    const int shift = int(U(b) % (8 * sizeof(T)));
    const auto wide = [](auto value) { return std::int64_t(T(value)); };
    return {wide(U(a) + U(b)),
            wide(U(a) - U(b)),
            wide(U(a) * U(b)),
            wide(U(a) * U(b) + U(a)),
            wide(a / divisor),
            wide(a % divisor),
            wide(a / 7),
            wide(a % 1000),
            wide(a & b),
            wide(a | b),
            wide(a ^ b),
            wide(~a),
            wide(-U(a)),
            wide(U(a) << shift),
            wide(a >> shift),
            wide(a < b ? a : b),
            wide(a > b ? a : b),
            (a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a >= b) + 16 * (a > b),
            std::int64_t(std::int32_t(a)) * std::int32_t(b),
            std::int64_t(U(std::uint32_t(a)) * std::uint32_t(b)),
            std::int8_t(a),
            std::uint16_t(a)};
  }
};

struct Bits {
  __host__ __device__ std::array<std::uint64_t, 5> operator()(std::uint64_t a,
                                                              std::uint64_t b) const {
    const auto low = std::uint32_t(a);
#ifdef __CUDA_ARCH__
    std::uint64_t inserted = 0;
    asm("bfi.b64 %0, %1, %2, 20, 9;" : "=l"(inserted) : "l"(a), "l"(b));
    return {std::uint64_t(__popc(low)), std::uint64_t(__clz(int(low))), __brev(low),
            __umul64hi(a, b), inserted};
#else
    std::uint64_t reversed = 0;
    for (int bit = 0; bit < 32; ++bit) reversed |= std::uint64_t(low >> bit & 1) << (31 - bit);
    return {std::uint64_t(std::popcount(low)), std::uint64_t(std::countl_zero(low)), reversed,
            std::uint64_t(__uint128_t{a} * b >> 64), (b & ~0x1FF00000ULL) | (a & 0x1FF) << 20};
#endif
  }
};

struct Reals {
  template <class T>
  __host__ __device__ std::array<double, 16> operator()(T a, T b) const {
    // The order of −0 and 0, and what is out of an integer's range, are not defined on the host.
    const T small = std::abs(a) < T(1e9) ? a : T(1);
    const bool tie = a == b;
    const int order =
        (a < b) + 2 * (a <= b) + 4 * tie + 8 * !(a >= b) + 16 * !(a > b) + 32 * (a != b);
    return {a + b,
            a - b,
            a * b,
            a / b,
            1 / a,
            std::sqrt(a),
            std::fma(a, b, a),
            std::abs(a),
            tie ? a : std::fmin(a, b),
            tie ? a : std::fmax(a, b),
            std::floor(a),
            std::ceil(a),
            std::rint(a),
            double(order),
            float(a),
            double(std::int64_t(small) + std::int32_t(small))};
  }
};

struct ToReals {
  template <class T>
  __host__ __device__ std::array<double, 2> operator()(T a, T) const {
    return {double(a), float(a)};
  }
};

/// libdevice builds these from dozens of other instructions, and calls a function for pow.
struct Functions {
  __host__ __device__ std::array<double, 5> operator()(double a, double b) const {
    return {std::exp(a), std::log(a), std::log1p(a), std::expm1(a), std::pow(a, b)};
  }
};

TEST(Arithmetic, OfIntegers) {
  expect_the_hosts_results<std::int16_t, Integers>();
  expect_the_hosts_results<std::int32_t, Integers>();
  expect_the_hosts_results<std::uint32_t, Integers>();
  expect_the_hosts_results<std::int64_t, Integers>();
  expect_the_hosts_results<std::uint64_t, Integers>();
  expect_the_hosts_results<std::uint64_t, Bits>();
}

TEST(Arithmetic, OfReals) {
  expect_the_hosts_results<float, Reals>();
  expect_the_hosts_results<double, Reals>();
  expect_the_hosts_results<std::int32_t, ToReals>();
  expect_the_hosts_results<std::uint64_t, ToReals>();
}

// CUDA states errors of up to 2 ulps, and the host's library has 1.
TEST(Arithmetic, OfCudasMathsLibrary) { expect_the_hosts_results<double, Functions>(3); }

__global__ void use_collectives(std::array<unsigned, 8>* out) {
  const unsigned t = threadIdx.x;
  // Lanes leave this loop one by one, and must meet again.
  unsigned own = 0;
  for (unsigned k = 0; k < t; ++k) own += *static_cast<volatile unsigned*>(&k) % 2 + 1;
  out[t] = {__shfl_up_sync(~0U, own, 3, 8),
            __shfl_down_sync(~0U, own, 3, 16),
            __shfl_xor_sync(~0U, own, 5),
            __shfl_sync(~0U, own, 2, 4),
            __ballot_sync(~0U, t % 3 == 0),
            unsigned(__any_sync(~0U, t == 40)),
            unsigned(__all_sync(~0U, t != 40)),
            unsigned(2 * __syncthreads_or(t == 40) + __syncthreads_and(t != 40))};
}

TEST(Arithmetic, OfAWarpsCollectives) {
  auto* out = unwritten<std::array<unsigned, 8>>(64);
  use_collectives<<<1, 64>>>(out);
  const auto found = get(out, 64);
  const auto own = [](unsigned t) { return t + t / 2; };
  for (unsigned t = 0; t < 64; ++t) {
    const unsigned second = t / 32;
    const std::array<unsigned, 8> expected{own(t % 8 >= 3 ? t - 3 : t),
                                           own(t % 16 < 13 ? t + 3 : t),
                                           own(t ^ 5),
                                           own(t / 4 * 4 + 2),
                                           0x49249249U << second,
                                           second,
                                           1 - second,
                                           2};
    EXPECT_EQ(found[t], expected) << t;
  }
}

__global__ void use_atomics(int* values, unsigned long long* wide) {
  const int i = int(blockIdx.x * blockDim.x + threadIdx.x);
  atomicAdd(&values[0], i);
  atomicMin(&values[1], 5 - i);
  for (int seen = 0, old = 0; (old = atomicCAS(&values[2], seen, seen + 2)) != seen;) seen = old;
  atomicAdd(&values[4], atomicExch(&values[3], 1));
  atomicMax(&wide[0], (1ULL << 63) + i);
  atomicXor(&wide[1], 1ULL << i % 64);
}

TEST(Arithmetic, OfAtomics) {
  int* values = put(std::vector(5, 0));
  auto* wide = put(std::vector(2, 1ULL));
  use_atomics<<<2, 50>>>(values, wide);
  EXPECT_EQ(get(values, 5), (std::vector{4950, -94, 200, 1, 99}));
  EXPECT_EQ(get(wide, 2), (std::vector{(1ULL << 63) + 99, ~0ULL << 36 | 1}));
}

}  // namespace
}  // namespace goku::ptx
