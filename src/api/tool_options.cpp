#include "goku/curvature.hpp"

namespace goku {

std::string_view name(CurvatureKind kind) {
  if (kind == CurvatureKind::forman) return "forman";
  return kind == CurvatureKind::ollivier ? "ollivier" : "forman-code";
}

bool runs_on(CurvatureKind kind, Device device) {
  return device != Device::reference && (device != Device::cuda || kind != CurvatureKind::ollivier);
}

}  // namespace goku
