#include "analysis/neighbours/points.hpp"

#include <cmath>

#include "analysis/neighbours/neighbour_code.hpp"
#include "core/text.hpp"
#include "goku/error.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// The caller's features. The columns of sparse features are renumbered, so that unused columns
/// cost nothing.
struct Table {
  Features x;
  Buffer<Id> column;
  /// Each column's sum, and how many of its numbers are not 0.
  Buffer<Sums> totals;
  /// The position of the first sparse entry. In a batch, the earlier graphs' entries come before
  /// it.
  Index first = 0;

  /// Calls f(column, value) for each entry of row u that is not 0.
  template <class F>
  GOKU_DEVICE void visit(Index u, const F& f) const {
    const Index begin = x.offsets ? x.offsets[u] : u * x.columns;
    const Index end = x.offsets ? x.offsets[u + 1] : begin + x.columns;
    for (Index k = begin; k < end; ++k) {
      if (const double value = x.values[k]; value != 0)
        f(x.offsets ? column[k - first] : k - begin, value);
    }
  }
};

Table dense_table(Backend& backend, const Features& x, Index nodes) {
  constexpr Index kSlab = 256;
  const Index slabs = divide_up(nodes, kSlab);
  const auto parts = tabulate<Sums>(backend, slabs * x.columns, [=] GOKU_DEVICE(Index cell) {
    Sums part;
    const Index first = cell / x.columns * kSlab;
    for (Index u = first; u < smaller(nodes, first + Index{kSlab}); ++u) {
      const double value = x.values[u * x.columns + cell % x.columns];
      part = {part.first + value, part.second + double(value != 0)};
    }
    return part;
  });
  return {x, {}, tabulate<Sums>(backend, x.columns, [=] GOKU_DEVICE(Index j) {
            Sums total;
            for (Index cell = j; cell < parts.size(); cell += x.columns) {
              total = {total.first + parts[cell].first, total.second + parts[cell].second};
            }
            return total;
          })};
}

Table sparse_table(Backend& backend, const Features& x, Index nodes) {
  const auto bounds = download(backend, tabulate<Index>(backend, 2, [=] GOKU_DEVICE(Index i) {
                                 return x.offsets[i * nodes];
                               }));
  const Index first = bounds[0];
  const Index entries = bounds[1] - first;
  if (entries > kMaxCount) {
    throw InputError(text("the features have ", entries, " entries, and the most is ", kMaxCount));
  }
  auto keys =
      tabulate<Key>(backend, entries, [=] GOKU_DEVICE(Index k) { return x.indices[first + k]; });
  const auto order = sort_positions(backend, keys, bits_below(x.columns));
  const auto starts = run_starts(backend, keys);
  const Rows runs =
      make_rows(backend, tabulate<Index>(backend, starts.size() + 1, [=] GOKU_DEVICE(Index j) {
                  return j < starts.size() ? Index{starts[j]} : entries;
                }));
  const auto column = allocate<Id>(backend, entries);
  const auto totals = allocate<Sums>(backend, runs.count);
  sum_rows<double, 1>(
      backend, runs, [=] GOKU_DEVICE(Index, Index i, int) { return x.values[first + order[i]]; },
      [=] GOKU_DEVICE(Index j, int, double total) { totals[j].first = total; });
  sum_rows<double, 1>(
      backend, runs,
      [=] GOKU_DEVICE(Index j, Index i, int) {
        column[order[i]] = Id(j);
        return double(x.values[first + order[i]] != 0);
      },
      [=] GOKU_DEVICE(Index j, int, double total) { totals[j].second = total; });
  return {x, column, totals, first};
}

}  // namespace

Points make_points(Backend& backend, const Features& features, Index nodes) {
  const Table table = features.offsets ? sparse_table(backend, features, nodes)
                                       : dense_table(backend, features, nodes);
  const auto totals = table.totals;
  const auto mean = tabulate<double>(
      backend, totals.size(), [=] GOKU_DEVICE(Index j) { return totals[j].first / double(nodes); });
  const auto whole = select(backend, totals.size(), [=] GOKU_DEVICE(Index j) {
    return 4 * totals[j].second > double(nodes);
  });
  const auto place = places_in(backend, whole, totals.size());
  const Sums squares = sums(backend, totals.size(), [=] GOKU_DEVICE(Index j) {
    return Sums{place[j] == kNone ? square(mean[j]) : 0, square(mean[j])};
  });
  const auto offsets = partial_sums(backend, nodes, [=] GOKU_DEVICE(Index u) {
    Index length = whole.size();
    table.visit(u, [&](Index j, double) { length += Index(place[j] == kNone); });
    return length;
  });
  const Rows rows = make_rows(backend, offsets);
  const Points out{rows,
                   allocate<Id>(backend, rows.entries),
                   allocate<float>(backend, rows.entries),
                   allocate<Points::Shift>(backend, nodes),
                   whole.size(),
                   whole.size() + totals.size()};

  for_each(backend, nodes, [=] GOKU_DEVICE(Index u) {
    // f(position, column, value) for the row's entries, before they are scaled.
    const auto each_entry = [&](const auto& f) {
      const Index begin = rows.begin(u);
      Index next = 0;
      Index end = begin + out.whole;
      const auto pass_zeros = [&](Index until) {
        for (; next < until; ++next) f(begin + next, next, -mean[whole[next]]);
      };
      table.visit(u, [&](Index j, double x) {
        if (place[j] == kNone) return f(end++, out.whole + j, x);
        pass_zeros(place[j]);
        f(begin + next, next, x - mean[j]);
        ++next;
      });
      pass_zeros(out.whole);
    };
    double length = squares.first;
    double along = 0;
    each_entry([&](Index, Index j, double x) {
      length += x * x;
      if (j >= out.whole) along += x * mean[j - out.whole];
    });
    length -= 2 * along;
    const double scale = length > kLeastDeparture * squares.second ? 1 / std::sqrt(length) : 0;
    each_entry([&](Index k, Index j, double x) {
      out.column[k] = Id(j);
      out.value[k] = float(scale * x);
    });
    const double size = std::sqrt(squares.first);
    out.shift[u] = {size > 0 ? float(scale * (along / size - size / 2)) : 0, float(scale * size)};
  });
  return out;
}

}  // namespace goku::GOKU_BACKEND
