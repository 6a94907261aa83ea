#include "cli/html/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <map>
#include <utility>
#include <vector>

#include "cli/html/escape.hpp"

namespace goku::page {
namespace {

using Place = std::complex<double>;
/// Bit 0 is set if the first graph has the edge, and bit 1 if the second has.
using Presence = std::map<std::pair<int, int>, int>;

/// Fruchterman and Reingold's forces, from a sunflower, with a pull to the middle that keeps the
/// components together. New edges pull little, so that the picture is the input's.
std::vector<Place> lay_out(int nodes, const Presence& edges) {
  constexpr int kSteps = 400;
  std::vector<Place> places(nodes);
  for (int u = 0; u < nodes; ++u) places[u] = std::polar(std::sqrt(u + 0.5), 2.39996 * u);
  for (int step = 0; step < kSteps; ++step) {
    std::vector<Place> forces(nodes);
    for (int u = 0; u < nodes; ++u) {
      forces[u] -= 0.5 * places[u];
      for (int v = 0; v < u; ++v) {
        const Place push = (places[u] - places[v]) / (std::norm(places[u] - places[v]) + 1e-6);
        forces[u] += push;
        forces[v] -= push;
      }
    }
    for (const auto& [ends, presence] : edges) {
      const Place apart = places[ends.first] - places[ends.second];
      const Place pull = apart * std::abs(apart) * (presence == 2 ? 0.01 : 1);
      forces[ends.first] -= pull;
      forces[ends.second] += pull;
    }
    const double reach = 0.2 * std::sqrt(nodes) * std::pow(1 - 1.0 * step / kSteps, 2);
    for (int u = 0; u < nodes; ++u)
      places[u] += forces[u] * std::min(0.5, reach / (std::abs(forces[u]) + 1e-9));
  }
  return places;
}

/// Into a square of side 800, with room at its rim for names.
void fit(std::vector<Place>& places) {
  Place low = places.front();
  Place high = low;
  for (const Place place : places) {
    low = {std::min(low.real(), place.real()), std::min(low.imag(), place.imag())};
    high = {std::max(high.real(), place.real()), std::max(high.imag(), place.imag())};
  }
  const double side = std::max({(high - low).real(), (high - low).imag(), 1.0});
  for (Place& place : places) place = Place(400, 400) + (place - (low + high) / 2.0) * (700 / side);
}

}  // namespace

std::string draw(const Graph& before, const Graph& after,
                 const std::function<std::string(std::int64_t)>& name) {
  constexpr int kMostNamed = 60;
  Presence edges;
  for (std::int64_t e = 0; e < before.edges(); ++e)
    edges[{before.sources[e], before.targets[e]}] |= 1;
  for (std::int64_t e = 0; e < after.edges(); ++e) edges[{after.sources[e], after.targets[e]}] |= 2;
  const int nodes = static_cast<int>(before.nodes);
  std::vector<Place> places = lay_out(nodes, edges);
  fit(places);

  std::string svg =
      R"(<svg viewBox="0 0 800 800" role="img" aria-label="The graph" class="graph">)";
  for (const auto& [presence, kind] : {std::pair(3, "kept"), {1, "removed"}, {2, "added"}}) {
    for (const auto& [ends, own] : edges) {
      if (own != presence) continue;
      const Place a = places[ends.first];
      const Place b = places[ends.second];
      svg += fmt::format(
          R"(<path class="{0}" d="M{1:.1f} {2:.1f}L{3:.1f} {4:.1f}"><title>{0}: {5} – {6}</title></path>)",
          kind, a.real(), a.imag(), b.real(), b.imag(), escape(name(ends.first)),
          escape(name(ends.second)));
    }
  }
  for (int u = 0; u < nodes; ++u) {
    const std::string text = escape(name(u));
    svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4"><title>{}</title></circle>)",
                       places[u].real(), places[u].imag(), text);
    if (nodes > kMostNamed) continue;
    svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="middle">{}</text>)", places[u].real(),
                       places[u].imag() - 8, text);
  }
  return svg + "</svg>";
}

}  // namespace goku::page
