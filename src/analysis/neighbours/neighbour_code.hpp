#pragma once

// The numbers of goku-features, which every device shares.

#include <cmath>
#include <cstdint>

#include "core/random.hpp"

namespace goku {

/// A row whose squared distance from the mean is a smaller share of the mean's square is the mean.
inline constexpr double kLeastDeparture = 1e-24;
/// γ: at a pull of 1, the edge of most alike ends scores e^γ times what the least alike does.
inline constexpr double kFullSharpness = 12;

/// A search that finds a smaller share of the true neighbours gives a warning.
inline constexpr double kLeastRecall = 0.9;

/// Enough neighbours for their pairs to be about twice the edges.
inline int neighbours_wanted(Index nodes, Index edges) {
  return int(smaller<Index>(larger<Index>(5, divide_up(3 * edges, nodes)), 32));
}

/// A number within ±2, as a positive integer. Numbers that differ only by rounding mostly tie.
// NOLINTNEXTLINE(bugprone-incorrect-roundings): it is positive, and lround would be a call.
GOKU_HOST_DEVICE inline Key to_grade(double cosine) { return Key((cosine + 3) * 0x1p20 + 0.5); }
GOKU_HOST_DEVICE inline double from_grade(Key grade) { return double(grade) * 0x1p-20 - 3; }

inline Index proposals_wanted(double pull, Index pairs) {
  return std::llround(pull * double(pairs));
}

/// Pairs are proposed in the order of these keys: by falling grade, and then at random.
GOKU_HOST_DEVICE inline Key proposal_key(Key grade, Random ties, Id u, Id v) {
  return (~grade << 40 | ties.bits(edge_item(u, v)).low >> 24) << 1 >> 1;
}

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
