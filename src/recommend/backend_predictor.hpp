#pragma once

#include <memory>

#include "graph/input.hpp"
#include "recommend/predictor.hpp"

namespace goku::GOKU_BACKEND {

/// Makes a Predictor for the input on this backend, and copies `data` to the backend's memory.
std::unique_ptr<Predictor> make_predictor(std::shared_ptr<Backend> backend, const InputGraph& input,
                                          const TrialData& data);

}  // namespace goku::GOKU_BACKEND
