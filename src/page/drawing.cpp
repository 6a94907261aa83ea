#include "page/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "goku/methods.hpp"
#include "page/document.hpp"
#include "page/escape.hpp"
#include "page/layout.hpp"

namespace goku::page {
namespace {

/// With more dots or lines than these, a drawing would be a blot.
constexpr std::int64_t kMostDots = 500;
constexpr std::size_t kMostLines = 3000;
constexpr std::size_t kMostChanges = 250;
constexpr std::array kStrokes = {"kept", "removed", "added", "cut"};

/// A node, or a cluster.
struct Dot {
  std::int32_t first;
  std::int64_t nodes = 0;
};

bool crosses(const Picture& picture, const Line& line) {
  return !picture.regions.empty() && picture.regions[line.u] != picture.regions[line.v];
}

std::vector<bool> largest_component(const Picture& picture) {
  std::vector<std::int32_t> parent(picture.nodes);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](std::int32_t u) {
    while (parent[u] != u) u = parent[u] = parent[parent[u]];
    return u;
  };
  for (const Line& line : picture.lines) {
    if (picture.is_shaped_by(line.stroke)) parent[root(line.u)] = root(line.v);
  }
  std::vector<std::int32_t> sizes(picture.nodes);
  for (std::int32_t u = 0; u < picture.nodes; ++u) ++sizes[root(u)];
  // If a cut is marked, take the component that the diagnosis chose, which is the one with the cut.
  const auto marked = std::ranges::find(picture.regions, Region::larger_side);
  const auto chosen = marked != picture.regions.end()
                          ? root(std::int32_t(marked - picture.regions.begin()))
                          : std::ranges::max_element(sizes) - sizes.begin();
  std::vector<bool> inside(picture.nodes);
  for (std::int32_t u = 0; u < picture.nodes; ++u) inside[u] = root(u) == chosen;
  return inside;
}

/// A number for each node's cluster, or −1 for a node that is not drawn. No cluster lies across the
/// cut.
std::vector<std::int32_t> clusters_of(const Picture& picture) {
  const std::vector<bool> inside = largest_component(picture);
  std::vector<std::int32_t> sources;
  std::vector<std::int32_t> targets;
  for (const Line& line : picture.lines) {
    if (!picture.is_shaped_by(line.stroke) || !inside[line.u] || crosses(picture, line)) continue;
    sources.push_back(line.u), targets.push_back(line.v);
  }
  const double ratio = std::max(2.0, double(std::count(inside.begin(), inside.end(), true)) / 300);
  std::vector<std::int32_t> cluster =
      rewire(Context({.device = Device::cpu}),
             GraphView{picture.nodes, std::ssize(sources), sources.data(), targets.data()},
             HierarchyOptions{.ratio = ratio, .levels = 1})
          .parents;
  for (std::int32_t u = 0; u < picture.nodes; ++u) {
    if (inside[u] && cluster[u] < 0) cluster[u] = u;
  }
  return cluster;
}

/// How many edges each line between two dots stands for.
using Bundles = std::map<std::tuple<Stroke, int, int>, std::int64_t>;

/// Among the lines with this stroke, keeps the `most` that stand for the most edges. Returns
/// whether any line was dropped.
bool thin_out(Bundles& bundles, Stroke stroke, std::size_t most) {
  std::vector<Bundles::iterator> own;
  for (auto at = bundles.begin(); at != bundles.end(); ++at) {
    if (std::get<0>(at->first) == stroke) own.push_back(at);
  }
  std::ranges::stable_sort(own, {}, [](auto at) { return -at->second; });
  for (std::size_t i = most; i < own.size(); ++i) bundles.erase(own[i]);
  return own.size() > most;
}

std::string as_svg(const Picture& picture, const std::vector<Dot>& dots, std::vector<Place> places,
                   const Bundles& bundles) {
  constexpr std::size_t kMostNamed = 60;
  Place size(1, 0);
  for (const Place place : places)
    size = {std::max(size.real(), place.real()), std::max(size.imag(), place.imag())};
  const double scale = 720 / std::max(size.real(), size.imag());
  for (Place& place : places) place = Place(40, 30) + place * scale;
  const auto label = [&](int k) {
    const std::string first = escape(picture.name(dots[k].first));
    return dots[k].nodes == 1 ? first : fmt::format("{} and {} more", first, dots[k].nodes - 1);
  };
  std::string svg = fmt::format(
      R"(<svg viewBox="0 0 800 {:.0f}" role="img" aria-label="The graph" class="graph">)",
      60 + size.imag() * scale);
  for (const auto& [line, count] : bundles) {
    const auto [stroke, u, v] = line;
    svg += fmt::format(
        R"(<path class="{0}" d="M{1:.1f} {2:.1f}L{3:.1f} {4:.1f}"><title>{0}: {5} – {6}{7}</title></path>)",
        kStrokes.at(std::size_t(stroke)), places[u].real(), places[u].imag(), places[v].real(),
        places[v].imag(), label(u), label(v), count > 1 ? fmt::format(", {} edges", count) : "");
  }
  double mean = 0;
  for (const Dot& dot : dots) mean += double(dot.nodes) / double(dots.size());
  for (int k = 0; k < std::ssize(dots); ++k) {
    const bool is_cut_off =
        !picture.regions.empty() && picture.regions[dots[k].first] == Region::smaller_side;
    svg += fmt::format(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}"{}><title>{}</title></circle>)",
        places[k].real(), places[k].imag(),
        std::clamp(std::min(3.5, 0.3 * scale) * std::sqrt(double(dots[k].nodes) / mean), 1.3, 14.0),
        is_cut_off ? R"( class="side")" : "", label(k));
    if (dots.size() > kMostNamed || mean > 1.001) continue;
    svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="middle">{}</text>)", places[k].real(),
                       places[k].imag() - 8, label(k));
  }
  return svg + "</svg>";
}

}  // namespace

