#include "cli/html/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/html/chart.hpp"
#include "cli/html/drawing.hpp"
#include "cli/html/escape.hpp"
#include "core/estimate_text.hpp"

namespace goku::page {
namespace {

constexpr const char* kStyle = R"(
body{font:15px/1.45 system-ui,sans-serif;color:#1c2430;background:#fff;max-width:62rem;margin:2rem auto;padding:0 1rem}
h1{font-size:1.5rem;overflow-wrap:anywhere}h2{font-size:1.05rem;margin:1.6rem 0 .3rem}p{margin:.2rem 0;color:#505a68}
.row{display:grid;gap:0 1.5rem;grid-template-columns:repeat(auto-fit,minmax(min(100%,24rem),1fr))}
.promises{gap:1rem;grid-template-columns:repeat(auto-fit,minmax(14rem,1fr))}
.promises section{border:1px solid #d5dae1;border-radius:6px;padding:.8rem 1rem}.promises h2{margin:0}
.promises b{font-size:1.9rem}table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}
td,th{text-align:right;padding:.3rem .5rem;border-bottom:1px solid #e4e8ed}th:first-child{white-space:nowrap;text-align:left;font-weight:400}
svg{fill:none;overflow:visible}svg text{font-size:11px;fill:#505a68}.middle{text-anchor:middle}.end{text-anchor:end}
.grid{stroke:#e4e8ed}polyline{stroke-linejoin:round;stroke-linecap:round}
.before{stroke:#a9b2bf;stroke-width:4}.after,.added{stroke:#0b63ce;stroke-width:1.8}
.kept{stroke:#bcc3cd}.removed{stroke:#d9480f;stroke-width:1.8;stroke-dasharray:5 3}circle{fill:#1c2430}
.key{width:26px;height:10px;margin:0 .3em 0 .8em}.graph{display:block;max-width:52rem;margin:auto}.graph text{font-size:13px;fill:#1c2430}
)";

std::string key(const char* kind) {
  return fmt::format(R"(<svg class="key"><path class="{0}" d="M0 5H26"/></svg>{0})", kind);
}

std::string change_of(double before, double after) {
  if (before == after) return "unchanged";
  return before == 0 ? "up from 0" : fmt::format("{:+.1f}%", 100 * (after / before - 1));
}

std::string factor(double value) { return std::isinf(value) ? "∞" : fmt::format("{:.3g}", value); }

std::string promise(const char* name, const std::string& figure, const std::string& meaning) {
  return fmt::format("<section><h2>{}</h2><b>{}</b><p>{}</p></section>", name, figure, meaning);
}

std::string promises(const Comparison& found) {
  const TotalResistance& before = found.before.total_resistance;
  const TotalResistance& after = found.after.total_resistance;
  const bool same_pairs = found.quadratic_form_min > 0 && std::isfinite(found.quadratic_form_max);
  return promise(
             "Connectivity", change_of(before.value, after.value),
             fmt::format("Total resistance{}. It should fall.{}",
                         before.exact && after.exact ? "" : ", estimated",
                         same_pairs
                             ? ""
                             : " The components differ, so the totals are over different pairs.")) +
         promise(
             "Sparsity", fmt::format("{} edges", found.after.edges),
             fmt::format("It should have no more than the {} before. {} were added and {} removed.",
                         found.before.edges, found.added, found.removed)) +
         promise("Spectrum", fmt::format("{:.3g}%", 100 * found.spectral_error),
                 fmt::format("Spectral error{}: how far the sorted eigenvalues moved, relative to "
                             "their norm. It should be small.",
                             found.spectral_error_exact ? "" : ", estimated"));
}

std::string table(const Comparison& found) {
  std::string rows;
  const auto row = [&](const char* name, const auto& show) {
    rows += fmt::format("<tr><th>{}<td>{}<td>{}", name, show(found.before), show(found.after));
  };
  row("Nodes", [](const GraphMeasures& graph) { return graph.spectrum.size(); });
  row("Edges", [](const GraphMeasures& graph) { return graph.edges; });
  row("Components", [](const GraphMeasures& graph) { return graph.components; });
  row("Total resistance", [](const GraphMeasures& graph) {
    const TotalResistance& total = graph.total_resistance;
    return fmt::format("{:.{}g}", total.value,
                       std::min(5, digits_known(total.value, total.standard_error))) +
           (total.exact ? ""
                        : fmt::format(" ±&nbsp;{:.2g}%", 100 * total.standard_error / total.value));
  });
  row("Fiedler value, λ₂",
      [](const GraphMeasures& graph) { return fmt::format("{:.5g}", graph.eigenvalue); });
  row("Homophily", [](const GraphMeasures& graph) {
    if (graph.homophily) return fmt::format("{:.4f}", *graph.homophily);
    return std::string(graph.edges > 0 ? "needs --labels" : "no edges");
  });
  return fmt::format(
      "<table><tr><th><th>Before<th>After{}</table><p>Homophily is the share of edges whose ends "
      "have one label. "
      "The quadratic form xᵀLx became between {} and {} times what it was.</p>",
      rows, factor(found.quadratic_form_min), factor(found.quadratic_form_max));
}

std::vector<double> degrees(const Graph& graph) {
  std::vector<double> count(graph.nodes);
  for (const std::int32_t u : graph.sources) ++count[u];
  for (const std::int32_t v : graph.targets) ++count[v];
  return count;
}

std::string figure(const char* name, const std::string& note, const std::string& chart) {
  return fmt::format("<section><h2>{}</h2><p>{}{}{}</p>{}</section>", name, note, key("before"),
                     key("after"), chart);
}

std::string drawing(const Change& change) {
  const Graph& graph = change.before.graph;
  if (graph.nodes == 0 || graph.nodes > kMostDrawnNodes ||
      graph.edges() + change.comparison.added > kMostDrawnEdges) {
    return fmt::format("<p>Only graphs of up to {} nodes and {} edges are drawn.</p>",
                       kMostDrawnNodes, kMostDrawnEdges);
  }
  return fmt::format("<p>Point at a node or an edge for its name.{}{}{}</p>{}", key("kept"),
                     key("added"), key("removed"), draw(graph, change.after.graph, change.name));
}

}  // namespace

std::string render(const Change& change) {
  const Comparison& found = change.comparison;
  const double error = std::max(change.before.estimated_error, change.after.estimated_error);
  const std::vector<double> old_degrees = degrees(change.before.graph);
  const std::vector<double> new_degrees = degrees(change.after.graph);
  double gain = 0;
  for (std::size_t u = 0; u < old_degrees.size(); ++u)
    gain = std::max(gain, new_degrees[u] - old_degrees[u]);
  const std::string figures =
      figure("Laplacian spectrum",
             found.spectral_error_exact ? "Without its zeros." : "Estimated; the lowest are rough.",
             rank_chart({found.before.spectrum, found.after.spectrum},
                        {found.before.components, found.after.components}, "eigenvalue")) +
      figure("Effective resistance",
             error > 0 ? fmt::format("Each to about {:.1f}%.", 100 * error) : "Exact.",
             histogram({change.before.values, change.after.values},
                       "resistance between an edge's ends", "edges")) +
      figure("Degrees", fmt::format("Without isolated nodes. The largest gain is {}.", gain),
             histogram({old_degrees, new_degrees}, "neighbours", "nodes"));
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{0}</title><style>{1}</style>
<h1>{0}</h1>
<div class="row promises">{2}</div>
<div class="row"><section><h2>Measures</h2>{3}</section>{4}</div>
<h2>The graph</h2>{5}
</html>
)",
                     escape(change.title), kStyle, promises(found), table(found), figures,
                     drawing(change));
}

}  // namespace goku::page
