#include "analysis/neighbours/neighbours.hpp"

#ifdef GOKU_BACKEND_CPU
#include "analysis/neighbours/tile_scan.hpp"
#endif

namespace goku::GOKU_BACKEND {
namespace {

constexpr int kTile = 16;

/// Writes the features of `nodes`, times `factor`, into the columns of `tile`. A factor of 0 clears
/// those entries again.
void lay_out(Backend& backend, const Points& points, const Panel<float, kTile>& tile,
             const Buffer<Id>& nodes, float factor) {
  constexpr Index kLanes = Backend::kDevice == Device::cpu ? 1 : 32;
  for_each(backend, nodes.size() * kLanes, [=] GOKU_DEVICE(Index i) {
    const Id u = nodes[i / kLanes];
    for (Index k = points.rows.begin(u) + i % kLanes; k < points.rows.end(u); k += kLanes) {
      tile(points.column[k], int(i / kLanes)) = factor * points.value[k];
    }
  });
}

/// Compares up to kTile nodes with every node v. It calls offer(v, their cosines with v) at least
/// for each v where one of those cosines is least[v] or more. `tile` must be all zeros, with a row
/// for each feature.
template <class Offer>
void compare_with_all(Backend& backend, const Points& points, const Panel<float, kTile>& tile,
                      const Buffer<Id>& nodes, [[maybe_unused]] const Buffer<float>& least,
                      const Offer& offer) {
  backend.progress.tick();
  lay_out(backend, points, tile, nodes, 1);
  // The `along` of each of the tile's nodes and then the `size` of each, in the order of the tile's
  // columns.
  const auto shifts = tabulate<float>(backend, Index{2} * kTile, [=] GOKU_DEVICE(Index i) {
    const Points::Shift own = points.shift[nodes[smaller(i % kTile, nodes.size() - 1)]];
    return i < kTile ? own.along : own.size;
  });
#ifdef GOKU_BACKEND_CPU
  scan_tile(backend, points, tile.cells.data(), shifts.data(), least.data(), offer);
#else
  const auto cosines = allocate_panel<float, kTile>(backend, points.rows.count);
  sum_rows<float, kTile>(
      backend, points.rows,
      [=]
      GOKU_DEVICE(Index, Index k, int c) { return points.value[k] * tile(points.column[k], c); },
      [=] GOKU_DEVICE(Index v, int c, float product) {
        cosines(v, c) = product - (shifts[c] * points.shift[v].size +
                                   points.shift[v].along * shifts[kTile + c]);
      });
  for_each(backend, points.rows.count, [=] GOKU_DEVICE(Index v) { offer(v, &cosines(v, 0)); });
#endif
  lay_out(backend, points, tile, nodes, 0);
}

}  // namespace

Neighbours resize(Backend& backend, const Neighbours& lists, int width) {
  const Index n = lists.keys.size() / lists.width;
  return {lists.code, width, tabulate<Key>(backend, n * width, [=] GOKU_DEVICE(Index i) {
            return i % width < lists.width ? lists.at(i / width, i % width) : 0;
          })};
}

Neighbours exact_neighbours(Backend& backend, const Points& points, const Components& components,
                            int count, Key seed) {
  const Index n = points.rows.count;
  const Neighbours lists{NeighbourCode(seed), count, filled<Key>(backend, n * count, 0)};
  const Panel<float, kTile> tile{filled(backend, points.columns * kTile, 0.0F)};
  const auto all = sequence(backend, n);
  // For each node, slightly less than the cosine of the last node in its list.
  const auto least = filled(backend, n, -2.0F);
  for (Index first = 0; first < n; first += kTile) {
    const Index size = smaller<Index>(kTile, n - first);
    // Cosines are symmetric, so each node can take the tile's nodes into its own list.
    compare_with_all(
        backend, points, tile, all.slice(first, size), least,
        [=] GOKU_DEVICE(Index v, const float* cosines) {
          for (int c = 0; c < size; ++c) {
            const Index u = first + c;
            if (cosines[c] < least[v] || u == v || components.of[u] != components.of[v]) continue;
            lists.insert(v, lists.code.pack(v, u, to_grade(cosines[c])));
            least[v] = float(from_grade(NeighbourCode::grade(lists.at(v, count - 1))) - 1e-5);
          }
        });
  }
  return lists;
}

double measure_recall(Backend& backend, const Points& points, const Components& components,
                      const Neighbours& lists, Key seed) {
  constexpr Index kSample = 512;
  constexpr Key kRounding = 8;
  const Index n = points.rows.count;
  const int count = lists.width;
  const Random random{seed, Purpose::recall};
  const auto sample = tabulate<Id>(backend, smaller(n, kSample), [=] GOKU_DEVICE(Index i) {
    return n <= kSample ? Key(i) : random.bits(Key(i)).low % Key(n);
  });
  // A listed node is a true neighbour if fewer than `count` nodes are nearer.
  const auto any = filled(backend, n, -2.0F);
  const auto nearer = filled<Id>(backend, sample.size() * count, 0);
  const Panel<float, kTile> tile{filled(backend, points.columns * kTile, 0.0F)};
  for (Index first = 0; first < sample.size(); first += kTile) {
    const auto nodes = sample.slice(first, smaller<Index>(kTile, sample.size() - first));
    compare_with_all(
        backend, points, tile, nodes, any, [=] GOKU_DEVICE(Index v, const float* cosines) {
          for (int c = 0; c < nodes.size(); ++c) {
            const Id u = nodes[c];
            if (u == v || components.of[u] != components.of[v]) continue;
            const Key grade = to_grade(cosines[c]) - kRounding;
            for (int i = count - 1; i >= 0 && grade > NeighbourCode::grade(lists.at(u, i)); --i) {
              atomic_add(nearer[(first + c) * count + i], 1);
            }
          }
        });
  }
  const Sums found = sums(backend, nearer.size(), [=] GOKU_DEVICE(Index i) {
    const Id u = sample[i / count];
    return Sums{double(lists.at(u, i % count) != 0 && nearer[i] < count),
                double(i % count < components.size(components.of[u]) - 1)};
  });
  return found.second > 0 ? found.first / found.second : 1;
}

Neighbours find_neighbours(Backend& backend, const Points& points, const Components& components,
                           int count, Key seed) {
  // This is three standard errors of the sampled recall above 0.9.
  constexpr double kGoodRecall = 0.93;
  constexpr int kWidest = 128;
  const Index n = points.rows.count;
  const auto require = [&](int bytes_a_node) {
    backend.memory.require_spare("the search for neighbours",
                                 points.bytes() + double(n) * bytes_a_node);
  };
  Neighbours lists{NeighbourCode(seed), 1, filled<Key>(backend, n, 0)};
  // NN-descent with lists of width w costs about products·w² for each node, in units of one product
  // in the comparison of all pairs. With short rows, its products are dearer relative to that unit.
  const Index products = 64 * smaller<Index>(4, 1 + 48 * n / (points.rows.entries + 1));
  for (int width = count <= 16 ? 16 : 32; n > products * width * width; width *= 2) {
    // Each place in a list takes five words: its key, two slots of NN-descent's inbox, and two
    // cells in the table of nodes to compare.
    require(5 * 8 * width);
    lists = resize(backend, lists, width);
    descend(backend, points, components, lists, seed);
    Neighbours found = resize(backend, lists, count);
    found.recall = measure_recall(backend, points, components, found, seed);
    if (found.recall >= kGoodRecall || width == kWidest) return found;
  }
  require(8 * (count + lists.width) + 4 * kTile + 4);
  return exact_neighbours(backend, points, components, count, seed);
}

}  // namespace goku::GOKU_BACKEND
