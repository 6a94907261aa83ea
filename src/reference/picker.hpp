#pragma once

#include <map>
#include <vector>

#include "core/random.hpp"

namespace goku::reference {

/// Picks from `nodes` in proportion to `propensity`.
class Picker {
 public:
  Picker(const std::vector<Id>& nodes, const std::vector<double>& propensity) {
    for (const Id u : nodes) {
      if (propensity[u] > 0) by_sum_.emplace(total_ += propensity[u], u);
    }
  }
  [[nodiscard]] bool empty() const { return by_sum_.empty(); }
  Id operator()(Key bits) const {
    return by_sum_.lower_bound(unit_interval(bits) * total_)->second;
  }

 private:
  double total_ = 0;
  std::map<double, Id> by_sum_;
};

}  // namespace goku::reference
