#include "linalg/eigen/rough_guide.hpp"

namespace goku::GOKU_BACKEND {

Buffer<double> rough_guide(Backend& backend, System& system, ProbePanel z, ProbePanel x) {
  if (system.factor) {
    z = normalised_columns(backend, system.components, x);
    x = solve_probes(backend, system, z, {0, 0}).x;
  }
  return combine_probes(backend, system.components, x.rows(), z, x);
}

}  // namespace goku::GOKU_BACKEND