std::string draw(const Picture& picture) {
  if (picture.nodes == 0) return "<p>There are no nodes to draw.</p>";
  const bool is_large = picture.nodes > kMostDots;
  const std::vector<std::int32_t> cluster =
      is_large ? clusters_of(picture) : std::vector<std::int32_t>();
  std::vector<Dot> dots;
  std::vector<int> dot_of(picture.nodes, -1);
  std::map<std::int32_t, int> numbers;
  std::int64_t shown = 0;
  for (std::int32_t u = 0; u < picture.nodes; ++u) {
    if (is_large && cluster[u] < 0) continue;
    // A cut can leave thousands of nodes in clusters of their own. Once there are too many dots,
    // all further clusters on one side of the cut share a dot.
    const bool is_crowded = std::ssize(dots) >= 2 * kMostDots;
    const std::int32_t own = is_large ? cluster[u] : u;
    const auto side = picture.regions.empty() ? 0 : int(picture.regions[u]);
    const auto [at, is_new] =
        numbers.try_emplace(is_crowded && !numbers.contains(own) ? -1 - side : own, dots.size());
    if (is_new) dots.push_back({u});
    ++dots[dot_of[u] = at->second].nodes, ++shown;
  }
  Bundles bundles;
  for (const Line& line : picture.lines) {
    const auto [u, v] = std::minmax(dot_of[line.u], dot_of[line.v]);
    if (u < 0 || u == v) continue;
    ++bundles[{line.stroke, u, v}];
    if (line.stroke != Stroke::added && crosses(picture, line)) ++bundles[{Stroke::cut, u, v}];
  }
  std::vector<std::pair<int, int>> shape;
  for (const auto& [line, count] : bundles) {
    if (const auto [stroke, u, v] = line; picture.is_shaped_by(stroke)) shape.emplace_back(u, v);
  }
  bool is_thinned = false;
  std::string keys;
  for (const Stroke stroke : {Stroke::kept, Stroke::removed, Stroke::added, Stroke::cut}) {
    is_thinned |=
        thin_out(bundles, stroke, stroke == Stroke::kept || !is_large ? kMostLines : kMostChanges);
    const auto first = bundles.lower_bound({stroke, 0, 0});
    if (stroke != Stroke::kept && first != bundles.end() && std::get<0>(first->first) == stroke) {
      keys += key(kStrokes.at(std::size_t(stroke)));
    }
  }
  return fmt::format("<p>{}{}Point at a dot or a line for its name.{}</p>{}",
                     is_large
                         ? fmt::format("The {} nodes of the largest component, in {} clusters. ",
                                       shown, dots.size())
                         : "",
                     is_thinned ? "Only the lines of the most edges are drawn. " : "", keys,
                     as_svg(picture, dots, lay_out(int(dots.size()), shape), bundles));
}

}  // namespace goku::page
