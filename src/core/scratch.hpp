#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/types.hpp"

namespace goku::GOKU_BACKEND {

/// Working memory that one operation leaves for the next, so that iterations allocate nothing.
class Scratch {
 public:
  template <class T, class Allocator>
  T* reserve(Allocator& allocator, Index count) {
    if (count * sizeof(T) > bytes_) {
      block_ = allocator.allocate(count * sizeof(T));
      bytes_ = count * sizeof(T);
    }
    return static_cast<T*>(block_.get());
  }

 private:
  std::shared_ptr<void> block_;
  std::size_t bytes_ = 0;
};

/// A sequence of launches that repeats with the same arguments, which a GPU keeps as a CUDA graph.
struct Recording {
  int runs = 0;
  std::shared_ptr<void> graph;
  /// The CUDA graph keeps using this scratch memory, even after the backend has replaced its own
  /// with a larger block.
  std::vector<Scratch> scratch;
};

}  // namespace goku::GOKU_BACKEND
