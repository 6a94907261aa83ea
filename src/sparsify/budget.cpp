#include "sparsify/budget.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace goku {

Index edges_to_keep(Index asked, Index edges, Index forest, std::vector<std::string>& warnings) {
  if (asked < forest) {
    warnings.push_back(text("the edge count asked for is ", asked,
                            ", but keeping the components connected takes ", forest));
  } else if (asked > edges) {
    warnings.push_back(text("the edge count asked for is ", asked, ", but the graph has ", edges));
  }
  return std::clamp(asked, forest, edges);
}

double first_oversampling(Index nodes, double epsilon) {
  return std::clamp(std::log(double(nodes + 1)) / (2 * square(epsilon)), 1.0, 1e300);
}

// The deviation is inversely proportional to the square root of the number of samples.
double next_oversampling(double oversampling, double epsilon, double found) {
  return oversampling * std::clamp(1.1 * square(found / epsilon), 1.2, 3.0);
}

std::string kept_all_warning(double epsilon) {
  return text("the graph is unchanged: no sample of fewer edges was found within epsilon ",
              epsilon);
}

}  // namespace goku
