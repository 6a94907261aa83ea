#include "graph/similarity.hpp"

#include <cfloat>
#include <cmath>

#include "core/advanced.hpp"
#include "core/input_checks.hpp"

namespace goku::GOKU_BACKEND {
namespace {

template <class T>
void dense_products(Backend& backend, const T* x, Index columns, const Buffer<Id>& u,
                    const Buffer<Id>& v, const Buffer<double>& out) {
  sum_terms(
      backend, u.size(), columns,
      [=] GOKU_DEVICE(Index i, Index j) {
        return double(x[u[i] * columns + j]) * double(x[v[i] * columns + j]);
      },
      [=] GOKU_DEVICE(Index i, double total) { out[i] = total; });
}

template <class Column>
void sparse_products(Backend& backend, const Features& x, const Column* column, const Buffer<Id>& u,
                     const Buffer<Id>& v, const Buffer<double>& out) {
  for_each(backend, u.size(),
           [=] GOKU_DEVICE(Index i) { out[i] = sparse_product(x, column, u[i], v[i]); });
}

/// x_u · x_v for each pair.
Buffer<double> products(Backend& backend, const Features& x, const Buffer<Id>& u,
                        const Buffer<Id>& v) {
  const auto out = allocate<double>(backend, u.size());
  if (x.offsets && x.indices.narrow != nullptr) {
    sparse_products(backend, x, x.indices.narrow, u, v, out);
  } else if (x.offsets) {
    sparse_products(backend, x, x.indices.wide, u, v, out);
  } else if (x.values.narrow != nullptr) {
    dense_products(backend, x.values.narrow, x.columns, u, v, out);
  } else {
    dense_products(backend, x.values.wide, x.columns, u, v, out);
  }
  return out;
}

void check_layout(Backend& backend, const Features& x, Index nodes) {
  // The offsets must all be sound before any row is walked.
  Index bad = find_first(backend, nodes, [=] GOKU_DEVICE(Index u) {
    const Index length = x.offsets[u + 1] < x.offsets[u] ? -1 : x.offsets[u + 1] - x.offsets[u];
    return length < 0 || length > x.columns || (u == 0 && x.offsets[0] != 0) ||
           (length > 0 && !(x.indices && x.values));
  });
  if (bad < nodes) refuse_feature_layout(bad);
  bad = find_first(backend, nodes, [=] GOKU_DEVICE(Index u) {
    Index previous = -1;
    for (Index k = x.offsets[u]; k < x.offsets[u + 1]; previous = x.indices[k++]) {
      if (x.indices[k] <= previous) return true;
    }
    return previous >= x.columns;
  });
  if (bad < nodes) refuse_feature_layout(bad);
}

}  // namespace

FeatureTable read_features(Backend& backend, const Features& features, Index nodes) {
  if (features.columns == 0) return {};
  if (features.offsets) check_layout(backend, features, nodes);
  const auto all = sequence(backend, nodes);
  const auto norm = products(backend, features, all, all);
  const Index bad =
      find_first(backend, nodes, [=] GOKU_DEVICE(Index u) { return !(norm[u] <= DBL_MAX); });
  if (bad < nodes) refuse_feature_values(bad);
  for_each(backend, nodes,
           [=] GOKU_DEVICE(Index u) { norm[u] = norm[u] > 0 ? 1 / std::sqrt(norm[u]) : 0; });
  return {features, norm};
}

FeatureTable feature_rows(const FeatureTable& table, Index first, Index count) {
  if (table.features.columns == 0) return {};
  Features rows = table.features;
  rows.offsets = advanced(rows.offsets, first);
  if (!rows.offsets) rows.values = advanced(rows.values, first * rows.columns);
  return {rows, table.inverse_norm.slice(first, count)};
}

Buffer<double> similarities(Backend& backend, const FeatureTable& table, const Edges& edges) {
  if (table.features.columns == 0) return filled(backend, edges.count(), 0.5);
  const auto out = products(backend, table.features, edges.u, edges.v);
  const auto scale = table.inverse_norm;
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    out[e] = (1 + out[e] * scale[edges.u[e]] * scale[edges.v[e]]) / 2;
  });
  return out;
}

}  // namespace goku::GOKU_BACKEND
