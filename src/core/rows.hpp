#pragma once

#include "core/buffer.hpp"

namespace goku::GOKU_BACKEND {

/// Rows of more entries than this are summed in segments, in parallel, so that a hub or a giant
/// component does not hold up one thread.
#ifdef GOKU_BACKEND_CPU
inline constexpr Index kLongRow = 2048;
inline constexpr Index kMostSegments = 1024;
#else
inline constexpr Index kLongRow = 32;
/// About as many warps as an H100 runs at once.
inline constexpr Index kMostSegments = 8192;
#endif

/// On a GPU, a block adds up the sums of a row that has more segments than this, since the row's
/// own threads would take too long.
inline constexpr Index kMostUnfoldedSegments = 64;

/// How a long row is cut into segments. Segment k leaves its sum in scratch slot first_slot + k. No
/// two rows share a slot, since a row has at most one segment for each kLongRow entries.
struct Cut {
  Index length;
  Index count;
  Index first_slot;

  GOKU_DEVICE Cut(Index begin, Index end)
      : length(larger(8 * kLongRow, divide_up(end - begin, kMostSegments))),
        count(divide_up(end - begin, length)),
        first_slot(begin / kLongRow) {}
};

/// Entries [begin, end) of a long row.
struct Segment {
  Index row;
  Index begin;
  Index end;
  Index slot;
};

/// Consecutive ranges of entries: a graph's adjacency lists, or its components' members.
struct Rows {
  Index count = 0;
  Index entries = 0;
  Buffer<Index> offsets;
  Buffer<Segment> segments;
  /// Whether a row has more than kMostUnfoldedSegments segments.
  bool has_giant_row = false;

  [[nodiscard]] GOKU_DEVICE Index begin(Index row) const { return offsets[row]; }
  [[nodiscard]] GOKU_DEVICE Index end(Index row) const { return offsets[row + 1]; }
  [[nodiscard]] GOKU_DEVICE Index length(Index row) const { return end(row) - begin(row); }
  [[nodiscard]] Index slots() const { return segments.empty() ? 0 : entries / kLongRow + 1; }
};

/// A Laplacian's entries off the diagonal, negated, and the diagonal's inverse (0 where isolated).
template <class T>
struct LaplacianMatrix {
  Rows rows;
  Buffer<Id> neighbour;
  Buffer<T> weight;
  Buffer<T> inverse_degree;
  /// Whether neighbours lie far apart in memory, as in a small world, and unlike in a mesh.
  bool is_scattered = false;
};

/// An arc's term of Lx. Summing w·(x_u − x_v), not d·x_u − Σ w·x_v, keeps a smooth x's digits.
template <class T, int W>
struct Flow {
  const Id* neighbour;
  const T* weight;
  const T* x;
  /// For the arcs whose index is below this number, the CPU fetches rows of x ahead of their use.
  Index prefetched_arcs = 0;

  GOKU_DEVICE T operator()(Index u, Index arc, int column) const {
    return weight[arc] * (x[u * W + column] - x[Index{neighbour[arc]} * W + column]);
  }
};

}  // namespace goku::GOKU_BACKEND
