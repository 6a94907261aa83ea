// Stress minimisation by stochastic gradient descent (Zheng, Pawar and Goodman, 2018).

#include "page/layout.hpp"

#include <algorithm>
#include <cmath>

#include "core/mix_bits.hpp"

namespace goku::page {
namespace {

struct Spring {
  int u;
  int v;
  double length;
};

/// A spring for each pair of nodes, as long as their distance in hops, in a scrambled order. Pairs
/// in different components get one common length, which depends on the longest path and keeps the
/// components apart.
std::vector<Spring> springs_of(int nodes, const std::vector<std::pair<int, int>>& edges) {
  std::vector<std::vector<int>> neighbours(nodes);
  for (const auto& [u, v] : edges) neighbours[u].push_back(v), neighbours[v].push_back(u);
  std::vector<Spring> springs;
  double longest = 1;
  for (int source = 0; source < nodes; ++source) {
    std::vector<double> hops(nodes, -1);
    std::vector<int> queue = {source};
    hops[source] = 0;
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const int v : neighbours[queue[next]]) {
        if (hops[v] < 0) hops[v] = hops[queue[next]] + 1, queue.push_back(v);
      }
    }
    longest = std::max(longest, hops[queue.back()]);
    for (int v = 0; v < source; ++v) springs.push_back({source, v, hops[v]});
  }
  for (std::size_t i = 0; i < springs.size(); ++i) {
    if (springs[i].length < 0) springs[i].length = 0.7 * longest + 2;
    std::swap(springs[i], springs[mix_bits(i + 1) % (i + 1)]);
  }
  return springs;
}

}  // namespace

std::vector<Place> lay_out(int nodes, const std::vector<std::pair<int, int>>& edges) {
  constexpr int kPasses = 24;
  std::vector<Place> places(nodes);
  for (int u = 0; u < nodes; ++u) places[u] = std::polar(std::sqrt(u + 0.5), 2.39996 * u);
  if (nodes == 0) return places;
  const std::vector<Spring> springs = springs_of(nodes, edges);
  double first_rate = 1;
  for (const Spring& spring : springs)
    first_rate = std::max(first_rate, spring.length * spring.length);
  for (int pass = 0; pass < kPasses; ++pass) {
    const double rate = first_rate * std::pow(0.05 / first_rate, pass / (kPasses - 1.0));
    for (const auto& [u, v, length] : springs) {
      const Place apart = places[u] - places[v];
      const double now = std::sqrt(std::norm(apart)) + 1e-9;
      const Place move =
          apart * (std::min(1.0, rate / (length * length)) * (now - length) / (2 * now));
      places[u] -= move, places[v] += move;
    }
  }
  // Turns the longest axis to the horizontal. As complex numbers, the squares of the places about
  // their centre add up to a number whose argument is twice the angle of that axis.
  Place centre;
  Place squares;
  for (const Place place : places) centre += place / double(nodes);
  for (const Place place : places) squares += (place - centre) * (place - centre);
  for (Place& place : places) place *= std::polar(1.0, -std::arg(squares) / 2);
  Place low = places.front();
  for (const Place place : places)
    low = {std::min(low.real(), place.real()), std::min(low.imag(), place.imag())};
  for (Place& place : places) place -= low;
  return places;
}

}  // namespace goku::page
