// Rewires a ring of cliques, and measures what changed.

#include <goku/goku.hpp>
#include <iostream>
#include <vector>

int main() try {
  constexpr int kSize = 8;
  constexpr int kNodes = 12 * kSize;
  std::vector<int> sources;
  std::vector<int> targets;
  for (int u = 0; u < kNodes; ++u) {
    // A clique's last node has only the edge to the next clique left to list.
    const int last = u % kSize == kSize - 1 ? u + 1 : u / kSize * kSize + kSize - 1;
    for (int v = u + 1; v <= last; ++v) {
      sources.push_back(u);
      targets.push_back(v % kNodes);
    }
  }

  const goku::Context context;
  const goku::GraphView graph{kNodes, std::ssize(sources), sources.data(), targets.data()};
  const goku::Rewired result = goku::rewire(context, graph, {.seed = 1});
  const goku::Comparison change = goku::compare(context, graph, result.graph.view());

  const double before = change.before.total_resistance.value;
  const double after = change.after.total_resistance.value;
  std::cout << "on " << goku::name(context.last_device()) << ", " << change.added << " of "
            << change.after.edges << " edges are new\n"
            << "total resistance " << before << " -> " << after << '\n'
            << "Fiedler value " << change.before.eigenvalue << " -> " << change.after.eigenvalue
            << '\n'
            << "spectral error " << change.spectral_error << '\n';
  return after < before ? 0 : 1;
} catch (const goku::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
