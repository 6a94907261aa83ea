#include "cli/check/definitions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cli/check/check.hpp"
#include "goku/solver.hpp"

namespace goku::cli::checks {
namespace {

template <class Entry>
Table tabulate_pairs(std::int64_t nodes, const Entry& entry) {
  Table table(nodes, Numbers(nodes));
  for (std::int64_t u = 0; u < nodes; ++u) {
    for (std::int64_t v = 0; v < nodes; ++v) table[u][v] = entry(u, v);
  }
  return table;
}

double dot(const Numbers& a, const Numbers& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Numbers degrees_of(const GraphView& graph) {
  Numbers degrees;
  for (const Numbers& row : adjacency_of(graph)) degrees.push_back(dot(row, row));
  return degrees;
}

/// Whether no point lies within the circle through the points a, b and c.
bool has_empty_circle(const Numbers& points, std::size_t a, std::size_t b, std::size_t c) {
  const auto x = [&](std::size_t u) { return points[2 * u] - points[2 * a]; };
  const auto y = [&](std::size_t u) { return points[2 * u + 1] - points[2 * a + 1]; };
  const auto square = [&](std::size_t u) { return x(u) * x(u) + y(u) * y(u); };
  // With a at the origin, the circle is x² + y² = p·x + q·y.
  const double area = x(b) * y(c) - x(c) * y(b);
  const double p = (square(b) * y(c) - square(c) * y(b)) / area;
  const double q = (square(c) * x(b) - square(b) * x(c)) / area;
  for (std::size_t u = 0; 2 * u < points.size(); ++u) {
    if (u != b && u != c && square(u) < p * x(u) + q * y(u)) return false;
  }
  return true;
}

}  // namespace

Table adjacency_of(const GraphView& graph) {
  Table table(graph.nodes, Numbers(graph.nodes));
  for (std::int64_t e = 0; e < graph.edges; ++e) {
    table.at(graph.sources[e]).at(graph.targets[e]) = 1;
    table[graph.targets[e]][graph.sources[e]] = 1;
  }
  return table;
}

double greedy_shortfall(const GraphView& graph, const Rewired& result, std::int64_t steps,
                        const Scores& scores) {
  Input grown{std::int32_t(graph.nodes)};
  for (std::int64_t e = 0; e < graph.edges; ++e) grown.add(graph.sources[e], graph.targets[e]);
  Numbers shortfalls;
  for (std::int64_t step = 1; step <= steps; ++step) {
    const auto added = std::ranges::find(result.steps, step) - result.steps.begin();
    require(added < result.graph.edges(), "a step added no edge");
    const Table joined = adjacency_of(grown.view());
    const Table score = scores(grown.view());
    double best = 0;
    for (std::int64_t u = 0; u < graph.nodes; ++u) {
      for (std::int64_t v = 0; v < u; ++v) {
        if (joined[u][v] == 0) best = std::max(best, score[u][v]);
      }
    }
    grown.add(result.graph.sources[added], result.graph.targets[added]);
    shortfalls.push_back(1 - score.at(grown.targets.back()).at(grown.sources.back()) / best);
  }
  require(result.graph.edges() == graph.edges + steps &&
              adjacency_of(result.graph.view()) == adjacency_of(grown.view()),
          "the result is not the input and an edge for each step");
  return worst(shortfalls);
}

Numbers power_step(const GraphView& graph, Numbers x) {
  Numbers root = degrees_of(graph);
  for (double& degree : root) degree = std::sqrt(degree);
  const double along = dot(x, root) / dot(root, root);
  for (std::int64_t u = 0; u < graph.nodes; ++u) x[u] -= along * root[u];
  Numbers next = x;
  for (std::int64_t e = 0; e < graph.edges; ++e) {
    const std::int64_t u = graph.sources[e];
    const std::int64_t v = graph.targets[e];
    next[u] += x[v] / (root[u] * root[v]);
    next[v] += x[u] / (root[u] * root[v]);
  }
  return next;
}

Table fosr_scores(const GraphView& graph, const Numbers& x) {
  const Numbers degree = degrees_of(graph);
  return tabulate_pairs(graph.nodes, [&](std::int64_t u, std::int64_t v) {
    return -x[u] * x[v] / std::sqrt((1 + degree[u]) * (1 + degree[v]));
  });
}

Table gtr_scores(const GraphView& graph) {
  const std::int64_t n = graph.nodes;
  Numbers centring(n * n, -1.0 / double(n));
  for (std::int64_t u = 0; u < n; ++u) centring[u * n + u] += 1;
  const Numbers inverse =
      LaplacianSolver(reference_context(), graph).solve({n, n, centring.data()}).x.values;
  return tabulate_pairs(n, [&](std::int64_t u, std::int64_t v) {
    Numbers x(n);
    for (std::int64_t k = 0; k < n; ++k) x[k] = inverse[u * n + k] - inverse[v * n + k];
    return dot(x, x) / (1 + x[u] - x[v]);
  });
}

Table laser_adjacency(const GraphView& graph, std::int64_t radius, double density) {
  const Table joined = adjacency_of(graph);
  // walks[k] is (A + I)^k.
  std::vector<Table> walks{tabulate_pairs(graph.nodes, std::equal_to())};
  while (walks.size() <= 8) {
    walks.push_back(tabulate_pairs(graph.nodes, [&](std::int64_t u, std::int64_t v) {
      return walks.back()[u][v] + dot(walks.back()[u], joined[v]);
    }));
  }
  Table out = joined;
  for (std::int64_t u = 0; u < graph.nodes; ++u) {
    for (std::int64_t r = 2; r <= radius; ++r) {
      std::vector<std::pair<double, std::int64_t>> ring;
      for (std::int64_t v = 0; v < graph.nodes; ++v) {
        if (walks[r - 1][u][v] == 0 && walks[r][u][v] > 0) ring.emplace_back(walks[8][u][v], v);
      }
      std::ranges::sort(ring);
      const double picks = std::max(1.0, std::nearbyint(density * double(ring.size())));
      ring.resize(std::min(ring.size(), std::size_t(picks)));
      for (const auto& [count, v] : ring) out[u][v] = out[v][u] = 1;
    }
  }
  return out;
}

Table delaunay_adjacency(const Numbers& points) {
  const std::int64_t n = std::ssize(points) / 2;
  return tabulate_pairs(n, [&](std::int64_t a, std::int64_t b) {
    for (std::int64_t c = 0; c < n && a != b; ++c) {
      if (c != a && c != b && has_empty_circle(points, a, b, c)) return true;
    }
    return false;
  });
}

}  // namespace goku::cli::checks
