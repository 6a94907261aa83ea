#include "analysis/encodings/laplacian_encoding.hpp"

#include <cmath>

#include "linalg/eigen/eigenpairs.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Each node's entry of its component's unit null vector, which is in proportion to √mass.
Buffer<double> null_entries(Backend& backend, const Components& components,
                            const Buffer<double>& mass) {
  const auto total = sum_by_component<1>(
      backend, components, [=] GOKU_DEVICE(Id u, int) { return mass.empty() ? 1.0 : mass[u]; });
  const auto of = components.of;
  return tabulate<double>(backend, of.size(), [=] GOKU_DEVICE(Index u) {
    return std::sqrt((mass.empty() ? 1.0 : mass[u]) / total(of[u], 0));
  });
}

}  // namespace

PairsByNode pairs_by_component(Backend& backend, const Edges& edges,
                               const LaplacianEncodingOptions& options) {
  const Index count = options.count;
  const Index cells = edges.nodes * count;
  const Index zeros = options.null_vector ? 1 : 0;
  backend.memory.require("the vectors", 24.0 * double(cells));
  const Components components = find_components(backend, edges);
  // An eigenvector has only half as many correct digits as its eigenvalue, so the tolerance is
  // tight.
  const ComponentPairs pairs = component_pairs(
      backend, edges, components,
      {.count = count - zeros, .normalized = options.normalized, .tolerance = 1e-8});
  const Index stride = pairs.stride;
  const auto own_values = pairs.values;
  const auto own_vectors = pairs.vectors;
  const auto of = components.of;
  PairsByNode out{{}, own_vectors};
  out.values =
      tabulate<double>(backend, options.eigenvalues ? cells : 0, [=] GOKU_DEVICE(Index cell) {
        const Index k = cell % count - zeros;
        return k < 0 ? 0.0 : k < stride ? own_values[of[cell / count] * stride + k] : kInfinity;
      });
  // The solver's table of vectors is returned as it is, unless null vectors are added or every
  // component is too small to have `count` vectors.
  if (zeros > 0 || stride < count) {
    const auto first = zeros > 0 ? null_entries(backend, components, pairs.mass) : Buffer<double>();
    out.vectors = tabulate<double>(backend, cells, [=] GOKU_DEVICE(Index cell) {
      const Index k = cell % count - zeros;
      return k < 0 ? first[cell / count] : k < stride ? own_vectors[cell / count * stride + k] : 0;
    });
  }
  fix_signs(backend, out.vectors, count, of, components.count());
  return out;
}

}  // namespace goku::GOKU_BACKEND
