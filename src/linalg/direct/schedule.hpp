#pragma once

// When the fronts run, and where their squares lie. Each front has a square over its later nodes,
// which it hands to its parent in a factorisation and gets from its parent in selected inversion.
// Every square has its place before any arithmetic starts, so the peak of memory is known.

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "linalg/direct/fronts.hpp"

namespace goku::cpu {

struct SquarePlace {
  /// A thread has two stacks, which grow towards each other. A front's square is on one stack and
  /// its children's squares are on the other, so no square ever moves. A subtree's root has its
  /// square in a shared area, where the square outlives the subtree's run.
  enum Area : std::uint8_t { rising, falling, shared };
  Area area = rising;
  Index offset = 0;
};

/// The memory of one run of fronts.
struct FrontWorkspace {
  const SquarePlace* places;
  std::array<double*, 3> areas;
  /// Holds size·(size + 1) numbers for any front of the run.
  double* scratch;
  /// Whether no other run is in progress, so that this run may use the threads.
  bool alone;

  [[nodiscard]] double* square_of(Index front) const {
    return areas[places[front].area] + places[front].offset;
  }
};

/// Small subtrees run side by side, and the fronts above them one at a time.
class FrontSchedule {
 public:
  explicit FrontSchedule(const Fronts& fronts);

  /// The most that visit() takes on this many threads.
  [[nodiscard]] double bytes(Index threads) const;
  /// The most threads for which bytes() is within `most_bytes`, or 0.
  [[nodiscard]] Index threads_within(double most_bytes) const;

  using Visit = std::function<void(Index begin, Index end, const FrontWorkspace&)>;
  /// Visits runs of fronts, each run after those of its descendants, or before them if not
  /// `upward`.
  void visit(Backend& backend, const Fronts& fronts, Index most_threads, bool upward,
             const Visit& visit) const;

 private:
  struct Run {
    Index begin;
    Index end;
  };
  /// How many numbers of workspace one thread needs.
  struct Cells {
    Index scratch = 0;
    Index stacks = 0;

    [[nodiscard]] Index total() const { return scratch + stacks; }
  };

  void divide(const Fronts& fronts);
  void place_squares(const Fronts& fronts);
  [[nodiscard]] Index cells(Index threads) const;

  std::vector<Run> subtrees_;
  /// The fronts above the subtrees, parents first.
  std::vector<Index> top_;
  std::vector<SquarePlace> places_;
  Index shared_cells_ = 0;
  Cells subtree_cells_;
  Cells top_cells_;
};

}  // namespace goku::cpu
