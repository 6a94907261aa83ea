#pragma once

#include <vector>

#include "backend/backend.hpp"
#include "recommend/predictor.hpp"

namespace goku::GOKU_BACKEND {

using TrialPanel = Panel<double, kTrialPanelWidth>;
/// A tall matrix, as panels side by side.
using Columns = std::vector<TrialPanel>;

inline PanelList<double, kTrialPanelWidth> list_of(const Columns& columns) {
  return PanelList<double, kTrialPanelWidth>::from(columns, 0);
}

/// The memory is not initialised.
inline Columns allocate_columns(Backend& backend, Index rows, Index panels) {
  Columns out(panels);
  for (TrialPanel& panel : out) panel = allocate_panel<double, kTrialPanelWidth>(backend, rows);
  return out;
}

/// Subtracts from each column its mean over the first `rows` rows. If `variance` is above 0, it
/// also scales each column that is not constant over those rows to that variance.
void centre_columns(Backend& backend, const Columns& columns, Index rows, double variance = 0);

}  // namespace goku::GOKU_BACKEND
