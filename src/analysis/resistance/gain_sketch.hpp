#pragma once

// With b = e_u − e_v, an edge uv of weight w lowers tr L⁺ by its gain, w·‖L⁺b‖²/(1 + w·bᵀL⁺b).

#include "core/random.hpp"
#include "linalg/solver.hpp"

namespace goku::GOKU_BACKEND {

/// Random projections that estimate ‖L⁺b‖² to about 20%, and bᵀL⁺b to about 35%.
struct GainSketch {
  /// The first kFar columns are of L⁺Q, and the others are of L⁺BᵀW^½·Q, for random signs Q.
  static constexpr int kFar = 48;
  static constexpr int kColumns = 64;

  /// A row for each node. Columns sum to 0 on every component.
  Buffer<double> table;

  /// The gain of an edge between two nodes of one component. If v is kNone, the edge goes from u to
  /// the component's centre, which is the mean of its rows.
  [[nodiscard]] GOKU_DEVICE double gain(Index u, Index v, double w) const {
    double squares[kColumns / 16] = {};
    for (int c = 0; c < 16; ++c) {
      for (int part = 0; part < kColumns / 16; ++part) {
        const int at = 16 * part + c;
        squares[part] +=
            square(table[u * kColumns + at] - (v == kNone ? 0 : table[v * kColumns + at]));
      }
    }
    return w * (squares[0] + squares[1] + squares[2]) / (1 + w * squares[3]);
  }
};

GainSketch make_gain_sketch(Backend& backend, const System& system, Random random);

/// Updates the sketch for a new edge uv of weight 1, where z = L⁺(e_u − e_v) before it.
void add_to_sketch(Backend& backend, const GainSketch& sketch, Id u, Id v, const Buffer<double>& z,
                   Random random);

/// Solves Lx = r to a relative error in energy. Each component's mean is subtracted from r before
/// the solve, and from x after it.
void solve_centred(Backend& backend, const System& system, PanelSolver<double, 16>& solver,
                   const Panel<double, 16>& r, double tolerance, const Panel<double, 16>& x);

}  // namespace goku::GOKU_BACKEND
