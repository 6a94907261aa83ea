#include <fmt/format.h>

#include <algorithm>

#include "core/input_checks.hpp"
#include "page/chart.hpp"
#include "page/document.hpp"
#include "page/escape.hpp"
#include "page/pages.hpp"

namespace goku::page {
namespace {

/// Draws the diagnosed graph with its cut. Its nodes are the `found.nodes` nodes of `graph` from
/// `first` on.
std::string draw_cut(const GraphView& graph, std::int64_t first, const Diagnosis& found,
                     const Names& name) {
  Picture picture{found.nodes, {}, found.regions, name};
  for (Index i = 0; i < graph.edges; ++i) {
    const ListedEdge edge = listed_edge(graph, i);
    if (!edge.takes_part() || edge.u < first || edge.u >= first + found.nodes) continue;
    picture.lines.push_back(
        {Id(std::min(edge.u, edge.v) - first), Id(std::max(edge.u, edge.v) - first), Stroke::kept});
  }
  const auto ends = [](const Line& line) { return std::pair(line.u, line.v); };
  std::ranges::sort(picture.lines, {}, ends);
  picture.lines.erase(std::ranges::unique(picture.lines, {}, ends).begin(), picture.lines.end());
  return draw(picture);
}

std::string cut_in_words(const Diagnosis& found) {
  if (!found.conductance) return "Only leaves and the like can be parted from the rest.";
  return fmt::format(
      "Its conductance; lower is tighter. It parts {} nodes from the rest, by {} edge{}.",
      found.cut_nodes, found.cut_sources.size(), found.cut_sources.size() == 1 ? "" : "s");
}

std::string cut_table(const Diagnosis& found, const Names& name) {
  if (!found.conductance) return "";
  constexpr std::size_t kMostListed = 10;
  std::string rows;
  for (std::size_t e = 0; e < std::min(kMostListed, found.cut_sources.size()); ++e) {
    rows += fmt::format("<tr><th>{}<td>{}", escape(name(found.cut_sources[e])),
                        escape(name(found.cut_targets[e])));
  }
  return fmt::format(
      "<section><h2>The cut's edges</h2><table><tr><th>Smaller side<th>Larger "
      "side{}</table>{}</section>",
      rows,
      found.cut_sources.size() > kMostListed
          ? fmt::format("<p>--json lists all {}.</p>", found.cut_sources.size())
          : "");
}

std::string worst_table(const Diagnosis& found, const Names& name) {
  std::string rows;
  for (std::size_t k = 0; k < found.worst_nodes.size(); ++k) {
    rows += fmt::format("<tr><th>{}<td>{:.3g}", escape(name(found.worst_nodes[k])),
                        found.worst_resistances[k]);
  }
  return fmt::format(
      "<section><h2>The worst-connected nodes</h2><table><tr><th>Node<th>Resistance to the "
      "centre{}</table></section>",
      rows);
}

}  // namespace

std::string hops_text(std::int64_t hops) {
  return fmt::format("{} hop{}", hops, hops == 1 ? "" : "s");
}

std::string diameter_text(const Diagnosis& found) {
  return found.diameter == found.diameter_at_most
             ? std::to_string(found.diameter)
             : fmt::format("{} to {}", found.diameter, found.diameter_at_most);
}

std::string share_text(const Diagnosis& found) {
  const double percent = 100 * found.share_within_layers;
  return found.share_exact ? fmt::format("{:.3g}%", percent)
                           : fmt::format("about {:.{}g}%", percent, percent < 99 ? 2 : 3);
}

std::string conductance_text(const Diagnosis& found) {
  return found.conductance ? fmt::format("{:.3g}", *found.conductance) : "none";
}

std::vector<std::int32_t> worst_graphs(const BatchDiagnosis& diagnosis) {
  std::vector<std::int32_t> worst;
  for (std::int32_t i = 0; i < std::ssize(diagnosis.graphs); ++i) {
    if (diagnosis.graphs[i].conductance) worst.push_back(i);
  }
  std::ranges::stable_sort(worst, {},
                           [&](std::int32_t i) { return diagnosis.graphs[i].conductance; });
  worst.resize(std::min<std::size_t>(worst.size(), 10));
  return worst;
}

std::string render(const std::string& title, const GraphView& graph, const Diagnosis& found,
                   std::int64_t layers, const Names& name) {
  const std::string headlines =
      headline("Diameter", diameter_text(found), "The most hops between two nodes.") +
      headline("Within " + hops_text(layers), share_text(found),
               "The share of pairs that a network of so many layers connects.") +
      headline("Sparsest cut", conductance_text(found), cut_in_words(found)) +
      headline("Spectral gap", fmt::format("{:.3g}", found.spectral_gap),
               "λ₂ of the normalised Laplacian. No cut's conductance is under half of it.");
  return document(
      title,
      fmt::format(R"(<p class="advice">{}</p><div class="row headlines">{}</div>
<p>These are of the largest component, which has {} of the {} nodes.{}</p>
<h2>The graph</h2>{}<div class="row">{}{}</div>)",
                  found.advice, headlines, found.component_nodes, found.nodes,
                  found.homophily ? fmt::format(" The ends of {:.3g}% of the edges share a label.",
                                                100 * *found.homophily)
                                  : "",
                  draw_cut(graph, 0, found, name), cut_table(found, name),
                  worst_table(found, name)));
}

std::string render(const std::string& title, const BatchView& batch, const BatchDiagnosis& found,
                   std::int64_t layers) {
  std::string charts;
  const auto chart = [&](const std::string& heading, const char* quantity, const auto& value_of) {
    std::vector<double> values;
    values.reserve(found.graphs.size());
    for (const Diagnosis& graph : found.graphs) values.push_back(double(value_of(graph)));
    charts += fmt::format("<section><h2>{}</h2>{}</section>", heading,
                          histogram({std::vector<double>(), values}, quantity, "graphs"));
  };
  chart("Diameter", "hops", [](const Diagnosis& graph) { return graph.diameter; });
  chart("Pairs within " + hops_text(layers), "percent",
        [](const Diagnosis& graph) { return 100 * graph.share_within_layers; });
  chart("Sparsest cut", "conductance",
        [](const Diagnosis& graph) { return graph.conductance.value_or(0); });
  chart("Spectral gap", "λ₂ of the normalised Laplacian",
        [](const Diagnosis& graph) { return graph.spectral_gap; });
  std::string rows;
  std::string drawing;
  for (const std::int32_t i : worst_graphs(found)) {
    const Diagnosis& graph = found.graphs[i];
    rows += fmt::format("<tr><th>{}<td>{}<td>{}<td>{}<td>{}<td>{:.3g}", i + 1, graph.nodes,
                        diameter_text(graph), share_text(graph), conductance_text(graph),
                        graph.spectral_gap);
    if (!drawing.empty()) continue;
    const std::int64_t first = batch.node_offsets[i];
    drawing = fmt::format("<h2>Graph {}</h2>", i + 1) +
              draw_cut(batch.graph, first, graph,
                       [&](std::int64_t u) { return std::to_string(first + u + 1); });
  }
  return document(
      title,
      fmt::format(R"(<p class="advice">{}</p><p>The largest components of {} graphs.</p>
<div class="row">{}</div><h2>The graphs with the tightest cuts</h2>
<table><tr><th>Graph<th>Nodes<th>Diameter<th>Within {}<th>Conductance<th>Spectral gap{}</table>{})",
                  found.advice, found.graphs.size(), charts, hops_text(layers), rows, drawing));
}

}  // namespace goku::page
