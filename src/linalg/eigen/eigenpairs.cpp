#include "linalg/eigen/eigenpairs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "backend/team.hpp"
#include "core/convergence.hpp"
#include "core/input_checks.hpp"
#include "linalg/eigen/inertia.hpp"
#include "linalg/eigen/lobpcg.hpp"
#include "linalg/eigen/shift_invert.hpp"
#include "linalg/eigen/small_components.hpp"
#include "linalg/eigen/small_sparse/pairs.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Copies a batch's pairs to `out`. A component keeps its flag in `left` if its λ₂ was too small
/// for dense arithmetic.
void take_dense(Backend& backend, const SpectrumBatch& batch, const Components& components,
                double tolerance, const ComponentPairs& out, const Buffer<std::uint8_t>& left) {
  const Index size = batch.size;
  for_each(backend, batch.values.size(), [=] GOKU_DEVICE(Index row) {
    const Index i = row % size;
    const Index c = batch.components[row / size];
    if (i >= components.size(c)) return;
    const Index u = components.members[components.rows.begin(c) + i];
    const double* values = &batch.values[row - i];
    for (Index k = 0; k < smaller(out.stride, components.size(c) - 1); ++k) {
      out.vectors[u * out.stride + k] = batch.vectors[(row - i + k) * size + i];
      if (i == 0) out.values[c * out.stride + k] = values[k];
    }
    if (i == 0) left[c] = values[0] * tolerance < 1e-14 * values[size - 1] ? 1 : 0;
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

/// `adjacency` is that of the problem's graph, unless there is a `system`.
int solve_connected(Backend& backend, const EigenProblem& problem, const System* system,
                    [[maybe_unused]] Adjacency adjacency, Index count, const PairTable& out) {
  if constexpr (kCanFactor) {
    const auto factor =
        system != nullptr
            ? system->factor
            : factor_if_cheap(backend, problem.edges, factor_for_eigenpairs(count), &adjacency);
    adjacency = {};
    if (factor) {
      if (const auto steps = shift_invert(backend, problem, *factor, count, out)) return *steps;
      if (double(count) * flops_of(*factor) <=
              kSlicingFlopsPerEdge * double(problem.edges.count()) + kSlicingFlopsAllowance &&
          slice_spectrum(backend, problem, *factor, count, out)) {
        backend.solves.note_fallback("bisection, since Lanczos could not vouch for its eigenpairs");
        return 0;
      }
      backend.solves.note_fallback("LOBPCG, since Lanczos could not vouch for its eigenpairs");
    }
  }
  return lobpcg(backend, problem, system, count, out);
}

/// Finds one component's pairs. `grouped` has its nodes in the order of `members`. `system` and
/// `adjacency` are used only if the component is the whole graph.
int solve_component(Backend& backend, const Edges& grouped, const Buffer<Id>& members,
                    const Span& span, const Buffer<double>& mass, const FiedlerOptions& options,
                    const System* system, Adjacency adjacency, const ComponentPairs& out) {
  const auto own = members.slice(span.first_node, span.nodes);
  const bool whole = span.nodes == grouped.nodes;
  const auto shifted = [&](const Buffer<Id>& ends) {
    return whole ? ends
                 : subtract(backend, ends.slice(span.first_edge, span.edges), Id(span.first_node));
  };
  const Edges edges{span.nodes, shifted(grouped.u), shifted(grouped.v),
                    grouped.w.slice(span.first_edge, span.edges)};
  if (!whole) adjacency = make_adjacency(backend, edges);
  const EigenProblem problem{
      edges,
      whole ? out.laplacian : weigh_laplacian(backend, adjacency, edges.w, false),
      mass.empty() ? filled(backend, span.nodes, 1.0) : gather(backend, mass, own),
      options.tolerance,
      {options.seed, Purpose::start_vector}};
  const Index count = smaller(out.stride, span.nodes - 1);
  const auto vectors = whole ? out.vectors : allocate<double>(backend, span.nodes * count);
  const int iterations =
      solve_connected(backend, problem, whole ? system : nullptr, std::move(adjacency), count,
                      {out.values.slice(span.component * out.stride, count), vectors, count});
  if (whole && mass.empty()) return iterations;
  const auto own_mass = problem.mass;
  for_each(backend, span.nodes, [=] GOKU_DEVICE(Index i) {
    const double root = std::sqrt(own_mass[i]);
    for (Index k = 0; k < count; ++k)
      out.vectors[own[i] * out.stride + k] = vectors[i * count + k] * root;
  });
  return iterations;
}

/// The largest ‖S·L·S·x − λx‖ of W columns from `first`, where S is the diagonal `scale`. x is a
/// vector of `pairs`, or S⁻¹ times that if the vectors are `scaled` already.
template <int W>
double largest_residual(Backend& backend, const LaplacianMatrix<double>& matrix,
                        const Buffer<double>& scale, bool scaled, const SmallestPairs& pairs,
                        Index first) {
  const Index count = std::ssize(pairs.values);
  const double* x = pairs.vectors.data() + first;
  const auto values = upload(backend, &pairs.values[first], W);
  const auto norms = allocate<double>(backend, W);
  const auto sx = allocate_panel<double, W>(backend, matrix.rows.count);
  const auto to_sx = scaled ? filled(backend, scale.size(), 1.0) : scale;
  const auto inverse_square = tabulate<double>(backend, scale.size(), [=] GOKU_DEVICE(Index u) {
    return scale[u] > 0 ? 1 / square(scale[u]) : 0;
  });
  for_cells<W>(backend, sx.rows(),
               [=] GOKU_DEVICE(Index u, int c) { sx(u, c) = to_sx[u] * x[u * count + c]; });
  multiply(
      backend, matrix, sx,
      [=] GOKU_DEVICE(Index u, int c, double flow) {
        return Sums{square(scale[u] * (flow - values[c] * inverse_square[u] * sx(u, c)))};
      },
      [=] GOKU_DEVICE(int c, Sums total) { norms[c] = std::sqrt(total.first); });
  double most = 0;
  for (const double residual : download(backend, norms)) {
    if (!std::isfinite(residual)) fail_on_weights("an eigenvector is not finite");
    most = larger(most, residual);
  }
  return most;
}

/// The diagonal of M in Lx = λMx, which is empty for the identity. Throws InputError.
Buffer<double> read_mass(Backend& backend, const Laplacian& laplacian, Index n,
                         const FiedlerOptions& options) {
  const RealPointer given = options.mass;
  const auto inverse_degree = laplacian.inverse_degree.fp64;
  const auto mass =
      tabulate<double>(backend, given || options.normalized ? n : 0, [=] GOKU_DEVICE(Index u) {
        return given ? given[u] : inverse_degree[u] > 0 ? 1 / inverse_degree[u] : 1;
      });
  const Index bad =
      given ? find_first(backend, n, [=] GOKU_DEVICE(Index u) { return !is_valid_mass(mass[u]); })
            : n;
  if (bad < n) refuse_mass(bad, fetch(backend, mass, bad));
  return mass;
}

/// Turns the unit eigenvectors of M^-½·L·M^-½ into those of Lx = λMx.
void divide_by_root(Backend& backend, const Buffer<double>& vectors, Index columns,
                    const Buffer<double>& mass) {
  for_each(backend, vectors.size(),
           [=] GOKU_DEVICE(Index cell) { vectors[cell] /= std::sqrt(mass[cell / columns]); });
}

/// Writes the null vectors of the `zeros` largest components to the first columns of `out`.
void write_null_vectors(Backend& backend, const Components& components, const Buffer<double>& mass,
                        bool normalized, Index zeros, const SmallestPairs& out) {
  const Index n = components.of.size();
  const Index count = std::ssize(out.values);
  const auto vectors = out.vectors;
  auto keys = tabulate<Key>(backend, components.count(),
                            [=] GOKU_DEVICE(Index c) { return n - components.size(c); });
  const auto by_size = sort_positions(backend, keys, bits_below(n + 1));
  const auto total = sum_by_component<1>(
      backend, components, [=] GOKU_DEVICE(Id u, int) { return mass.empty() ? 1.0 : mass[u]; });
  for_each(backend, n, [=] GOKU_DEVICE(Index u) {
    const Id c = components.of[u];
    const double entry = std::sqrt((normalized ? mass[u] : 1.0) / total(c, 0));
    for (Index k = 0; k < zeros; ++k) vectors[u * count + k] = by_size[k] == c ? entry : 0;
  });
}

}  // namespace

void fix_signs(Backend& backend, const Buffer<double>& vectors, Index count,
               const Buffer<Id>& graph_of, Index graphs) {
  const Index n = count > 0 ? vectors.size() / count : 0;
  const auto most = filled<Key>(backend, graphs * count, 0);
  const auto first = filled<Key>(backend, graphs * count, n - 1);
  const auto own = [=]
      GOKU_DEVICE(Index u) -> Index { return graph_of.empty() ? 0 : graph_of[u] * count; };
  for_each(backend, n, [=] GOKU_DEVICE(Index u) {
    const double* row = &vectors[u * count];
    Key* largest = &most[own(u)];
    for (Index k = 0, end = count; k < end; ++k)
      atomic_max(largest[k], ordered_bits(std::abs(row[k])));
  });
  for_each(backend, n, [=] GOKU_DEVICE(Index u) {
    const Index cell = own(u);
    Key* earliest = &first[cell];
    for (Index k = 0, end = count; k < end; ++k) {
      if (Key(u) < atomic_load(earliest[k]) &&
          100 * std::abs(vectors[u * count + k]) > from_ordered_bits(most[cell + k])) {
        atomic_min(earliest[k], Key(u));
      }
    }
  });
  const auto sign =
      tabulate<double>(backend, n > 0 ? graphs * count : 0, [=] GOKU_DEVICE(Index cell) {
        return vectors[Index(first[cell]) * count + cell % count] < 0 ? -1 : 1;
      });
  // Adding 0 turns −0 into 0.
  for_each(backend, n, [=] GOKU_DEVICE(Index u) {
    for (Index k = 0; k < count; ++k)
      vectors[u * count + k] = sign[own(u) + k] * vectors[u * count + k] + 0.0;
  });
}

ComponentPairs component_pairs(Backend& backend, const Edges& edges, const Components& components,
                               const FiedlerOptions& options, const System* system) {
  const Index n = edges.nodes;
  backend.progress.enter("fiedler");
  const Index stride =
      larger<Index>(1, smaller(options.count, largest_size(backend, components) - 1));
  ComponentPairs out{stride, filled(backend, components.count() * stride, kInfinity),
                     filled(backend, n * stride, 0.0)};
  Adjacency adjacency = system != nullptr ? Adjacency{} : make_adjacency(backend, edges);
  out.laplacian =
      system != nullptr ? system->laplacian : weigh_laplacian(backend, adjacency, edges.w, false);
  if (kOnGpu || components.count() > 1) adjacency = {};
  const auto mass = out.mass = read_mass(backend, out.laplacian, n, options);
  const auto left = allocate<std::uint8_t>(backend, components.count());
  auto chosen = bisect_small_components(backend, components, options, out, left);
  // For each node, the dense matrices take 8 bytes times the size of the node's component. Before
  // padding, they may take half of the spare memory.
  const double roomy = backend.memory.spare_bytes() / (16 * double(n + 1));
  const Index least = Index(std::clamp(roomy, double(kCpuTuning.dense_eigen_nodes),
                                       double(dense_tuning(backend).dense_eigen_nodes)));
  const DenseRequest request{
      .max_size = std::clamp<Index>(kDenseNodesPerPair * stride, least, kMaxDenseEigenNodes),
      .mass = mass,
      .among = chosen};
  if (const auto batches = small_spectra(backend, edges, components, request).batches;
      !batches.empty()) {
    for (const SpectrumBatch& batch : batches)
      take_dense(backend, batch, components, options.tolerance, out, left);
    chosen = backend.select(left);
  }
  const auto finished = [&] {
    if (options.mass) divide_by_root(backend, out.vectors, stride, mass);
    return out;
  };
  if (chosen.empty()) return finished();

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
  // A large component has all the threads to itself, and a small component has one thread.
  const std::vector<Span> all = download(backend, spans);
  const Index small = std::ranges::count_if(
      all, [](const Span& span) { return span.nodes < kThreadedComponentNodes; });
  std::vector<int> iterations(all.size());
  const auto solve = [&](Backend& own, Index k) {
    iterations[k] =
        solve_component(own, grouped, components.members, all[k], mass, options, system,
                        components.count() == 1 ? std::exchange(adjacency, {}) : Adjacency{}, out);
  };
  for_each_call(backend, small, solve);
  for (Index k = small; k < std::ssize(all); ++k) solve(backend, k);
  out.iterations = std::ranges::max(iterations);
  return finished();
}

SmallestPairs smallest_pairs(Backend& backend, const Edges& edges, const FiedlerOptions& options) {
  const Index n = edges.nodes;
  const Components components = find_components(backend, edges);
  const Index zeros = options.zeros ? smaller(options.count, components.count()) : 0;
  FiedlerOptions others = options;
  others.count -= zeros;
  const ComponentPairs pairs = component_pairs(backend, edges, components, others);
  const Index count = zeros + smaller(others.count, n - components.count());
  auto keys = tabulate<Key>(backend, pairs.values.size(),
                            [=] GOKU_DEVICE(Index i) { return ordered_bits(pairs.values[i]); });
  const auto chosen = sort_positions(backend, keys, 63).slice(0, count - zeros);

  SmallestPairs out;
  out.iterations = pairs.iterations;
  out.values = download(backend, gather(backend, pairs.values, chosen));
  if (components.count() == 1 && n > 1)
    out.eigenvalue = out.values.empty() ? fetch(backend, pairs.values) : out.values[0];
  out.values.insert(out.values.begin(), zeros, 0.0);
  // A connected graph's own table is the result, unless rounding has reordered equal values.
  const bool is_in_order = !kOnGpu && components.count() == 1 && count == pairs.stride &&
                           zeros == 0 && std::ranges::is_sorted(download(backend, chosen));
  const auto vectors = out.vectors =
      is_in_order ? pairs.vectors : allocate<double>(backend, n * count);
  for_each(backend, is_in_order ? 0 : n, [=] GOKU_DEVICE(Index u) {
    for (Index k = zeros; k < count; ++k) {
      const Index own = chosen[k - zeros] - components.of[u] * pairs.stride;
      vectors[u * count + k] =
          own >= 0 && own < pairs.stride ? pairs.vectors[u * pairs.stride + own] : 0;
    }
  });
  if (zeros > 0)
    write_null_vectors(backend, components, pairs.mass, options.normalized, zeros, out);
  fix_signs(backend, vectors, count);

  const auto matrix = pairs.laplacian.as<double>();
  const bool normalized = options.normalized;
  const RealPointer mass = options.mass;
  const auto scale = tabulate<double>(backend, n, [=] GOKU_DEVICE(Index u) {
    return normalized ? std::sqrt(matrix.inverse_degree[u]) : mass ? 1 / std::sqrt(mass[u]) : 1;
  });
  // The last eight columns may overlap those before them.
  const Index width = count >= 8 ? 8 : 1;
  const auto residual = count >= 8 ? largest_residual<8> : largest_residual<1>;
  for (Index k = 0; k < count; k += width) {
    out.residual = larger(
        out.residual, residual(backend, matrix, scale, bool(mass), out, smaller(k, count - width)));
  }

  const auto is_first = [=] GOKU_DEVICE(Index u) -> bool {
    return components.members[components.rows.begin(components.of[u])] == u;
  };
  const auto in_order = components.count() == 1
                            ? sequence(backend, 1)
                            : gather(backend, components.of, select(backend, n, is_first));
  out.component_sizes = tabulate<Id>(
      backend, in_order.size(), [=] GOKU_DEVICE(Index i) { return components.size(in_order[i]); });
  out.component_eigenvalues = tabulate<double>(backend, in_order.size(), [=] GOKU_DEVICE(Index i) {
    return components.size(in_order[i]) > 1 ? pairs.values[in_order[i] * pairs.stride] : 0;
  });
  return out;
}

}  // namespace goku::GOKU_BACKEND
