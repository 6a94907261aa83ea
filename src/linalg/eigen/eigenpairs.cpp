#include "linalg/eigen/eigenpairs.hpp"

#include <algorithm>
#include <cmath>

#include "core/convergence.hpp"
#include "linalg/eigen/lobpcg.hpp"
#include "linalg/eigen/small_components.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Copies a batch's pairs, and flags the components whose λ₂ was too small for dense arithmetic.
void take_dense(Backend& backend, const SpectrumBatch& batch, const Buffer<Id>& members,
                double tolerance, const ComponentPairs& out,
                const Buffer<std::uint8_t>& iterative) {
  const Index size = batch.size;
  for_each(backend, batch.values.size(), [=] GOKU_DEVICE(Index row) {
    const Index i = row % size;
    const Index c = batch.first_component + row / size;
    const double* values = &batch.values[row - i];
    for (Index k = 0; k < smaller(out.stride, size - 1); ++k) {
      out.vectors[members[batch.first_member + row] * out.stride + k] =
          batch.vectors[(row - i + k) * size + i];
      if (i == 0) out.values[c * out.stride + k] = values[k];
    }
    if (i == 0) iterative[c] = values[0] * tolerance < 1e-14 * values[size - 1] ? 1 : 0;
  });
}

/// A component's places in Components::members, and among the edges once those are so ordered.
struct Span {
  Index component;
  Index first_node;
  Index nodes;
  Index first_edge;
  Index edges;
};

Buffer<Id> subtract(Backend& backend, const Buffer<Id>& nodes, Id first) {
  return tabulate<Id>(backend, nodes.size(), [=] GOKU_DEVICE(Index i) { return nodes[i] - first; });
}

/// `grouped` has its nodes in the order of `members`.
int solve_component(Backend& backend, const Edges& grouped, const Buffer<Id>& members,
                    const Span& span, const Buffer<double>& mass, const FiedlerOptions& options,
                    const ComponentPairs& out) {
  const auto own = members.slice(span.first_node, span.nodes);
  const bool whole = span.nodes == grouped.nodes;
  const auto shifted = [&](const Buffer<Id>& ends) {
    return whole ? ends
                 : subtract(backend, ends.slice(span.first_edge, span.edges), Id(span.first_node));
  };
  const Edges edges{span.nodes, shifted(grouped.u), shifted(grouped.v),
                    grouped.w.slice(span.first_edge, span.edges)};
  const EigenProblem problem{
      edges,
      whole ? out.laplacian : make_laplacian(backend, edges, false),
      mass.empty() ? filled(backend, span.nodes, 1.0) : gather(backend, mass, own),
      options.tolerance,
      {options.seed, Purpose::start_vector}};
  const Index count = smaller(out.stride, span.nodes - 1);
  const auto vectors = allocate<double>(backend, span.nodes * count);
  const int iterations =
      lobpcg(backend, problem, count,
             {out.values.slice(span.component * out.stride, count), vectors, count});
  const auto own_mass = problem.mass;
  for_each(backend, vectors.size(), [=] GOKU_DEVICE(Index cell) {
    const Index i = cell / count;
    out.vectors[own[i] * out.stride + cell % count] = vectors[cell] * std::sqrt(own_mass[i]);
  });
  return iterations;
}

/// Gives a column of `vectors` its sign, and returns its residual.
double finish_column(Backend& backend, const LaplacianMatrix<double>& matrix,
                     const Buffer<double>& scale, const Buffer<double>& vectors, Index count,
                     Index column, double value) {
  const Index n = matrix.rows.count;
  const auto x = tabulate<double>(backend, n,
                                  [=] GOKU_DEVICE(Index u) { return vectors[u * count + column]; });
  const double most = largest(backend, n, [=] GOKU_DEVICE(Index u) { return std::abs(x[u]); });
  const Index first =
      find_first(backend, n, [=] GOKU_DEVICE(Index u) { return !(std::abs(x[u]) <= most / 100); });
  const auto out = allocate<double>(backend, 1);
  sum_rows<double, 1>(
      backend, matrix.rows,
      [=] GOKU_DEVICE(Index u, Index arc, int) {
        const Id v = matrix.neighbour[arc];
        return matrix.weight[arc] * (scale[u] * x[u] - scale[v] * x[v]);
      },
      [=] GOKU_DEVICE(Index u, int, double flow) {
        vectors[u * count + column] = x[first] < 0 ? 0 - x[u] : x[u];
        return Sums{square(scale[u] * flow - value * x[u])};
      },
      [=] GOKU_DEVICE(int, Sums total) { out[0] = std::sqrt(total.first); });
  return fetch(backend, out);
}

}  // namespace

