#pragma once

// Cosines and neighbours as sort keys, so that every device breaks ties alike.

#include <cstdint>

#include "core/random.hpp"

namespace goku {

/// A row whose squared distance from the mean is a smaller share of the mean's square is the mean.
inline constexpr double kLeastDeparture = 1e-24;

/// A number within ±2, as a positive integer. Numbers that differ only by rounding mostly tie.
// NOLINTNEXTLINE(bugprone-incorrect-roundings): it is positive, and lround would be a call.
GOKU_HOST_DEVICE inline Key to_grade(double cosine) { return Key((cosine + 3) * 0x1p20 + 0.5); }
GOKU_HOST_DEVICE inline double from_grade(Key grade) { return double(grade) * 0x1p-20 - 3; }

/// Node u's view of its possible neighbours: a greater key is a nearer one. Ties go by a bijection
/// of the neighbour that differs for each u, so that equal rows make no hub. The last bit is free.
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
