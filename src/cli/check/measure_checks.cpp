// Curvatures, sparsifiers, comparisons, likelihoods, encodings and advice.

#include <algorithm>
#include <array>
#include <cmath>

#include "cli/check/check.hpp"
#include "cli/check/errors.hpp"
#include "core/text.hpp"
#include "goku/goku.hpp"

namespace goku::cli::checks {
namespace {

/// The value of one kind of curvature on a 4-cycle, on a 6-cycle, in a clique of five, and on the
/// barbell's bridge.
struct KnownCurvatures {
  CurvatureKind kind;
  std::array<double, 4> values;
};

constexpr KnownCurvatures kKnownCurvatures[] = {
    {CurvatureKind::forman, {1, 0, 5.0 / 4, -6.0 / 5}},
    {CurvatureKind::forman_code, {1, 1, 7.0 / 4, -4.0 / 5}},
    {CurvatureKind::ollivier, {0, 0, 3.0 / 4, -6.0 / 5}}};

void add_curvature_checks(std::vector<Check>& all, const KnownCurvatures& known, Device device) {
  const std::string title = text("curvature ", name(known.kind));
  const auto call = [=](const Context& context, const GraphView& view) {
    return curvature(context, view, {.kind = known.kind});
  };
  Input shapes;
  std::vector<std::int64_t> last_edges;
  for (const Input& shape : {cycle(4), cycle(6), clique(5), barbell()}) {
    shapes.append(shape);
    last_edges.push_back(shapes.view().edges - 1);
  }
  all.push_back(make_check(
      title, "closed form", 1e-14, shapes, call, [=](const GraphView&, const Curvatures& found) {
        const auto& origins = found.graph.origins;
        Numbers values;
        for (const std::int64_t edge : last_edges) {
          values.push_back(found.values.at(std::ranges::find(origins, edge) - origins.begin()));
        }
        return scaled_error(values, {known.values.begin(), known.values.end()});
      }));
  if (device != Device::cuda) return;
  all.push_back(make_check(title + ", random", "cpu", 1e-14, communities(150, 900, 1), call,
                           [=](const GraphView& view, const Curvatures& found) {
                             const Context cpu({.device = Device::cpu});
                             return scaled_error(found.values, call(cpu, view).values);
                           }));
}

Check sample_check(Sampling sampling) {
  Input graph = weighted(communities(40, 200, 1));
  if (sampling == Sampling::uss) graph.features.clear();
  return against_reference(
      text("sparsify ", name(sampling)), 1e-6, graph,
      [=](const Context& context, const GraphView& view) {
        return sparsify(context, view, {.edges = 90, .sampling = sampling}).graph;
      },
      graph_error);
}

/// The error is the true departure of xᵀL'x/xᵀLx from 1.
Check epsilon_check() {
  constexpr double kEpsilon = 0.7;
  return make_check(
      "sparsify to epsilon", "reference", kEpsilon, weighted(clique(70)),
      [=](const Context& context, const GraphView& view) {
        return sparsify(context, view, {.epsilon = kEpsilon});
      },
      [](const GraphView& view, const Sparsified& found) {
        const Comparison truth = compare(reference_context(), view, found.graph.view());
        const double error = worst({truth.quadratic_form_max - 1, 1 - truth.quadratic_form_min});
        require(truth.added == 0 && truth.removed > 0, "the result is no sparser subgraph");
        require(relative_error({found.epsilon.value_or(NAN)}, {error}) <= 0.05,
                "the reported epsilon is not the true one");
        return error;
      });
}

Numbers figures_of(const Comparison& comparison) {
  Numbers out{double(comparison.added), double(comparison.removed), comparison.spectral_error};
  for (const GraphMeasures* graph : {&comparison.before, &comparison.after}) {
    out.insert(out.end(), {double(graph->edges), double(graph->components), graph->eigenvalue,
                           graph->total_resistance.value, graph->homophily.value_or(NAN)});
  }
  return out;
}

Check compare_check() {
  const Input after = weighted(communities(80, 330, 2));
  std::vector<std::int32_t> labels(after.nodes);
  std::fill_n(labels.begin(), after.nodes / 2, 1);
  return against_reference(
      "compare", 1e-5, weighted(communities(80, 320, 1)),
      [=](const Context& context, const GraphView& before) {
        return compare(context, before, after.view(), {.labels = labels.data()});
      },
      [](const Comparison& found, const Comparison& expected) {
        // The extremes of the quadratic form are promised only to 0.1%, unlike the other figures.
        require(relative_error({found.quadratic_form_min, found.quadratic_form_max},
                               {expected.quadratic_form_min, expected.quadratic_form_max}) <= 2e-3,
                "the extremes of the quadratic form are wrong");
        return worst({relative_error(figures_of(found), figures_of(expected)),
                      scaled_error(found.before.spectrum, expected.before.spectrum),
                      scaled_error(found.after.spectrum, expected.after.spectrum)});
      });
}

Check likelihood_check() {
  return against_reference(
      "likelihood", 1e-6, molecules(),
      [](const Context& context, const GraphView& latent) {
        GraphView observed = latent;
        observed.edges -= 10;
        const Likelihood found = likelihood(context, observed, latent);
        return Numbers{found.log_likelihood, found.samples};
      },
      relative_error);
}

/// Checks the Laplacian encoding and the total resistance on a batch of two copies of one graph.
Check batch_tools_check() {
  const Input one = weighted(communities(30, 80, 1));
  Input both = one;
  both.append(one);
  return make_check(
      "tools on a batch", "reference", 1e-6, both,
      [](const Context& context, const GraphView& view) {
        const std::vector<std::int64_t> offsets = {0, view.nodes / 2, view.nodes};
        const BatchView batch = batch_view(view, offsets);
        return std::pair(laplacian_encoding(context, batch, 2).vectors.values,
                         total_resistance(context, batch).values);
      },
      [=](const GraphView&, const auto& found) {
        const Numbers own = fiedler(reference_context(), one.view(), {2, true}).vectors.values;
        Numbers twice = own;
        twice.insert(twice.end(), own.begin(), own.end());
        return worst(
            {scaled_error(found.first, twice),
             relative_error(found.second, Numbers(2, reference::total_resistance(one.view())))});
      });
}

Check laplacian_encoding_check() {
  return against_reference(
      "laplacian encoding, options", 1e-6, molecules(),
      [](const Context& context, const GraphView& view) {
        const std::array<std::int64_t, 2> offsets = {0, view.nodes};
        return laplacian_encoding(context, batch_view(view, offsets),
                                  {.count = 3, .normalized = false, .null_vector = true});
      },
      [](const BatchEigenpairs& found, const BatchEigenpairs& expected) {
        return worst({relative_error(found.eigenvalues.values, expected.eigenvalues.values),
                      scaled_error(found.vectors.values, expected.vectors.values)});
      });
}

Check random_walk_check() {
  return against_reference(
      "random-walk encoding", 1e-12, molecules(),
      [](const Context& context, const GraphView& view) {
        const std::array<std::int64_t, 2> offsets = {0, view.nodes};
        return random_walk_encoding(context, batch_view(view, offsets), {.walk_length = 9})
            .values.values;
      },
      scaled_error);
}

/// On a cycle, a GCN's layer takes the mean of a node and its two neighbours. So a GCN predicts the
/// sum of the three exactly, and an MLP cannot.
Check recommend_check() {
  constexpr std::int32_t kNodes = 100;
  Input graph = cycle(kNodes);
  const Numbers x = uniform_numbers(kNodes * Input::kFeatureColumns, 6);
  graph.features.assign(x.begin(), x.end());
  Numbers targets(kNodes);
  for (std::int32_t u = 0; u < kNodes; ++u) {
    for (const std::int32_t step : {kNodes - 1, 0, 1})
      targets[u] += graph.features[(u + step) % kNodes * Input::kFeatureColumns];
  }
  return make_check(
      "recommend", "closed form", 1e-5, graph,
      [=](const Context& context, const GraphView& view) {
        return recommend(context, view, {.targets = targets.data()}, {Network::gcn, 1, {"mlp"}});
      },
      [](const GraphView&, const Recommendation& found) {
        require(found.best == "none" && found.trials.at(1).high < 0, "the MLP does not lose");
        return relative_error({found.trials.at(0).score}, {100});
      });
}

/// Every node of a cycle has L⁺_uu = (n² − 1)/(12n).
Check diagnosis_check() {
  return make_check(
      "diagnose", "closed form", 1e-4, cycle(20),
      [](const Context& context, const GraphView& view) { return diagnose(context, view); },
      [](const GraphView&, const Diagnosis& found) {
        return relative_error(
            {double(found.diameter), found.conductance.value_or(0), found.worst_resistances.at(0)},
            {10, 0.1, 399.0 / 240});
      });
}

}  // namespace

void add_measure_checks(std::vector<Check>& all, Device device) {
  for (const KnownCurvatures& known : kKnownCurvatures) {
    if (runs_on(known.kind, device)) add_curvature_checks(all, known, device);
  }
  all.insert(all.end(), {sample_check(Sampling::iss), sample_check(Sampling::uss), epsilon_check(),
                         compare_check(), likelihood_check(), batch_tools_check(),
                         laplacian_encoding_check(), random_walk_check(), recommend_check()});
  if (device == Device::cpu) all.push_back(diagnosis_check());
}

}  // namespace goku::cli::checks