ComponentPairs component_pairs(Backend& backend, const Edges& edges, const Components& components,
                               const FiedlerOptions& options) {
  const Index n = edges.nodes;
  backend.progress.enter("fiedler");
  const Index stride =
      larger<Index>(1, smaller(options.count, largest_size(backend, components) - 1));
  ComponentPairs out{stride, filled(backend, components.count() * stride, kInfinity),
                     filled(backend, n * stride, 0.0)};
  out.laplacian = make_laplacian(backend, edges, false);
  const auto inverse_degree = out.laplacian.inverse_degree.fp64;
  const auto mass = tabulate<double>(backend, options.normalized ? n : 0, [=] GOKU_DEVICE(Index u) {
    return inverse_degree[u] > 0 ? 1 / inverse_degree[u] : 0;
  });
  const auto iterative = tabulate<std::uint8_t>(
      backend, components.count(), [=] GOKU_DEVICE(Index c) { return components.size(c) > 1; });
  const DenseRequest request{std::clamp<Index>(6 * stride, 64, 2048), mass};
  for (const SpectrumBatch& batch : small_spectra(backend, edges, components, request).batches) {
    take_dense(backend, batch, components.members, options.tolerance, out, iterative);
  }
  const auto chosen = backend.select(iterative);
  if (chosen.empty()) return out;

  const Edges grouped =
      components.count() == 1
          ? edges
          : contract(backend, edges, places_in(backend, components.members, n), n);
  const auto first_edge = run_offsets(backend, grouped.u, n);
  const auto spans = tabulate<Span>(backend, chosen.size(), [=] GOKU_DEVICE(Index i) {
    const Index begin = components.rows.begin(chosen[i]);
    const Index end = components.rows.end(chosen[i]);
    return Span{chosen[i], begin, end - begin, first_edge[begin],
                first_edge[end] - first_edge[begin]};
  });
  for (const Span& span : download(backend, spans)) {
    out.iterations = larger(out.iterations, solve_component(backend, grouped, components.members,
                                                            span, mass, options, out));
  }
  return out;
}

SmallestPairs smallest_pairs(Backend& backend, const Edges& edges, const FiedlerOptions& options) {
  const Index n = edges.nodes;
  const Components components = find_components(backend, edges);
  const ComponentPairs pairs = component_pairs(backend, edges, components, options);
  const Index count = smaller(options.count, n - components.count());
  auto keys = tabulate<Key>(backend, pairs.values.size(),
                            [=] GOKU_DEVICE(Index i) { return ordered_bits(pairs.values[i]); });
  const auto chosen = sort_positions(backend, keys, 63).slice(0, count);

  SmallestPairs out;
  out.iterations = pairs.iterations;
  out.values = download(backend, gather(backend, pairs.values, chosen));
  out.vectors = tabulate<double>(backend, n * count, [=] GOKU_DEVICE(Index cell) {
    const Index u = cell / count;
    const Index pair = chosen[cell % count];
    const bool inside = components.of[u] == pair / pairs.stride;
    return inside ? pairs.vectors[u * pairs.stride + pair % pairs.stride] : 0;
  });

  const auto matrix = pairs.laplacian.as<double>();
  const bool normalized = options.normalized;
  const auto scale = tabulate<double>(backend, n, [=] GOKU_DEVICE(Index u) {
    return normalized ? std::sqrt(matrix.inverse_degree[u]) : 1;
  });
  for (Index k = 0; k < count; ++k) {
    const double residual =
        finish_column(backend, matrix, scale, out.vectors, count, k, out.values[k]);
    if (!std::isfinite(residual)) fail_on_weights("an eigenvector is not finite");
    out.residual = larger(out.residual, residual);
  }

  const auto first_nodes = select(backend, n, [=] GOKU_DEVICE(Index u) {
    return components.members[components.rows.begin(components.of[u])] == u;
  });
  const auto in_order = gather(backend, components.of, first_nodes);
  out.component_sizes = tabulate<Id>(
      backend, in_order.size(), [=] GOKU_DEVICE(Index i) { return components.size(in_order[i]); });
  out.component_eigenvalues = tabulate<double>(backend, in_order.size(), [=] GOKU_DEVICE(Index i) {
    return components.size(in_order[i]) > 1 ? pairs.values[in_order[i] * pairs.stride] : 0;
  });
  return out;
}

}  // namespace goku::GOKU_BACKEND
