#pragma once

#include <cstdint>
#include <cstring>
#include <limits>

#ifdef __CUDACC__
#define GOKU_DEVICE __device__
#define GOKU_HOST_DEVICE __host__ __device__
#define GOKU_UNROLL
/// Put this before a GOKU_HOST_DEVICE template whose arguments may work only on the host, or only
/// on the device.
#define GOKU_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define GOKU_EITHER_SIDE
#define GOKU_DEVICE
#define GOKU_HOST_DEVICE
/// The compiler vectorises a loop over a panel's columns only if the loops inside it are unrolled.
#define GOKU_UNROLL _Pragma("GCC unroll 16")
#endif

namespace goku {

/// A stored node, edge or component number.
using Id = std::int32_t;
/// A count, a loop index or a position in an adjacency list.
using Index = std::int64_t;
/// A sort key, or anything else that is only bits.
using Key = std::uint64_t;

inline constexpr Id kNone = -1;
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

GOKU_HOST_DEVICE constexpr Index divide_up(Index count, Index by) { return (count + by - 1) / by; }

// smaller() and larger() take their arguments by value, because device code cannot bind the
// references of std::min to a host constant.
template <class T>
GOKU_HOST_DEVICE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}
template <class T>
GOKU_HOST_DEVICE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}
template <class T>
GOKU_HOST_DEVICE constexpr T square(T a) {
  return a * a;
}

/// A key that sorts as the number does, for numbers from +0 up.
GOKU_HOST_DEVICE inline Key ordered_bits(double value) {
  Key bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

GOKU_HOST_DEVICE inline double from_ordered_bits(Key bits) {
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/// A key that sorts as any finite number does.
GOKU_HOST_DEVICE inline Key signed_key(double value) {
  const Key bits = ordered_bits(value);
  return bits >> 63 != 0 ? ~bits : bits | Key{1} << 63;
}

GOKU_HOST_DEVICE inline double from_signed_key(Key key) {
  return from_ordered_bits(key >> 63 != 0 ? key ^ Key{1} << 63 : ~key);
}

/// The first i in [begin, end) for which below(i) is false. below() must be false for every later i
/// too.
template <class F>
GOKU_DEVICE Index partition_point(Index begin, Index end, const F& below) {
  for (Index length = end - begin; length > 0;) {
    const Index half = length / 2;
    begin += below(begin + half) ? length - half : 0;
    length = half;
  }
  return begin;
}

}  // namespace goku
