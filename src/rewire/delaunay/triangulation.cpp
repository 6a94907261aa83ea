#include "rewire/delaunay/triangulation.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>
#include <numeric>
#include <string>

#include "goku/error.hpp"

// Qhull is included last, so that its macros do not affect the other headers.
#include <libqhull_r/qhull_ra.h>

namespace goku::cpu {
namespace {

/// One run of Qhull on points in the plane.
class Hull {
 public:
  explicit Hull(std::vector<double>& coordinates)
      : log_(open_memstream(&message_, &message_size_)) {
    if (log_ == nullptr) throw std::bad_alloc();
    // Qz adds a point at infinity, which cocircular input needs. Without Qt, cocircular points stay
    // one facet. Q12 allows wide merges.
    char command[] = "qhull d Qbb Qz Q12";
    qh_zero(state(), log_);
    status_ = qh_new_qhull(state(), 2, int(coordinates.size() / 2), coordinates.data(), False,
                           command, nullptr, log_);
  }
  Hull(const Hull&) = delete;
  Hull& operator=(const Hull&) = delete;
  ~Hull() {
    int blocks = 0;
    int bytes = 0;
    qh_freeqhull(state(), False);
    qh_memfreeshort(state(), &blocks, &bytes);
    std::fclose(log_);
    std::free(message_);
  }

  [[nodiscard]] qhT* state() const { return state_.get(); }

  void check() const {
    if (status_ == qh_ERRnone) return;
    if (status_ == qh_ERRmem) throw std::bad_alloc();
    std::fflush(log_);
    const std::string all(message_, message_size_);
    const std::size_t start = smaller(all.find("QH6"), all.size());
    throw InputError("Qhull cannot triangulate these points: " +
                     all.substr(start, all.find('\n', start) - start));
  }

 private:
  std::unique_ptr<qhT> state_ = std::make_unique<qhT>();
  char* message_ = nullptr;
  std::size_t message_size_ = 0;
  std::FILE* log_;
  int status_ = qh_ERRnone;
};

/// A point that no earlier one coincides with.
struct Site {
  Point at;
  Id node;
};

std::vector<Site> distinct_sites(const std::vector<Point>& points, Triangulation& out) {
  std::vector<Id> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](Id i, Id j) { return points[i] == points[j] ? i < j : points[i] < points[j]; });
  std::vector<Site> sites;
  for (const Id node : order) {
    if (!sites.empty() && sites.back().at == points[node]) {
      out.edges.emplace_back(sites.back().node, node);
      ++out.twins;
    } else {
      sites.push_back({points[node], node});
    }
  }
  return sites;
}

/// Centres the sites and scales them by a power of 2 to about ±1, since Qhull squares them.
/// Returns whether they spread more along y than along x.
bool normalise(std::vector<Site>& sites) {
  Point low = sites[0].at;
  Point high = low;
  for (const Site& site : sites) {
    low = {smaller(low.x, site.at.x), smaller(low.y, site.at.y)};
    high = {larger(high.x, site.at.x), larger(high.y, site.at.y)};
  }
  const int exponent = -std::ilogb(larger(high.x - low.x, high.y - low.y));
  for (Site& site : sites) {
    site.at = {std::ldexp(site.at.x - std::midpoint(low.x, high.x), exponent),
               std::ldexp(site.at.y - std::midpoint(low.y, high.y), exponent)};
  }
  return high.y - low.y > high.x - low.x;
}

/// Whether the sorted sites are all closer to the line through the first and the last site than
/// Qhull can resolve.
bool is_collinear(const std::vector<Site>& sites) {
  constexpr double kThinnest = 1e-12;
  const Point from = sites.front().at;
  const Point along{sites.back().at.x - from.x, sites.back().at.y - from.y};
  return std::all_of(sites.begin(), sites.end(), [&](const Site& site) {
    return std::abs((site.at.x - from.x) * along.y - (site.at.y - from.y) * along.x) <= kThinnest;
  });
}

