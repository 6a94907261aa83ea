#include "linalg/multigrid/level_recipe.hpp"

namespace goku::GOKU_BACKEND {
namespace {

constexpr Index kStar = kMaxEliminatedDegree;
/// No resistance exceeds kMaxCount/kMinWeight, so an edge this light changes no digit of a
/// solution.
constexpr double kNegligibleWeight = 1e-50 * kMinWeight;

/// The row that holds each entry.
Buffer<Id> rows_of_entries(Backend& backend, const Rows& rows) {
  const auto out = allocate<Id>(backend, rows.entries);
  sum_rows<double, 1>(
      backend, rows,
      [=] GOKU_DEVICE(Index row, Index entry, int) {
        out[entry] = Id(row);
        return 0.0;
      },
      [] GOKU_DEVICE(Index, int, double) {});
  return out;
}

/// The edges of a Laplacian, without weights.
Edges edges_of(Backend& backend, const Laplacian& laplacian) {
  const auto row = rows_of_entries(backend, laplacian.rows);
  const auto neighbour = laplacian.neighbour;
  const auto upward =
      select(backend, row.size(), [=] GOKU_DEVICE(Index arc) { return row[arc] < neighbour[arc]; });
  return {
      laplacian.rows.count, gather(backend, row, upward), gather(backend, neighbour, upward), {}};
}

/// Finds the cell of the edge between two of a level's rows.
struct CellFinder {
  Adjacency core;
  /// The neighbours in the slots of all the rounds, by the nodes' rows.
  Buffer<Id> neighbour;

  /// The extra cell that collects the edges that have no cell, because elimination dropped them.
  /// The cell lost() + 1 collects the pairs that are not edges at all.
  [[nodiscard]] GOKU_HOST_DEVICE Index lost() const {
    return core.rows.entries / 2 + neighbour.size();
  }

  [[nodiscard]] GOKU_DEVICE Index operator()(Id a, Id b) const {
    const Id low = smaller(a, b);
    const Id high = larger(a, b);
    // A node is eliminated before all the nodes of lower rows, so an edge's slot is at `high`.
    const Index first_slot = (high - core.rows.count) * kStar;
    if (low == high || first_slot == neighbour.size()) return lost() + 1;
    if (first_slot >= 0) {
      for (Index slot = first_slot; slot < first_slot + kStar; ++slot) {
        if (neighbour[slot] == low) return core.rows.entries / 2 + slot;
      }
      return lost();
    }
    const Index end = core.rows.end(low);
    const Index arc = partition_point(core.rows.begin(low), end,
                                      [&](Index i) { return core.neighbour[i] < high; });
    return arc < end && core.neighbour[arc] == high ? Index(core.edge[arc]) : lost();
  }
};

Buffer<Id> find_sent_slots(Backend& backend, const EliminationRound& round) {
  const auto row = rows_of_entries(backend, round.rows);
  const auto sender = round.sender;
  const auto receiver = round.receiver;
  const auto neighbour = round.neighbour;
  const Index first = round.first;
  return tabulate<Id>(backend, row.size(), [=] GOKU_DEVICE(Index i) {
    Index slot = (sender[i] - first) * kStar;
    while (neighbour[slot] != receiver[row[i]]) ++slot;
    return slot;
  });
}

/// Sums the terms of a cell.
struct CellWeights {
  Groups terms;
  Buffer<double> above;
  Buffer<double> fill;

  [[nodiscard]] GOKU_DEVICE double operator()(Index cell) const {
    double total = 0;
    for (Index i = terms.offsets[cell]; i < terms.offsets[cell + 1]; ++i) {
      const Id term = terms.members[i];
      total += term < above.size() ? above[term] : fill[term - above.size()];
    }
    return total;
  }
};

}  // namespace

LevelRecipe make_recipe(Backend& backend, const Level& level, const Edges& above,
                        const Buffer<Id>& row) {
  LevelRecipe recipe;
  recipe.core = edges_of(backend, level.laplacian);
  recipe.adjacency = {level.laplacian.rows, level.laplacian.neighbour,
                      make_adjacency(backend, recipe.core).edge};
  const auto neighbour = allocate<Id>(backend, (level.nodes() - level.remaining()) * kStar);
  for (const EliminationRound& round : level.reduction.rounds) {
    const auto own = round.neighbour;
    const Index first = (round.first - level.remaining()) * kStar;
    for_each(backend, own.size(), [=] GOKU_DEVICE(Index k) { neighbour[first + k] = own[k]; });
    recipe.sent_slots.push_back(find_sent_slots(backend, round));
  }
  const CellFinder cell{recipe.adjacency, neighbour};
  const Index m = above.count();
  const auto cells = tabulate<Id>(backend, m + neighbour.size(), [=] GOKU_DEVICE(Index i) {
    if (i < m) return cell(row[above.u[i]], row[above.v[i]]);
    const Index k = i - m;
    return cell(neighbour[k], neighbour[k - k % kStar + (k + 1) % kStar]);
  });
  recipe.terms = group_by(backend, cells, cell.lost() + 2);
  return recipe;
}

std::optional<Edges> follow_recipe(Backend& backend, const LevelRecipe& recipe,
                                   const Buffer<double>& above, bool with_fp32, Level& level) {
  backend.progress.tick();
  Edges core = recipe.core;
  const Index slots = (level.nodes() - level.remaining()) * kStar;
  const CellWeights weight{recipe.terms, above, allocate<double>(backend, slots)};
  // A slot's terms are edges of the graph above and edges added in earlier rounds, so the rounds
  // are done in order.
  for (std::size_t r = 0; r < recipe.sent_slots.size(); ++r) {
    EliminationRound& round = level.reduction.rounds[r];
    const Index first_slot = (round.first - level.remaining()) * kStar;
    const Index first_cell = core.count() + first_slot;
    const auto share = allocate<double>(backend, round.neighbour.size());
    const auto inverse_degree =
        tabulate<double>(backend, share.size() / kStar, [=] GOKU_DEVICE(Index i) {
          double w[kStar];
          for (Index k = 0; k < kStar; ++k) w[k] = weight(first_cell + i * kStar + k);
          return weigh_star(w, &share[i * kStar], &weight.fill[first_slot + i * kStar]);
        });
    round.inverse_degree = make_reals(backend, inverse_degree, with_fp32);
    round.share = make_reals(backend, share, with_fp32);
    round.sent_share = make_reals(backend, gather(backend, share, recipe.sent_slots[r]), with_fp32);
  }
  if (slots > 0 && evaluate<double>(backend, core.count() + slots, weight) > kNegligibleWeight)
    return std::nullopt;
  core.w = tabulate<double>(backend, core.count(), weight);
  level.laplacian = weigh_laplacian(backend, recipe.adjacency, core.w, with_fp32);
  return core;
}

}  // namespace goku::GOKU_BACKEND
