#pragma once

// Exact return probabilities, from the part of the graph that a node's walks can reach.
//
// For the symmetric S, Sᵏ(u, u) is the dot product of Sᵃ·e_u and Sᵇ·e_u whenever a + b = k. So half
// as many steps as the longest walk has are enough, and they stay within that many hops of u. A
// block of consecutive nodes shares one search for that ball, and takes its steps as one panel.

#include <cstdint>

#include "analysis/encodings/walk_matrix.hpp"
#include "backend/team.hpp"
#include "core/workspace_layout.hpp"

namespace goku::GOKU_BACKEND::local_walks {

/// The number of nodes in a block.
inline constexpr int kSources = 16;
/// A CPU's thread takes a whole row of the panel as vectors, and a GPU's takes one column.
inline constexpr int kLanes = kOnGpu ? 1 : kSources;
inline constexpr int kParts = kSources / kLanes;
/// A ball's rows are padded with zeros to whole groups of this many arcs. Nearly every row of a
/// molecule or a road network is then one group, so a CPU does not mispredict where rows end.
inline constexpr int kGroup = 4;

template <class F>
GOKU_DEVICE void each_lane(const F& f) {
#ifdef GOKU_BACKEND_CPU
  each_column<kLanes>(f);
#else
  f(0);
#endif
}

/// The most nodes, arcs and steps that a workspace has room for.
struct Room {
  Index nodes;
  Index arcs;
  Index steps;
  /// The hash table has 2^bits slots, of which at most half are ever taken.
  int bits;

  Room(Index most_nodes, Index most_arcs, Index most_steps)
      : nodes(most_nodes), arcs(most_arcs), steps(most_steps), bits(bits_below(nodes) + 1) {}
};

/// The nodes within `steps` hops of a block, numbered in order of their distance, and the entries
/// of S among them.
struct Ball : WorkspaceLayout {
  /// Two panels, with a row for each node.
  double* panels;
  double* entry;
  Id* column;
  Id* row_start;
  /// Each node's number in the graph.
  Id* node;
  /// A hash table of positions in `node`.
  Id* slots;
  /// within[t] nodes lie at most t hops away. The last entry is kNone if the ball does not fit.
  Id* within;

  GOKU_HOST_DEVICE static Index bytes_for(const Room& room) {
    return 2 * room.nodes * kSources * 8 + 12 * room.arcs + 8 * room.nodes +
           (Index{4} << room.bits) + 4 * room.steps + Index{8} * 32;
  }

  GOKU_DEVICE Ball(unsigned char* memory, const Room& room) {
    take(memory, panels, 2 * room.nodes * kSources);
    take(memory, entry, room.arcs);
    take(memory, column, room.arcs);
    take(memory, row_start, room.nodes + 1);
    take(memory, node, room.nodes);
    take(memory, slots, Index{1} << room.bits);
    take(memory, within, room.steps + 1);
  }

