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

/// Subtracts from each column its mean over the first `rows` rows. With `scales`, it also divides
/// by the standard deviation over those rows, unless the column is constant there.
void centre_columns(Backend& backend, const Columns& columns, Index rows, bool scales);

}  // namespace goku::GOKU_BACKEND
