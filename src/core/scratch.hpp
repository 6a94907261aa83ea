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

/// What a GPU keeps of launches that repeat, with the same arguments.
struct Recording {
  int runs = 0;
  std::shared_ptr<void> graph;
  /// The graph goes on using these, though the backend's may have grown.
  std::vector<Scratch> scratch;
};

}  // namespace goku::GOKU_BACKEND
