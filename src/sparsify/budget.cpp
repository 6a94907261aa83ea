#include "sparsify/budget.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "goku/error.hpp"

namespace goku {

std::string_view name(Sampling sampling) { return sampling == Sampling::uss ? "uss" : "iss"; }

void check_options(const SparsifyOptions& options, bool has_features) {
  if (options.epsilon.has_value() == options.edges.has_value()) {
    throw InputError("sparsify needs exactly one of epsilon and edges");
  }
  if (options.epsilon && !(*options.epsilon > 0 && *options.epsilon < 1)) {
    throw InputError(text("epsilon must be between 0 and 1, not ", *options.epsilon));
  }
  if (options.edges && *options.edges < 0) {
    throw InputError(text("edges must not be negative, and is ", *options.edges));
  }
  if (options.sampling == Sampling::uss && has_features) {
    throw InputError("USS sampling takes no features; ISS does");
  }
}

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

// The deviation falls as the square root of the samples.
double next_oversampling(double oversampling, double epsilon, double found) {
  return oversampling * std::clamp(1.1 * square(found / epsilon), 1.2, 3.0);
}

std::string kept_all_warning(double epsilon) {
  return text("the graph is unchanged: no sample of fewer edges was found within epsilon ",
              epsilon);
}

}  // namespace goku
