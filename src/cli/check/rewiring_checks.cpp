// Every rewiring method, and a batch.

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <variant>

#include "cli/check/check.hpp"
#include "cli/check/errors.hpp"
#include "core/text.hpp"
#include "core/tuning.hpp"
#include "goku/goku.hpp"
#include "reference/definitions.hpp"

namespace goku::cli::checks {
namespace {

using reference::adjacency_of;
using reference::Table;

std::string title_of(const MethodOptions& options, const char* detail = "") {
  return text("rewire ", name(options), detail);
}

auto rewiring(const MethodOptions& options) {
  return
      [=](const Context& context, const GraphView& view) { return rewire(context, view, options); };
}

Numbers totals_of(const Rewired& result) {
  const ResistanceChange change = result.report.total_resistance.value();
  return {change.before, change.after};
}

/// On a large graph rounding may flip a choice of edge, so the edges are not compared with the
/// reference's. Only the method's promises are checked: the same number of edges, the same total
/// weight and a lower total resistance. The check's error is the spectral error.
Check promises_check(const char* detail, const Input& graph, Guide guide) {
  const RewireOptions options{.guide = guide};
  return make_check(
      title_of(options, detail), "promises", 0.06, graph, rewiring(options),
      [](const GraphView& view, const Rewired& found) {
        const auto weight_of = [](const GraphView& any) {
          return Numbers{std::accumulate(any.weights.wide, any.weights.wide + any.edges, 0.0)};
        };
        const GraphView after = found.graph.view();
        require(after.edges == view.edges, "the number of edges changed");
        require(relative_error(weight_of(after), weight_of(view)) <= 1e-10, "the weight changed");
        const Numbers truth{reference::total_resistance(view), reference::total_resistance(after)};
        require(truth[1] < truth[0], "total resistance did not fall");
        require(relative_error(totals_of(found), truth) <= 0.2, "the reported totals are wrong");
        return reference::spectral_error(view, after);
      });
}

/// The paper's sampler has the same distribution as the reference's but makes other draws, so the
/// edges cannot be compared.
Check paper_check(const RewireOptions& options) {
  return make_check(title_of(options), "reference", 1e-8, molecules(), rewiring(options),
                    [](const GraphView& view, const Rewired& found) {
                      const Comparison truth =
                          compare(reference_context(), view, found.graph.view());
                      require(truth.added > 0 && truth.removed == truth.added,
                              "it did not exchange edges one for one");
                      return relative_error(totals_of(found), {truth.before.total_resistance.value,
                                                               truth.after.total_resistance.value});
                    });
}

Check sparse_features_check(const RewireOptions& options) {
  const Input graph = molecules();
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int64_t> indices;
  std::vector<float> values;
  for (std::int64_t column = 0; const float value : graph.features) {
    if (value > -1) {
      indices.push_back(column);
      values.push_back(value);
    }
    column = (column + 1) % Input::kFeatureColumns;
    if (column == 0) offsets.push_back(std::ssize(values));
  }
  return against_reference(
      title_of(options, ", sparse"), 1e-6, graph,
      [=](const Context& context, GraphView view) {
        view.features = {Input::kFeatureColumns, values.data(), offsets.data(), indices.data()};
        return rewire(context, view, options).graph;
      },
      graph_error);
}

void add_method(std::vector<Check>& all, const RewireOptions& options) {
  if (options.method == Method::goku_paper) return all.push_back(paper_check(options));
  all.push_back(against_reference(title_of(options), 1e-6, molecules(), rewiring(options),
                                  [](const Rewired& found, const Rewired& expected) {
                                    return worst(
                                        {graph_error(found.graph, expected.graph),
                                         relative_error(totals_of(found), totals_of(expected))});
                                  }));
  if (options.method == Method::goku_features) all.push_back(sparse_features_check(options));
  if (options.method != Method::goku) return;
  // Isolated nodes are added until the graph is too large for a GPU's dense path, which the smaller
  // graphs check.
  Input large = mesh();
  large.nodes = std::int32_t(kGpuTuning.dense_batch_nodes + 1);
  all.push_back(promises_check(", large", large, Guide::fiedler));
  all.push_back(
      promises_check(", by resistance", weighted(communities(150, 600, 1)), Guide::resistance));
}

/// A check of a method outside the goku family. All its edges must have weight 1, and `error`
/// judges the choice of edges.
template <class Measure>
Check rival_check(const std::string& title, const char* against, double tolerance,
                  const Input& graph, const MethodOptions& options, const Measure& error) {
  return make_check(title, against, tolerance, graph, rewiring(options),
                    [=](const GraphView& view, const Rewired& found) {
                      require(found.graph.weights == Numbers(found.graph.edges(), 1),
                              "a weight is not 1");
                      return error(view, found);
                    });
}

Input rivals_graph() { return communities(40, 130, 1); }

/// The number of pairs that are wrongly joined or left apart.
double wrong_pairs(const Table& joined, const Table& expected) {
  double wrong = 0;
  for (std::size_t u = 0; u < expected.size(); ++u) {
    for (std::size_t v = 0; v < u; ++v) wrong += expected[u][v] != joined.at(u)[v];
  }
  return wrong;
}

Check exact_check(const Input& graph, const MethodOptions& options,
                  const std::function<Table(const GraphView&)>& expected) {
  return rival_check(title_of(options), "definition", 0, graph, options,
                     [=](const GraphView& view, const Rewired& found) {
                       return wrong_pairs(adjacency_of(found.graph.view()), expected(view));
                     });
}

/// Replays the steps of `result`. Returns the largest fraction by which an added edge's score fell
/// short of the best pair's score. So where two pairs tie, either choice passes.
double greedy_shortfall(const GraphView& graph, const Rewired& result, std::int64_t steps,
                        const reference::Scorer& scorer) {
  Input grown{std::int32_t(graph.nodes)};
  for (std::int64_t e = 0; e < graph.edges; ++e) grown.add(graph.sources[e], graph.targets[e]);
  Numbers shortfalls;
  for (std::int64_t step = 1; step <= steps; ++step) {
    const auto added = std::ranges::find(result.steps, step) - result.steps.begin();
    require(added < result.graph.edges(), "a step added no edge");
    const reference::Scores scores = scorer(grown.view());
    double best = 0;
    for (const auto& [pair, score] : scores) best = std::max(best, score);
    const reference::Ends ends{result.graph.sources[added], result.graph.targets[added]};
    require(scores.contains(ends), "a step joined a pair that the method may not join");
    shortfalls.push_back(1 - scores.at(ends) / best);
    grown.add(ends.first, ends.second);
  }
  require(result.graph.edges() == graph.edges + steps &&
              adjacency_of(result.graph.view()) == adjacency_of(grown.view()),
          "the result is not the input and an edge for each step");
  return worst(shortfalls);
}

void add_method(std::vector<Check>& all, FosrOptions options) {
  // The vector is static, since the options hold only a pointer to it.
  static const Numbers start = uniform_numbers(rivals_graph().nodes, 3);
  options.steps = 3;
  options.start = start.data();
  all.push_back(rival_check(title_of(options), "definition", 1e-8, rivals_graph(), options,
                            [=](const GraphView& view, const Rewired& found) {
                              return greedy_shortfall(
                                  view, found, options.steps,
                                  reference::fosr_scorer(start, options.power_steps));
                            }));
  all.push_back(rival_check(
      title_of(options, ", converged"), "definition", 1e-6, rivals_graph(),
      FosrOptions{.steps = 2, .converged = true}, [](const GraphView& view, const Rewired& found) {
        return greedy_shortfall(view, found, 2, [](const GraphView& grown) {
          const Eigenpairs pair = fiedler(reference_context(), grown, {.normalized = true});
          return reference::fosr_scores(grown, pair.vectors.values);
        });
      }));
}

void add_method(std::vector<Check>& all, GtrOptions options) {
  options.steps = 3;
  for (const bool exact : {true, false}) {
    options.exact = exact;
    all.push_back(
        rival_check(title_of(options, exact ? "" : ", sketched"), "definition", exact ? 1e-8 : 0.05,
                    rivals_graph(), options, [=](const GraphView& view, const Rewired& found) {
                      return greedy_shortfall(view, found, options.steps, reference::gtr_scores);
                    }));
  }
}

void add_method(std::vector<Check>& all, LaserOptions options) {
  options.random_ties = false;
  all.push_back(exact_check(rivals_graph(), options, [=](const GraphView& view) {
    Table expected = adjacency_of(view);
    for (const auto& [ends, type] :
         reference::Laser(view, options.radius, options.density).edges()) {
      expected[ends.first][ends.second] = expected[ends.second][ends.first] = 1;
    }
    return expected;
  }));
}

void add_method(std::vector<Check>& all, const CompleteOptions& options) {
  all.push_back(exact_check(rivals_graph(), options, [](const GraphView& view) {
    return adjacency_of(clique(std::int32_t(view.nodes)).view());
  }));
}

void add_method(std::vector<Check>& all, DelaunayOptions options) {
  static const Numbers points = uniform_numbers(std::int64_t{2} * rivals_graph().nodes, 4);
  options.coordinates = points.data();
  all.push_back(exact_check(rivals_graph(), options, [](const GraphView& view) {
    Input expected{std::int32_t(view.nodes)};
    for (const auto& [u, v] : reference::delaunay_edges(points)) expected.add(u, v);
    return adjacency_of(expected.view());
  }));
}

/// SDRF best raises the curvature of the barbell's bridge by closing a triangle on the bridge. The
/// first such triangle is 0, 4, 5.
void add_method(std::vector<Check>& all, SdrfOptions options) {
  options.steps = 1;
  all.push_back(exact_check(barbell(), options, [](const GraphView& view) {
    Table expected = adjacency_of(view);
    expected[0][5] = expected[5][0] = 1;
    return expected;
  }));
}

/// The optimal transport is not unique, but its costliest move always crosses the bridge, so the
/// added edge must cross too. The removed edge is the last of the most curved edges, which is (8,
/// 9).
void add_method(std::vector<Check>& all, BorfOptions options) {
  options = {.steps = 1, .additions = 1, .removals = 1};
  all.push_back(rival_check(
      title_of(options), "definition", 0, barbell(), options,
      [](const GraphView& view, const Rewired& found) {
        double crossing = 0;
        for (std::int64_t e = 0; e < found.graph.edges(); ++e) {
          crossing += found.graph.sources[e] < 5 && found.graph.targets[e] >= 5;
        }
        require(adjacency_of(found.graph.view()).at(8)[9] == 0, "it kept the most curved edge");
        return relative_error({double(found.graph.edges()), crossing}, {double(view.edges), 2});
      }));
}

/// The Cayley graph of SL(2, ℤ/3) has 24 nodes, 48 edges and λ₂ = 3 − √3.
void add_method(std::vector<Check>& all, const ExpanderOptions& options) {
  all.push_back(rival_check(title_of(options), "closed form", 1e-10, cycle(24), options,
                            [](const GraphView&, const Rewired& found) {
                              const double gap = reference::spectrum(found.graph.view()).at(1);
                              return relative_error({double(found.graph.edges()), gap},
                                                    {48, 3 - std::sqrt(3.0)});
                            }));
}

/// The one added level must be the quotient graph of the clusters, and each cluster must be
/// connected. The error is the number of wrong pairs.
void add_method(std::vector<Check>& all, HierarchyOptions options) {
  options.levels = 1;
  all.push_back(rival_check(
      title_of(options), "definition", 0, rivals_graph(), options,
      [](const GraphView& view, const Rewired& found) {
        Input inside{std::int32_t(view.nodes)};
        Input expected{std::int32_t(found.graph.nodes)};
        for (std::int32_t u = 0; u < view.nodes; ++u) {
          require(found.parents.at(u) >= view.nodes, "a node has no cluster");
          expected.add(u, found.parents[u]);
        }
        for (std::int64_t e = 0; e < view.edges; ++e) {
          const auto u = std::int32_t(view.sources[e]);
          const auto v = std::int32_t(view.targets[e]);
          expected.add(u, v);
          if (found.parents[u] == found.parents[v]) {
            inside.add(u, v);
          } else {
            expected.add(found.parents[u], found.parents[v]);
          }
        }
        const auto pieces = fiedler(reference_context(), inside.view()).component_sizes;
        require(std::ssize(pieces) == found.graph.nodes - view.nodes, "a cluster is not connected");
        return wrong_pairs(adjacency_of(found.graph.view()), adjacency_of(expected.view()));
      }));
}

void add_method(std::vector<Check>& all, SwapOptions options) {
  options.alpha = 6;
  all.push_back(rival_check(title_of(options), "promises", 1e-6, rivals_graph(), options,
                            [](const GraphView& view, const Rewired& found) {
                              const auto degrees = [](const GraphView& any) {
                                Numbers sums;
                                for (const Numbers& row : adjacency_of(any))
                                  sums.push_back(std::reduce(row.begin(), row.end()));
                                return sums;
                              };
                              const GraphView after = found.graph.view();
                              require(degrees(after) == degrees(view), "a degree changed");
                              const Numbers truth{reference::total_resistance(view),
                                                  reference::total_resistance(after)};
                              require(truth[1] < truth[0], "total resistance did not fall");
                              return relative_error(totals_of(found), truth);
                            }));
}

/// The largest graph does not fit in a GPU's shared memory.
Check batch_check() {
  Input graphs;
  std::vector<std::int64_t> offsets{0};
  for (const std::int32_t nodes : {12, 14, 17, 21, 26, 33, 45, 70}) {
    graphs.append(communities(nodes, std::int64_t{2} * nodes, nodes));
    offsets.push_back(graphs.nodes);
  }
  return against_reference(
      "rewire a batch", 1e-6, weighted(graphs),
      [=](const Context& context, const GraphView& view) {
        return rewire(context, BatchView{view, std::ssize(offsets) - 1, offsets.data()});
      },
      [](const RewiredBatch& found, const RewiredBatch& expected) {
        require(found.edge_offsets == expected.edge_offsets, "the graphs' sizes are wrong");
        return worst(
            {graph_error(found.graph, expected.graph),
             relative_error(found.total_resistance_before, expected.total_resistance_before),
             relative_error(found.total_resistance_after, expected.total_resistance_after)});
      });
}

}  // namespace

void add_rewiring_checks(std::vector<Check>& all, Device device) {
  for (const MethodOptions& method : all_methods()) {
    if (!runs_on(method, device)) continue;
    std::visit([&](const auto& options) { add_method(all, options); }, method);
  }
  all.push_back(batch_check());
}

}  // namespace goku::cli::checks
