#pragma once

// The units in which a call's time on one CPU core is estimated. The figures are from
// docs/performance.md.

#include <cmath>

namespace goku::cost {

/// These costs are in microseconds for each listed edge. A solver is assumed to be used for some
/// dozens of columns.
inline constexpr double kLaplacian = 0.05;
inline constexpr double kCurvature = 0.5;
inline constexpr double kOneSolve = 0.06;
inline constexpr double kFactor = 0.6;
inline constexpr double kSolver = 2;
inline constexpr double kFiedler = 0.45;
inline constexpr double kRewire = 2;
inline constexpr double kRoughRewire = 0.5;

struct Size {
  double nodes;
  double edges;
};

inline double of_edges(Size size, double microseconds) { return 1e-6 * microseconds * size.edges; }

/// A rewiring method's time as a function of the graph's size. The class has no default
/// constructor, so traits that leave the cost out do not compile.
class Model {
 public:
  /// A method that takes this many microseconds for each listed edge.
  static constexpr Model per_edge(double microseconds) { return Model(microseconds); }
  /// For a method that a GPU cannot speed up: one that runs only on the CPU, or one that only lists
  /// edges, which takes no longer than copying them from a GPU would.
  static constexpr Model never_worth_a_gpu() { return Model(0); }

  /// This model, except that a graph of n ≤ `most_nodes` nodes takes seconds·n³.
  [[nodiscard]] constexpr Model cubic_up_to(double most_nodes, double seconds) const {
    Model out = *this;
    out.most_cubic_nodes_ = most_nodes;
    out.seconds_per_cube_ = seconds;
    return out;
  }

  /// This model, except that a graph of over `least_edges` edges takes `microseconds` for each.
  [[nodiscard]] constexpr Model above(double least_edges, double microseconds) const {
    Model out = *this;
    out.large_edges_ = least_edges;
    out.microseconds_per_large_edge_ = microseconds;
    return out;
  }

  [[nodiscard]] double seconds(Size size) const {
    if (size.edges > large_edges_) return of_edges(size, microseconds_per_large_edge_);
    return size.nodes <= most_cubic_nodes_ ? seconds_per_cube_ * std::pow(size.nodes, 3)
                                           : of_edges(size, microseconds_per_edge_);
  }

 private:
  constexpr explicit Model(double microseconds) : microseconds_per_edge_(microseconds) {}

  double microseconds_per_edge_;
  double most_cubic_nodes_ = 0;
  double seconds_per_cube_ = 0;
  double large_edges_ = INFINITY;
  double microseconds_per_large_edge_ = 0;
};

}  // namespace goku::cost
