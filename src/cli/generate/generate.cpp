#include "cli/generate/generate.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <string>
#include <utility>

#include "core/mix_bits.hpp"
#include "goku/error.hpp"

namespace goku::generate {
namespace {

using NodePair = std::pair<std::int64_t, std::int64_t>;

void require(bool condition, const char* message) {
  if (!condition) throw InputError(message);
}

// A random generator of goku's own, since the standard library's distributions differ between
// platforms.
class SplitMix {
 public:
  explicit SplitMix(std::uint64_t seed) : state_(mix_bits(seed)) {}

  std::int64_t below(std::int64_t bound) {
    state_ += 0x9e3779b97f4a7c15U;
    return static_cast<std::int64_t>(mix_bits(state_) % static_cast<std::uint64_t>(bound));
  }

  // Mean 0 and variance 1, from three uniforms. Every step is exact, so no platform rounds it.
  float noise() {
    constexpr std::int64_t kHalfRange = 1 << 16;
    std::int64_t sum = 0;
    for (int term = 0; term < 3; ++term) sum += below((2 * kHalfRange) + 1) - kHalfRange;
    return static_cast<float>(sum) / kHalfRange;
  }

 private:
  std::uint64_t state_;
};

void add_edge(GeneratedGraph& graph, std::int64_t source, std::int64_t target) {
  graph.sources.push_back(static_cast<std::int32_t>(source));
  graph.targets.push_back(static_cast<std::int32_t>(target));
}

// Adds `count` distinct edges from `draw`, drawing again after a loop or a repeat.
template <class Draw>
void add_distinct_edges(GeneratedGraph& graph, std::int64_t count, Draw draw) {
  // A hash set with open addressing. Only a self-loop could have the key 0, so 0 marks a free slot.
  std::vector<std::uint64_t> seen(std::bit_ceil(2 * static_cast<std::size_t>(count)));
  const std::size_t mask = seen.size() - 1;
  const std::int64_t wanted = graph.edges() + count;
  std::int64_t draws_left = (64 * count) + 4096;
  while (graph.edges() < wanted) {
    require(draws_left-- > 0, "the model is too dense: ask for fewer edges or more nodes");
    const auto [u, v] = draw();
    if (u == v) continue;
    const auto key = static_cast<std::uint64_t>((std::min(u, v) * graph.nodes) + std::max(u, v));
    std::size_t slot = mix_bits(key) & mask;
    while (seen[slot] != 0 && seen[slot] != key) slot = (slot + 1) & mask;
    if (seen[slot] == key) continue;
    seen[slot] = key;
    add_edge(graph, std::min(u, v), std::max(u, v));
  }
}

void require_node_count(std::int64_t nodes) {
  require(nodes >= 1 && nodes <= kMaxCount, "the number of nodes must be from 1 to 2147483646");
}

void require_edge_count(std::int64_t nodes, std::int64_t edges) {
  const std::int64_t most = std::min(kMaxCount, nodes * (nodes - 1) / 2);
  if (edges < 0 || edges > most) {
    throw InputError("a graph of " + std::to_string(nodes) + " nodes takes from 0 to " +
                     std::to_string(most) + " edges");
  }
}

void add_features(GeneratedGraph& graph, std::int64_t blocks, SplitMix& random) {
  const std::int64_t columns = graph.feature_columns;
  std::vector<float> patterns(blocks * columns);
  for (float& value : patterns) value = random.below(2) == 0 ? -1.0F : 1.0F;
  graph.features.reserve(graph.nodes * columns);
  for (const std::int32_t block : graph.labels) {
    for (std::int64_t column = 0; column < columns; ++column) {
      graph.features.push_back(patterns[(block * columns) + column] + random.noise());
    }
  }
}

std::int64_t root_above(std::int64_t square) {
  return static_cast<std::int64_t>(std::sqrt(static_cast<double>(square))) + 1;
}

// Sorts points into square cells that are at least `reach` wide.
class Cells {
 public:
  Cells(const std::vector<Point>& points, std::int64_t reach)
      // More cells than points would cost more than linear time.
      : side_(std::clamp<std::int64_t>(Point::kUnit / reach, 1, root_above(std::ssize(points)))),
        starts_((side_ * side_) + 1),
        nodes_(points.size()) {
    for (const Point& point : points) ++starts_[cell_of(point)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (auto node = static_cast<std::int32_t>(points.size()); node-- > 0;) {
      nodes_[--starts_[cell_of(points[node])]] = node;
    }
  }

  // Visits every node in the point's cell and the eight around it.
  template <class Visit>
  void visit_near(const Point& point, Visit visit) const {
    const std::int64_t left = std::max<std::int64_t>(band_of(point.x) - 1, 0);
    const std::int64_t right = std::min(band_of(point.x) + 2, side_);
    const std::int64_t top = std::min(band_of(point.y) + 2, side_);
    for (std::int64_t row = std::max<std::int64_t>(band_of(point.y) - 1, 0); row < top; ++row) {
      for (auto i = starts_[(row * side_) + left]; i < starts_[(row * side_) + right]; ++i) {
        visit(nodes_[i]);
      }
    }
  }

 private:
  [[nodiscard]] std::int64_t band_of(std::int64_t coordinate) const {
    return coordinate * side_ / Point::kUnit;
  }
  [[nodiscard]] std::int64_t cell_of(const Point& point) const {
    return (band_of(point.y) * side_) + band_of(point.x);
  }

  std::int64_t side_;
  std::vector<std::int32_t> starts_;
  std::vector<std::int32_t> nodes_;
};

}  // namespace

GraphView GeneratedGraph::view() const {
  return {.nodes = nodes,
          .edges = edges(),
          .sources = sources.data(),
          .targets = targets.data(),
          .features = {.columns = feature_columns, .values = features.data()}};
}

GeneratedGraph grid(std::int64_t rows, std::int64_t columns) {
  require(rows >= 1 && columns >= 1, "a grid needs at least 1 row and 1 column");
  require(rows <= kMaxCount / 2 / columns, "a grid must have under 2^30 nodes");
  GeneratedGraph graph;
  graph.nodes = rows * columns;
  for (std::int64_t node = 0; node < graph.nodes; ++node) {
    if ((node + 1) % columns != 0) add_edge(graph, node, node + 1);
    if (node + columns < graph.nodes) add_edge(graph, node, node + columns);
  }
  return graph;
}

GeneratedGraph rmat(int scale, std::int64_t edges, std::uint64_t seed) {
  require(scale >= 1 && scale <= 30, "the scale must be from 1 to 30");
  GeneratedGraph graph;
  graph.nodes = std::int64_t{1} << scale;
  require_edge_count(graph.nodes, edges);
  SplitMix random(seed);
  add_distinct_edges(graph, edges, [&] {
    NodePair pair;
    for (int level = 0; level < scale; ++level) {
      const std::int64_t percent = random.below(100);
      const bool lower = percent >= 57 + 19;
      const bool right = percent >= (lower ? 57 + 19 + 19 : 57);
      pair = {(2 * pair.first) + (lower ? 1 : 0), (2 * pair.second) + (right ? 1 : 0)};
    }
    return pair;
  });
  return graph;
}

GeneratedGraph block_model(std::int64_t nodes, std::int64_t blocks, std::int64_t edges,
                           double mixing, std::int64_t feature_columns, std::uint64_t seed) {
  require_node_count(nodes);
  require(blocks >= 1 && blocks <= nodes, "there must be from 1 block to as many as nodes");
  require(mixing >= 0 && mixing <= 1, "the mixing must be from 0 to 1");
  require(blocks > 1 || mixing == 0, "with a single block the mixing must be 0");
  require(feature_columns >= 0 && feature_columns <= 65536,
          "the number of feature columns must be from 0 to 65536");
  require_edge_count(nodes, edges);

  GeneratedGraph graph;
  graph.nodes = nodes;
  graph.feature_columns = feature_columns;
  const auto first_node = [&](std::int64_t block) { return block * nodes / blocks; };
  for (std::int32_t block = 0; block < blocks; ++block) {
    graph.labels.resize(first_node(block + 1), block);
  }

  SplitMix random(seed);
  const auto draw = [&](bool across) {
    const std::int64_t u = random.below(nodes);
    const std::int64_t first = first_node(graph.labels[u]);
    const std::int64_t size = first_node(graph.labels[u] + 1) - first;
    return across ? NodePair{u, (first + size + random.below(nodes - size)) % nodes}
                  : NodePair{u, first + random.below(size)};
  };
  const std::int64_t crossing = std::llround(mixing * static_cast<double>(edges));
  add_distinct_edges(graph, edges - crossing, [&] { return draw(false); });
  add_distinct_edges(graph, crossing, [&] { return draw(true); });
  add_features(graph, blocks, random);
  return graph;
}

std::vector<Point> random_points(std::int64_t nodes, std::uint64_t seed) {
  require_node_count(nodes);
  SplitMix random(seed);
  std::vector<Point> points(nodes);
  for (Point& point : points) {
    point.x = static_cast<std::int32_t>(random.below(Point::kUnit));
    point.y = static_cast<std::int32_t>(random.below(Point::kUnit));
  }
  return points;
}

GeneratedGraph geometric(std::int64_t nodes, double degree, std::uint64_t seed) {
  require_node_count(nodes);
  const auto others = static_cast<double>(nodes - 1);
  require(degree >= 0 && degree <= others, "the degree must be from 0 to the nodes less one");
  // degree·others is about twice the expected number of edges. The limit leaves a margin below 2^31
  // edges, in case the draw comes out above the mean.
  require(degree * others <= 4e9, "a geometric graph must have under 2 billion edges");
  const std::vector<Point> points = random_points(nodes, seed);

  // This expression has no sum that a compiler could fuse with a product, so every platform rounds
  // it alike.
  const double area = degree / (std::numbers::pi * std::max(others, 1.0));
  const auto radius_squared = static_cast<std::int64_t>(area * (Point::kUnit * Point::kUnit));
  const Cells cells(points, root_above(radius_squared));
  GeneratedGraph graph;
  graph.nodes = nodes;
  for (std::int64_t u = 0; u < nodes; ++u) {
    cells.visit_near(points[u], [&](std::int64_t v) {
      if (v <= u) return;
      const std::int64_t dx = points[u].x - points[v].x;
      const std::int64_t dy = points[u].y - points[v].y;
      if ((dx * dx) + (dy * dy) < radius_squared) add_edge(graph, u, v);
    });
  }
  return graph;
}

}  // namespace goku::generate
