// Laplacians, solves, eigenpairs and resistances.

#include <algorithm>
#include <cmath>

#include "cli/check/check.hpp"
#include "cli/check/errors.hpp"
#include "goku/goku.hpp"

namespace goku::cli::checks {
namespace {

Check laplacian_check(const Input& graph) {
  return against_reference(
      "laplacian", 1e-12, graph,
      [](const Context& context, const GraphView& view) { return laplacian(context, view); },
      [](const SparseMatrix& found, const SparseMatrix& expected) {
        require(found.offsets == expected.offsets && found.indices == expected.indices,
                "the entries are not in the expected places");
        return relative_error(found.values, expected.values);
      });
}

Check solve_check(const Input& graph) {
  // Currents along the edges sum to 0 on every component.
  Matrix b{graph.nodes, 3, Numbers(std::size_t{3} * graph.nodes)};
  for (std::int64_t i = 0; const double current : uniform_numbers(3 * graph.view().edges, 2)) {
    b.values[std::int64_t{3} * graph.sources[i / 3] + i % 3] += current;
    b.values[std::int64_t{3} * graph.targets[i / 3] + i % 3] -= current;
    ++i;
  }
  return against_reference(
      "solve", 1e-6, graph,
      [b](const Context& context, const GraphView& view) {
        return LaplacianSolver(context, view).solve(b.view()).x.values;
      },
      scaled_error);
}

/// Every seventh node is grounded, and three are fixed at values of their own.
Check boundary_check(const Input& graph) {
  Numbers ground(graph.nodes);
  for (std::int32_t u = 0; u < graph.nodes; u += 7) ground[u] = 0.01;
  const Numbers b = uniform_numbers(graph.nodes, 3);
  return against_reference(
      "solve, ground and fixed", 1e-6, graph,
      [=](const Context& context, const GraphView& view) {
        const std::int32_t fixed[] = {40, 0, 11};
        const double values[] = {50, -20, 0};
        const LaplacianSolver solver(context, view, {ground.data(), fixed, 3});
        return solver.solve({view.nodes, 1, b.data()}, {.values = values}).x.values;
      },
      scaled_error);
}

/// The larger of two errors: the worst ‖Lx − λx‖₂ divided by L's largest diagonal entry, and the
/// departure from orthonormal columns. Unlike the vectors themselves, neither error depends on
/// signs or on the basis of an eigenspace.
double eigenvector_error(const GraphView& graph, const Eigenpairs& pairs, bool normalized) {
  const SparseMatrix matrix = laplacian(reference_context(), graph);
  const std::int64_t count = std::ssize(pairs.eigenvalues);
  const auto x = [&](std::int64_t u, std::int64_t c) {
    return pairs.vectors.values.at(u * count + c);
  };
  Numbers degree(graph.nodes);
  for (std::int64_t u = 0; u < graph.nodes; ++u) {
    for (auto k = matrix.offsets[u]; k < matrix.offsets[u + 1]; ++k) {
      if (matrix.indices[k] == u) degree[u] = matrix.values[k];
    }
  }
  Numbers errors;
  for (std::int64_t c = 0; c < count; ++c) {
    double residual = 0;
    Numbers products(count);
    for (std::int64_t u = 0; u < graph.nodes; ++u) {
      double row = -pairs.eigenvalues[c] * x(u, c);
      for (auto k = matrix.offsets[u]; k < matrix.offsets[u + 1]; ++k) {
        const std::int32_t v = matrix.indices[k];
        row += matrix.values[k] * x(v, c) / (normalized ? std::sqrt(degree[u] * degree[v]) : 1);
      }
      residual = std::hypot(residual, row);
      for (std::int64_t other = 0; other < count; ++other) products[other] += x(u, c) * x(u, other);
    }
    Numbers unit(count);
    unit[c] = 1;
    errors.push_back(scaled_error(products, unit));
    errors.push_back(residual / (normalized ? 1 : std::ranges::max(degree)));
  }
  return worst(errors);
}

Check fiedler_check(const std::string& name, const Input& graph, const FiedlerOptions& options) {
  return make_check(
      name, "reference", 10 * options.tolerance, graph,
      [=](const Context& context, const GraphView& view) {
        return fiedler(context, view, options);
      },
      [=](const GraphView& view, const Eigenpairs& found) {
        const Eigenpairs expected = fiedler(reference_context(), view, options);
        require(found.component_sizes == expected.component_sizes, "the components are wrong");
        return worst({relative_error({found.eigenvalue}, {expected.eigenvalue}),
                      relative_error(found.eigenvalues, expected.eigenvalues),
                      relative_error(found.component_eigenvalues, expected.component_eigenvalues),
                      eigenvector_error(view, found, options.normalized)});
      });
}

/// Pairs the sources of the first `count` edges with the targets of the last `count` edges.
PairsView far_pairs(const GraphView& graph, std::int64_t count) {
  return {count, graph.sources, graph.targets.narrow + graph.edges - count};
}

/// The resistances after set_weights() must match those of a solver that was built with the new
/// weights.
Check set_weights_check(const Input& graph) {
  Input changed = graph;
  for (std::size_t edge = 0; const double share : uniform_numbers(graph.view().edges, 4))
    changed.weights[edge++] *= 0.5 + 2 * share;
  return make_check(
      "set_weights", "reference", 1e-8, graph,
      [=](const Context& context, const GraphView& view) {
        LaplacianSolver solver(context, view);
        solver.set_weights(changed.weights);
        return solver.resistances(far_pairs(view, 2));
      },
      [=](const GraphView& view, const Numbers& found) {
        const LaplacianSolver expected(reference_context(), changed.view());
        return relative_error(found, expected.resistances(far_pairs(view, 2)));
      });
}

/// Random masses leave no eigenvalue repeated, so the vectors themselves can be compared.
Check mass_check(const Input& graph) {
  Numbers mass = uniform_numbers(graph.nodes, 5);
  for (double& own : mass) own += 0.5;
  return against_reference(
      "fiedler, mass and zeros", 1e-4, graph,
      [=](const Context& context, const GraphView& view) {
        return fiedler(context, view,
                       {.count = 3, .tolerance = 1e-10, .mass = mass.data(), .zeros = true});
      },
      [](const Eigenpairs& found, const Eigenpairs& expected) {
        return worst({scaled_error(found.eigenvalues, expected.eigenvalues),
                      scaled_error(found.vectors.values, expected.vectors.values)});
      });
}

void add_pair_checks(std::vector<Check>& all, const Input& large, const Input& medium) {
  all.push_back(against_reference(
      "pair resistances", 1e-8, large,
      [](const Context& context, const GraphView& view) {
        return LaplacianSolver(context, view).resistances(far_pairs(view, 4));
      },
      relative_error));
  all.push_back(against_reference(
      "resistance sketch", 0.05, medium,
      [](const Context& context, const GraphView& view) {
        return ResistanceSketch(context, view, {.error = 0.05}).resistances(far_pairs(view, 300));
      },
      rms_error));
}

Check edge_check(const std::string& name, const Input& graph, double error) {
  return against_reference(
      name, std::max(error, 1e-8), graph,
      [=](const Context& context, const GraphView& view) {
        return effective_resistance(context, view, {.error = error});
      },
      [=](const Resistances& found, const Resistances& expected) {
        return worst({graph_error(found.graph, expected.graph),
                      (error > 0 ? rms_error : relative_error)(found.values, expected.values)});
      });
}

/// An estimate may be off by four standard errors.
Check total_check(const std::string& name, const Input& graph, double error) {
  return against_reference(
      name, std::max(4 * error, 1e-8), graph,
      [=](const Context& context, const GraphView& view) {
        return Numbers{total_resistance(context, view, {.error = error}).value};
      },
      relative_error);
}

/// The hub's row is so long that the CPU too, and not only a GPU, sums it in segments.
Check hub_check() {
  return make_check(
      "resistances, at a hub", "closed form", 0.05, windmill(1050),
      [](const Context& context, const GraphView& view) {
        return effective_resistance(context, view, {.error = 0.05}).values;
      },
      [](const GraphView& view, const Numbers& found) {
        return rms_error(found, Numbers(view.edges, 2.0 / 3));
      });
}

}  // namespace

void add_solver_checks(std::vector<Check>& all, Device device) {
  const Input large = mesh();
  const Input medium = weighted(communities(150, 600, 1));
  const Input small = molecules();
  all.push_back(laplacian_check(large));
  all.push_back(solve_check(large));
  if (device == Device::cuda) all.push_back(with_cusparse(all.back()));
  all.push_back(boundary_check(large));
  all.push_back(set_weights_check(large));
  all.push_back(fiedler_check("fiedler", large, {}));
  all.push_back(fiedler_check("fiedler, 5 normalized", medium, {.count = 5, .normalized = true}));
  all.push_back(fiedler_check("fiedler, components", small, {.count = 6}));
  all.push_back(mass_check(medium));
  all.push_back(edge_check("resistances, exact", medium, 0));
  all.push_back(edge_check("resistances, estimated", large, 0.03));
  if (device == Device::cuda) all.push_back(with_cusparse(all.back()));
  all.push_back(hub_check());
  all.push_back(total_check("total resistance, exact", small, 0));
  all.push_back(total_check("total resistance, estimated", large, 0.025));
  add_pair_checks(all, large, medium);
}

}  // namespace goku::cli::checks