/// Adds the sides of a convex polygon, and the diagonals from its lowest-numbered corner.
void add_polygon(std::vector<Site>& corners, Triangulation& out) {
  const auto first = std::min_element(corners.begin(), corners.end(),
                                      [](const Site& p, const Site& q) { return p.node < q.node; });
  const Site apex = *first;
  corners.erase(first);
  if (corners.size() > 2) {
    // Sorts the other corners by their angle at the apex. The angle is measured from their mean
    // direction, from which each lies within about a right angle, so that no angle wraps around.
    Point mean{0, 0};
    for (Site& corner : corners) {
      const double length = std::hypot(corner.at.x - apex.at.x, corner.at.y - apex.at.y);
      corner.at = {(corner.at.x - apex.at.x) / length, (corner.at.y - apex.at.y) / length};
      mean = {mean.x + corner.at.x, mean.y + corner.at.y};
    }
    for (Site& corner : corners) {
      const auto [x, y] = corner.at;
      corner.at.x = std::atan2(mean.x * y - mean.y * x, mean.x * x + mean.y * y);
    }
    std::sort(corners.begin(), corners.end(),
              [](const Site& p, const Site& q) { return p.at.x < q.at.x; });
  }
  for (std::size_t i = 0; i < corners.size(); ++i) {
    out.edges.emplace_back(apex.node, corners[i].node);
    if (i > 0) out.edges.emplace_back(corners[i - 1].node, corners[i].node);
  }
}

/// Joins each site that Qhull did not make a vertex to the nearest vertex. The sites are sorted by
/// x.
void attach_unplaced(const std::vector<Site>& sites, const std::vector<bool>& placed,
                     Triangulation& out) {
  std::vector<Site> vertices;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    if (placed[i]) vertices.push_back(sites[i]);
  }
  if (vertices.empty()) throw InputError("Qhull found no triangle among these points");
  Index next = 0;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    next += Index(placed[i]);
    if (placed[i]) continue;
    const Point at = sites[i].at;
    double least = kInfinity;
    Id nearest = kNone;
    for (const Index by : {-1, 1}) {
      for (Index j = by < 0 ? next - 1 : next; j >= 0 && j < std::ssize(vertices); j += by) {
        const double across = square(vertices[j].at.x - at.x);
        if (across >= least) break;
        const double distance = across + square(vertices[j].at.y - at.y);
        if (distance < least) nearest = vertices[j].node;
        least = smaller(least, distance);
      }
    }
    out.edges.emplace_back(nearest, sites[i].node);
    ++out.unresolved;
  }
}

void add_facets(const std::vector<Site>& sites, Triangulation& out) {
  const Id count = Id(sites.size());
  std::vector<double> coordinates;
  coordinates.reserve(2 * sites.size());
  for (const Site& site : sites) coordinates.insert(coordinates.end(), {site.at.x, site.at.y});
  const Hull hull(coordinates);
  hull.check();

  qhT* qh = hull.state();
  std::vector<bool> placed(count);
  std::vector<Site> corners;
  for (facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next) {
    if (facet->upperdelaunay) continue;
    corners.clear();
    for (int i = 0, size = qh_setsize(qh, facet->vertices); i < size; ++i) {
      const int site = qh_pointid(qh, static_cast<vertexT*>(facet->vertices->e[i].p)->point);
      if (site < 0 || site >= count) continue;
      placed[site] = true;
      corners.push_back(sites[site]);
    }
    add_polygon(corners, out);
  }
  attach_unplaced(sites, placed, out);
}

}  // namespace

Triangulation triangulate(const std::vector<Point>& points) {
  Triangulation out;
  std::vector<Site> sites = distinct_sites(points, out);
  if (sites.size() < 2) return out;
  if (normalise(sites)) {
    // Swapping x and y is a reflection, which does not change the triangulation.
    for (Site& site : sites) std::swap(site.at.x, site.at.y);
    std::stable_sort(sites.begin(), sites.end(),
                     [](const Site& p, const Site& q) { return p.at < q.at; });
  }
  if (is_collinear(sites)) {
    out.collinear = sites.size() > 2;
    for (std::size_t i = 1; i < sites.size(); ++i) {
      out.edges.emplace_back(sites[i - 1].node, sites[i].node);
    }
  } else {
    add_facets(sites, out);
  }
  return out;
}

}  // namespace goku::cpu
