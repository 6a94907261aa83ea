#include "analysis/curvature/forman_counter.hpp"

#include <cmath>

namespace goku::cpu {

std::strong_ordering compare_curvatures(const FormanCounts& x, const FormanCounts& y) {
  const double gap = x.curvature() - y.curvature();
  if (std::abs(gap) > 1e-12) {
    return gap < 0 ? std::strong_ordering::less : std::strong_ordering::greater;
  }
  // The products may overflow and wrap around, but their difference is small and so stays exact.
  using Wide = __uint128_t;
  const auto cross = [](const FormanCounts& top, const FormanCounts& bottom) {
    return top.a == 1 ? 0 : top.numerator<Wide>() * bottom.denominator<Wide>();
  };
  return __int128_t(cross(x, y) - cross(y, x)) <=> 0;
}

FormanCounter::FormanCounter(const EditableGraph& graph)
    : graph_(graph), side_(graph.nodes(), Side::none), tally_(graph.nodes()) {}

void FormanCounter::clear() {
  if (v_ == kNone) return;
  forget_u();
  for (const Id l : graph_.neighbours(v_)) side_[l] = Side::none;
  u_ = v_ = kNone;
}

void FormanCounter::forget_u() {
  for (const Id k : graph_.neighbours(u_)) side_[k] = is_common(k) ? Side::q : Side::none;
  side_[u_] = Side::q;
  for (const Id node : tallied_) tally_[node] = 0;
  tallied_.clear();
}

FormanCounts FormanCounter::count(Id u, Id v) {
  if (v == v_) {
    forget_u();
  } else {
    clear();
    for (const Id l : graph_.neighbours(v)) side_[l] = Side::q;
  }
  u_ = u;
  v_ = v;
  Id triangles = 0;
  for (const Id k : graph_.neighbours(u)) {
    triangles += Id(in_q(k));
    side_[k] = in_q(k) ? Side::both : Side::p;
  }
  side_[u] = side_[v] = Side::end;
  for (const Id k : graph_.neighbours(u)) {
    if (!in_p(k)) continue;
    for (const Id l : graph_.neighbours(k)) {
      if (!in_q(l)) continue;
      if (tally_[k]++ == 0) tallied_.push_back(k);
      if (tally_[l]++ == 0) tallied_.push_back(l);
    }
  }
  Id most = 0;
  for (const Id node : tallied_) most = larger(most, tally_[node]);
  return {smaller(graph_.degree(u), graph_.degree(v)), larger(graph_.degree(u), graph_.degree(v)),
          triangles, Id(tallied_.size()), most};
}

}  // namespace goku::cpu
