#pragma once

// Dense products of tall panels. backend/backend.hpp says what the two functions compute.

#include "backend/cpu/backend.hpp"

namespace goku::cpu {

template <class T, int W>
void multiply_panels(Backend& backend, const PanelList<T, W>& left, const PanelList<T, W>& right,
                     double* out, const RowScale<T>& scale = {});

template <class T, int W, int V>
void combine_panels(Backend& backend, const PanelList<T, W>& inputs, const T* factors,
                    const PanelList<T, V>& outputs, bool adds = false);

}  // namespace goku::cpu
