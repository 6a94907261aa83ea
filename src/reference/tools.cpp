#include "reference/tools.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/input_checks.hpp"
#include "goku/reference.hpp"
#include "reference/dense.hpp"

namespace goku::reference {
namespace {

std::vector<double> column_of(const std::vector<double>& cells, Index columns, Index c) {
  std::vector<double> out;
  for (Index cell = c; cell < std::ssize(cells); cell += columns) out.push_back(cells[cell]);
  return out;
}

double distance(const std::vector<double>& a, const std::vector<double>& b) {
  double total = 0;
  for (std::size_t i = 0; i < a.size(); ++i) total = std::hypot(total, a[i] - b[i]);
  return total;
}

/// The right-hand side of the grounded graph, with 0 for the fixed nodes and the ground.
std::vector<double> read_load(const Circuit& circuit, const MatrixView& b, RealPointer values) {
  std::vector<double> cells((b.rows + 1) * b.columns);
  for (Index i = 0; values && i < std::ssize(circuit.fixed) * b.columns; ++i) {
    if (!std::isfinite(values[i])) refuse_fixed_value(i / b.columns, i % b.columns);
  }
  for (const auto& [ends, edge] : circuit.graph.edges) {
    for (const auto& [u, v] : {ends, Ends(ends.second, ends.first)}) {
      if (!values || circuit.fixed.contains(u) || !circuit.fixed.contains(v)) continue;
      for (Index c = 0; c < b.columns; ++c)
        cells[u * b.columns + c] += edge.w * values[circuit.fixed.at(v) * b.columns + c];
    }
  }
  for (Index cell = 0; cell < b.rows * b.columns; ++cell) {
    if (!circuit.fixed.contains(Id(cell / b.columns))) cells[cell] += b.values[cell];
    if (!std::isfinite(cells[cell])) refuse_right_hand_side(cell / b.columns, cell % b.columns);
  }
  return cells;
}

/// The right-hand side, adjusted to sum to 0 on every component. The ground node takes up the sum
/// of its own component. Each other component has its mean subtracted, which must be no more than
/// rounding error.
std::vector<double> read_balanced(const Circuit& circuit, const MatrixView& b,
                                  const SolveOptions& options) {
  std::vector<double> cells = read_load(circuit, b, options.values);
  for (const auto& nodes : find_components(circuit.grounded)) {
    for (Index c = 0; c < b.columns; ++c) {
      double total = 0;
      double size = 0;
      for (const Id u : nodes) {
        total += cells[u * b.columns + c];
        size += std::abs(cells[u * b.columns + c]);
      }
      if (nodes.back() == b.rows) {
        cells[b.rows * b.columns + c] = -total;
        continue;
      }
      if (std::abs(total) > balance_slack(b, options.tolerance) * size) {
        refuse_unbalanced(c, nodes[0], std::ssize(nodes), total);
      }
      for (const Id u : nodes)
        cells[u * b.columns + c] -= total / static_cast<double>(nodes.size());
    }
  }
  return cells;
}

void fix_sign(std::vector<double>& x) {
  const double most =
      std::abs(std::ranges::max(x, {}, [](double value) { return std::abs(value); }));
  if (*std::ranges::find_if(x, [&](double value) { return std::abs(value) > most / 100; }) > 0)
    return;
  for (double& value : x) value = 0 - value;
}

/// The diagonal of M in Lx = λMx.
std::vector<double> read_mass(const Network& graph, const FiedlerOptions& options) {
  std::vector<double> mass = weighted_degrees(graph);
  for (Id u = 0; u < graph.nodes; ++u) {
    if (options.mass && !is_valid_mass(options.mass[u])) refuse_mass(u, options.mass[u]);
    if (!options.normalized || mass[u] == 0) mass[u] = options.mass ? options.mass[u] : 1;
  }
  return mass;
}

/// The unit null vector of M^-½·L·M^-½ on one component.
Eigenpair null_pair(const std::vector<Id>& nodes, const std::vector<double>& mass) {
  double total = 0;
  for (const Id u : nodes) total += mass[u];
  Eigenpair pair{0, std::vector<double>(mass.size())};
  for (const Id u : nodes) pair.vector[u] = std::sqrt(mass[u] / total);
  return pair;
}

double residual_of(const Network& graph, const Eigenpair& pair, const std::vector<double>& mass) {
  std::vector<double> scale = mass;
  for (double& value : scale) value = 1 / std::sqrt(value);
  std::vector<double> x = pair.vector;
  for (Id u = 0; u < graph.nodes; ++u) x[u] *= scale[u];
  std::vector<double> y = multiply(graph, x);
  for (Id u = 0; u < graph.nodes; ++u) {
    y[u] *= scale[u];
    x[u] = pair.value * pair.vector[u];
  }
  return distance(x, y);
}

GraphMeasures measure(const GraphView& view, const Network& graph, IndexPointer labels) {
  GraphMeasures out{
      std::ssize(graph.edges), std::ssize(find_components(graph)), {total_resistance(graph)}, 0, {},
      spectrum(view)};
  if (out.components == 1 && graph.nodes > 1) out.eigenvalue = out.spectrum[1];
  double labelled = 0;
  double alike = 0;
  for (const auto& [ends, edge] : graph.edges) {
    if (!labels || labels[ends.first] < 0 || labels[ends.second] < 0) continue;
    ++labelled;
    if (labels[ends.first] == labels[ends.second]) ++alike;
  }
  if (labelled > 0) out.homophily = alike / labelled;
  return out;
}

}  // namespace

Circuit::Circuit(const GraphView& view, const Boundary& boundary)
    : graph(read(view)), grounded{graph.nodes + 1, {}, {}} {
  for (Index i = 0; i < boundary.fixed_count; ++i) {
    const Index u = boundary.fixed[i];
    if (u < 0 || u >= graph.nodes || !fixed.emplace(Id(u), i).second)
      refuse_fixed(i, u, graph.nodes);
  }
  const auto join = [&](Id a, Id b, double w) {
    if (a != b && w >= kMinWeight) grounded.edges[std::minmax(a, b)].w += w;
  };
  for (const auto& [ends, edge] : graph.edges)
    join(merged(ends.first), merged(ends.second), edge.w);
  for (Id u = 0; boundary.ground && u < graph.nodes; ++u) {
    if (!is_valid_ground(boundary.ground[u])) refuse_ground(u, boundary.ground[u]);
    join(merged(u), graph.nodes, boundary.ground[u]);
  }
}

Solution solve(const Circuit& circuit, const MatrixView& b, const SolveOptions& options) {
  const Network& graph = circuit.grounded;
  const std::vector<double> cells = read_balanced(circuit, b, options);
  const auto label = component_labels(find_components(graph), graph.nodes);
  Solution out{{b.rows, b.columns, solve(graph, cells, b.columns)}, 0, 0, {}};
  std::vector<double>& x = out.x.values;
  for (Index c = 0; c < b.columns; ++c) {
    const double at_ground = x[b.rows * b.columns + c];
    for (Id u = 0; u < graph.nodes; ++u) {
      if (label[u] == label.back()) x[u * b.columns + c] -= at_ground;
    }
    auto wanted = column_of(cells, b.columns, c);
    wanted.pop_back();
    const double error = distance(wanted, multiply(graph, column_of(x, b.columns, c)));
    if (!std::isfinite(error)) refuse_overflow(c);
    if (error > 0)
      out.residual = std::max(out.residual, error / distance(wanted, std::vector<double>(b.rows)));
    for (const auto& [u, row] : circuit.fixed)
      x[u * b.columns + c] = options.values ? options.values[row * b.columns + c] : 0;
  }
  x.resize(b.rows * b.columns);
  return out;
}

Eigenpairs fiedler(const Network& graph, const FiedlerOptions& options) {
  std::multimap<double, Eigenpair> lowest;
  std::map<Id, std::pair<Id, double>> by_first_node;
  const std::vector<double> mass = read_mass(graph, options);
  Components components = find_components(graph);
  std::ranges::sort(components, {},
                    [](const auto& nodes) { return std::pair(-std::ssize(nodes), nodes[0]); });
  for (Index k = 0; options.zeros && k < std::min<Index>(options.count, std::ssize(components));
       ++k)
    lowest.emplace(0, null_pair(components[k], mass));
  each_components_pairs(graph, options.count, mass, [&](const auto& nodes, const auto& pairs) {
    by_first_node[nodes[0]] = {static_cast<Id>(nodes.size()), pairs.empty() ? 0 : pairs[0].value};
    for (const Eigenpair& pair : pairs) {
      std::vector<double> whole(graph.nodes);
      for (std::size_t i = 0; i < nodes.size(); ++i) whole[nodes[i]] = pair.vector[i];
      lowest.emplace(pair.value, Eigenpair{pair.value, whole});
      if (std::ssize(lowest) > options.count) lowest.erase(std::prev(lowest.end()));
    }
  });
  Eigenpairs out;
  const Index count = std::ssize(lowest);
  out.vectors = {graph.nodes, count, std::vector<double>(graph.nodes * count)};
  for (auto& [value, pair] : lowest) {
    out.residual = std::max(out.residual, residual_of(graph, pair, mass));
    for (Id u = 0; options.mass && u < graph.nodes; ++u) pair.vector[u] /= std::sqrt(mass[u]);
    fix_sign(pair.vector);
    for (Id u = 0; u < graph.nodes; ++u)
      out.vectors.values[u * count + std::ssize(out.eigenvalues)] = pair.vector[u];
    out.eigenvalues.push_back(value);
  }
  for (const auto& [first, component] : by_first_node) {
    out.component_sizes.push_back(component.first);
    out.component_eigenvalues.push_back(component.second);
  }
  if (components.size() == 1) out.eigenvalue = out.component_eigenvalues[0];
  out.warnings = graph.warnings;
  return out;
}

BatchEigenpairs laplacian_encoding(const Network& graph, const LaplacianEncodingOptions& options) {
  const Index count = options.count;
  BatchEigenpairs out{{graph.nodes, count, std::vector(graph.nodes * count, kInfinity)},
                      {graph.nodes, count, std::vector(graph.nodes * count, 0.0)},
                      graph.warnings};
  const std::vector<double> mass = read_mass(graph, {.normalized = options.normalized});
  each_components_pairs(graph, count, mass, [&](const auto& nodes, std::vector<Eigenpair> pairs) {
    if (options.null_vector) {
      const std::vector<double> whole = null_pair(nodes, mass).vector;
      pairs.insert(pairs.begin(), Eigenpair{0, {}});
      for (const Id u : nodes) pairs[0].vector.push_back(whole[u]);
    }
    for (Index k = 0; k < std::min<Index>(count, std::ssize(pairs)); ++k) {
      std::vector<double> vector = pairs[k].vector;
      fix_sign(vector);
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        out.eigenvalues.values[nodes[i] * count + k] = pairs[k].value;
        out.vectors.values[nodes[i] * count + k] = vector[i];
      }
    }
  });
  if (!options.eigenvalues) out.eigenvalues = {0, count, {}};
  return out;
}

Comparison compare(const GraphView& before, const GraphView& after, const CompareOptions& options) {
  const Network first = read(before);
  const Network second = read(after);
  Comparison out;
  out.before = measure(before, first, options.labels);
  out.after = measure(after, second, options.labels);
  out.added = std::ranges::count_if(
      second.edges, [&](const auto& entry) { return !first.edges.contains(entry.first); });
  out.removed = out.before.edges + out.added - out.after.edges;
  out.spectral_error = spectral_error(before, after);
  if (out.before.edges + out.after.edges > 0) {
    out.quadratic_form_max = greatest_ratio(second, first);
    out.quadratic_form_min = 1 / greatest_ratio(first, second);
  }
  out.warnings = warnings_of_both(first.warnings, second.warnings);
  return out;
}

}  // namespace goku::reference
