#pragma once

// Cosines and neighbours as sort keys, so that every device breaks ties alike.

#include <cstdint>

#include "core/random.hpp"

namespace goku {

/// A row counts as equal to the mean row if its squared distance from the mean is below this share
/// of the mean's squared norm.
inline constexpr double kLeastDeparture = 1e-24;

/// The grade of a number within ±2: a positive integer, in steps of 2⁻²⁰. Numbers that differ only
/// by rounding mostly get the same grade.
// NOLINTNEXTLINE(bugprone-incorrect-roundings): it is positive, and lround would be a call.
GOKU_HOST_DEVICE inline Key to_grade(double cosine) { return Key((cosine + 3) * 0x1p20 + 0.5); }
GOKU_HOST_DEVICE inline double from_grade(Key grade) { return double(grade) * 0x1p-20 - 3; }

/// Packs a possible neighbour of node u and its grade into one key. A greater key is a nearer
/// neighbour. Ties are broken by a bijection of the neighbour's number that differs for each u, so
/// that equal rows do not all choose the same neighbour. The lowest bit is left free for a flag.
struct NeighbourCode {
  std::uint32_t salt;

  explicit NeighbourCode(Key seed)
      : salt(std::uint32_t(Random{seed, Purpose::neighbours}.bits(0).low)) {}

  [[nodiscard]] GOKU_HOST_DEVICE Key pack(Index u, Index v, Key grade) const {
    return grade << 33 | Key(scramble(std::uint32_t(v) ^ own(u))) << 1;
  }
  [[nodiscard]] GOKU_HOST_DEVICE Id node(Index u, Key key) const {
    return Id(unscramble(std::uint32_t(key >> 1)) ^ own(u));
  }
  [[nodiscard]] GOKU_HOST_DEVICE static Key grade(Key key) { return key >> 33; }
  [[nodiscard]] GOKU_HOST_DEVICE std::uint32_t own(Index u) const {
    return scramble(std::uint32_t(u) + salt);
  }
};

}  // namespace goku
