#include "analysis/encodings/random_walk_encoding.hpp"

#include <cmath>
#include <utility>

#include "analysis/encodings/local_walks.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "core/tuning.hpp"
#include "graph/components.hpp"

namespace goku::GOKU_BACKEND {
namespace {

using local_walks::kSources;

/// Fills in the rows of each of `blocks` whose ball fits in the room, and returns the others.
Buffer<Id> walk_blocks(Backend& backend, const WalkMatrix& matrix, const Buffer<Id>& blocks,
                       const local_walks::Room& room, Index length, const Buffer<double>& out) {
  const Index bytes = local_walks::Ball::bytes_for(room);
  if (bytes > kMaxCount) {
    throw InputError(
        "some walks reach millions of nodes, which is too many to follow exactly; error=0.05 "
        "estimates them");
  }
  backend.memory.require("the walks", 8.0 * double(out.size()) + double(bytes));
  const auto left = allocate<std::uint8_t>(backend, blocks.size());
  for_each_team(backend, filled(backend, blocks.size(), Id(bytes)),
                [=] GOKU_DEVICE(const Team& team, Index i, unsigned char* memory) {
                  const bool fits =
                      local_walks::walk_from(team, matrix, blocks[i], room,
                                             local_walks::Ball(memory, room), length, out.data());
                  team.once([&] { left[i] = fits ? 0 : 1; });
                });
  return gather(backend, blocks, backend.select(left));
}

/// Estimates how many arcs and nodes the exact walks from `blocks` would visit. It samples up to 64
/// evenly spaced blocks. Each of those spreads its own bit through the graph, so that one pass over
/// the graph takes a step for all of them.
double count_visits(Backend& backend, const WalkMatrix& matrix, const Buffer<Id>& blocks,
                    Index steps) {
  const Index n = matrix.rows.count;
  const Index samples = smaller<Index>(64, blocks.size());
  auto reached = filled<Key>(backend, n, 0);
  for_each(backend, samples * kSources, [=] GOKU_DEVICE(Index i) {
    const Index sample = i / kSources;
    const Index u = Index{blocks[sample * blocks.size() / samples]} * kSources + i % kSources;
    if (u < n) reached[u] = Key{1} << sample;
  });
  const auto visits = filled(backend, n, 0.0);
  for (Index step = 0; step < steps; ++step) {
    reached = tabulate<Key>(backend, n, [=] GOKU_DEVICE(Index u) {
      Key bits = reached[u];
      for (Index arc = matrix.rows.begin(u); arc < matrix.rows.end(u); ++arc)
        bits |= reached[matrix.neighbour[arc]];
      int count = 0;
      for (Key rest = bits; rest != 0; rest &= rest - 1) ++count;
      visits[u] += double(count * (matrix.rows.length(u) + 1));
      return bits;
    });
  }
  return sum(backend, n, [=] GOKU_DEVICE(Index u) { return visits[u]; }) * double(blocks.size()) /
         double(samples);
}

/// Estimates the rows of `blocks` from `panels` panels of random signs z.
///
/// The mean of (Sᵃz)_u·(Sᵇz)_u is Sᵃ⁺ᵇ(u, u), and its variance is at most 2·S²ᵃ(u, u)·S²ᵇ(u, u).
/// With a and b as close as they can be, the error is therefore proportional to the probabilities
/// themselves, however small those are.
///
/// On each component, v = √(d/Σd) satisfies Sv = v. On a small-world graph a few steps leave little
/// of z but its part along v, and all nodes would share the error of that part. That part is
/// therefore taken out of z, and its term v_u² is added exactly.
void estimate_blocks(Backend& backend, const WalkMatrix& matrix, const Buffer<Id>& blocks,
                     Index panels, const RandomWalkOptions& options, const Buffer<double>& out) {
  const Index n = matrix.rows.count;
  const Index length = options.walk_length;
  const Index steps = divide_up(length, 2);
  const Index rows = blocks.size() * kSources;
  backend.memory.require("the walks", 8.0 * double(out.size()) + 16.0 * double(steps * rows) +
                                          16.0 * kSources * double(n));
  const auto node = [=] GOKU_DEVICE(Index row) -> Index {
    return Index{blocks[row / kSources]} * kSources + row % kSources;
  };
  const auto totals = filled(backend, steps * rows, Sums{});
  auto x = allocate_panel<double, kSources>(backend, n);
  auto y = allocate_panel<double, kSources>(backend, n);
  const Components components = find_components(backend, matrix.edges);
  const auto volume = sum_by_component<1>(backend, components,
                                          [=] GOKU_DEVICE(Id u, int) { return matrix.degree[u]; });
  const auto v = tabulate<double>(backend, n, [=] GOKU_DEVICE(Index u) {
    return matrix.degree[u] > 0 ? std::sqrt(matrix.degree[u] / volume(components.of[u], 0)) : 0;
  });
  const Random random{options.seed, Purpose::probes};
  for (Index panel = 0; panel < panels; ++panel) {
    backend.progress.tick();
    for_each(backend, n, [=] GOKU_DEVICE(Index u) {
      const Key bits = random.bits(u, panel).low;
      for (int c = 0; c < kSources; ++c) x(u, c) = 2 * double(bits >> c & 1) - 1;
    });
    const auto along = sum_by_component<kSources>(
        backend, components, [=] GOKU_DEVICE(Id u, int c) { return v[u] * x(u, c); });
    for_cells<kSources>(backend, n, [=] GOKU_DEVICE(Index u, int c) {
      x(u, c) -= v[u] * along(components.of[u], c);
    });
    for (Index step = 0; step < steps; ++step) {
      sum_rows<double, kSources>(
          backend, matrix.rows,
          [=] GOKU_DEVICE(Index, Index arc, int c) {
            return matrix.entry[arc] * x(matrix.neighbour[arc], c);
          },
          [=] GOKU_DEVICE(Index u, int c, double total) {
            y(u, c) = total + matrix.diagonal[u] * x(u, c);
          });
      for_each(backend, rows, [=] GOKU_DEVICE(Index row) {
        const Index u = node(row);
        Sums own;
        for (int c = 0; u < n && c < kSources; ++c) own += {x(u, c) * y(u, c), square(y(u, c))};
        totals[step * rows + row] += own;
      });
      std::swap(x, y);
    }
  }
  for_each(backend, rows, [=] GOKU_DEVICE(Index row) {
    const Index u = node(row);
    if (u >= n) return;
    out[u * length] = matrix.diagonal[u];
    for (Index k = 1; k < length; ++k) {
      const Sums own = totals[k / 2 * rows + row];
      const double mean = (k % 2 == 0 ? own.first : own.second) / double(panels * kSources);
      out[u * length + k] = smaller(larger(square(v[u]) + mean, 0.0), 1.0);
    }
  });
}

}  // namespace

WalkReturns walk_returns(Backend& backend, const WalkMatrix& matrix,
                         const RandomWalkOptions& options) {
  backend.progress.enter("walks");
  const Index n = matrix.rows.count;
  const Index length = options.walk_length;
  const Index steps = divide_up(length, 2);
  backend.memory.require("the walks", 8.0 * double(n) * double(length));
  const auto out = allocate<double>(backend, n * length);
  if (n == 0) return {out};
  local_walks::Room room(kFirstBallNodes, kFirstBallArcs, steps);
  auto left =
      walk_blocks(backend, matrix, sequence(backend, divide_up(n, kSources)), room, length, out);
  if (left.empty()) return {out};

  const Index size = matrix.rows.entries + n;
  const double visits = count_visits(backend, matrix, left, steps);
  if (!options.error && visits > kMostWalkVisitsPerArc * double(size) + kWalkVisitsAllowance) {
    throw InputError(text("walks of ", length,
                          " steps reach so much of this graph that exact probabilities would take "
                          "quadratic time; error=0.05 estimates them, and error=0 takes the time"));
  }
  if (const double error = options.error.value_or(0); error > 0) {
    const double panels = std::ceil(2 / square(error) / kSources);
    if (panels * double(steps * size) < visits) {
      estimate_blocks(backend, matrix, left, Index(panels), options, out);
      return {out, false};
    }
  }
  // The largest ball has every arc, and a loop and padding at every node.
  const Index most_arcs = matrix.rows.entries + local_walks::kGroup * n;
  while (!left.empty()) {
    room = {smaller(kBallGrowth * room.nodes, n), smaller(kBallGrowth * room.arcs, most_arcs),
            steps};
    left = walk_blocks(backend, matrix, left, room, length, out);
  }
  return {out};
}

}  // namespace goku::GOKU_BACKEND