  /// The slot that holds node u, or the empty one where it would go.
  [[nodiscard]] GOKU_DEVICE Id& slot_of(Id u, int bits) const {
    std::uint32_t at = std::uint32_t(u) * 0x9E3779B1U >> (32 - bits);
    while (slots[at] != kNone && node[slots[at]] != u) at = (at + 1) & ((1U << bits) - 1);
    return slots[at];
  }
};

/// Fills in the ball of the `sources` nodes from `first` by a breadth-first search, if it fits.
GOKU_DEVICE inline void search(const WalkMatrix& matrix, Id first, Id sources, const Room& room,
                               const Ball& ball) {
  Id count = 0;
  Id arcs = 0;
  for (; count < sources; ++count) {
    ball.node[count] = first + count;
    ball.slot_of(first + count, room.bits) = count;
  }
  ball.within[room.steps] = kNone;
  Id row = 0;
  for (Index hops = 0; hops <= room.steps; ++hops) {
    const Id end = count;
    for (; row < end; ++row) {
      const Id u = ball.node[row];
      const Index most = arcs + (matrix.rows.length(u) / kGroup + 1) * kGroup;
      if (most > room.arcs) return;
      ball.row_start[row] = arcs;
      for (Id group = arcs; group < most; group += kGroup) {
        for (int k = 0; k < kGroup; ++k) {
          ball.column[group + k] = row;
          ball.entry[group + k] = 0;
        }
      }
      if (matrix.diagonal[u] > 0) {
        ball.column[arcs] = row;
        ball.entry[arcs++] = matrix.diagonal[u];
      }
      for (Index arc = matrix.rows.begin(u); arc < matrix.rows.end(u); ++arc) {
        Id& slot = ball.slot_of(matrix.neighbour[arc], room.bits);
        if (slot == kNone) {
          if (hops == room.steps) continue;
          if (count == room.nodes) return;
          ball.node[count] = matrix.neighbour[arc];
          slot = count++;
        }
        ball.column[arcs] = slot;
        ball.entry[arcs++] = matrix.entry[arc];
      }
      arcs = larger(Id(divide_up(arcs, kGroup)) * kGroup, ball.row_start[row] + kGroup);
    }
    ball.within[hops] = end;
  }
  ball.row_start[row] = arcs;
}

/// y = Sx on the first `rows` rows.
GOKU_DEVICE inline void take_step(const Team& team, const Ball& ball, Id rows, const double* x,
                                  double* y) {
  team.each(rows * kParts, [&](int item) {
    const int row = item / kParts;
    const int lane = item % kParts;
    double* to = y + Index{row} * kSources + lane;
    const auto add_group = [&](Id first, bool adds) {
      double entry[kGroup];
      const double* from[kGroup];
      for (int k = 0; k < kGroup; ++k) {
        entry[k] = ball.entry[first + k];
        from[k] = x + Index{ball.column[first + k]} * kSources + lane;
      }
      each_lane([&](int j) {
        const double total = (entry[0] * from[0][j] + entry[1] * from[1][j]) +
                             (entry[2] * from[2][j] + entry[3] * from[3][j]);
        to[j] = adds ? to[j] + total : total;
      });
    };
    const Id end = ball.row_start[row + 1];
    add_group(ball.row_start[row], false);
    for (Id arc = ball.row_start[row] + kGroup; arc < end; arc += kGroup) add_group(arc, true);
  });
}

/// Writes the block's rows of `out`, which has `length` columns. It returns false, and writes
/// nothing, if the ball does not fit in the room.
GOKU_DEVICE inline bool walk_from(const Team& team, const WalkMatrix& matrix, Index block,
                                  const Room& room, const Ball& ball, Index length, double* out) {
  const Id first = Id(block * kSources);
  const Id sources = Id(smaller<Index>(kSources, matrix.rows.count - first));
  team.each(1 << room.bits, [&](int i) { ball.slots[i] = kNone; });
  team.once([&] { search(matrix, first, sources, room, ball); });
  const Id size = ball.within[room.steps];
  if (size == kNone) return false;
  double* x = ball.panels;
  double* y = x + Index{size} * kSources;
  team.each(2 * size * kSources, [&](int i) { x[i] = 0; });
  team.each(sources, [&](int i) { x[i * kSources + i] = 1; });
  for (Index step = 1; step <= room.steps; ++step) {
    const Id rows = ball.within[step];
    take_step(team, ball, rows, x, y);
    team.each(kParts, [&](int lane) {
      double odd[kLanes] = {};
      double even[kLanes] = {};
      for (Index cell = lane; cell < Index{rows} * kSources; cell += kSources) {
        each_lane([&](int j) {
          odd[j] += x[cell + j] * y[cell + j];
          even[j] += y[cell + j] * y[cell + j];
        });
      }
      for (int j = 0; j < kLanes && lane + j < sources; ++j) {
        double* own = out + (Index{first} + lane + j) * length + 2 * (step - 1);
        own[0] = odd[j];
        if (2 * step <= length) own[1] = even[j];
      }
    });
    double* const spent = x;
    x = y;
    y = spent;
  }
  return true;
}

}  // namespace goku::GOKU_BACKEND::local_walks
