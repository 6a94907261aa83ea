#include "backend/cpu/backend.hpp"

#include <cstring>

namespace goku::cpu {

Simd best_simd() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Simd::baseline;
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  return avx512 ? Simd::avx512 : Simd::avx2;
#else
  return Simd::baseline;
#endif
}

Backend::Backend(const ContextOptions& options, Simd simd)
    : direct(options.direct),
      memory(options.memory_limit, kInfinity),
      progress(options.progress),
      threads_(options.threads > 0 ? options.threads : default_threads()),
      throttles_(options.threads == 0),
      simd_(simd) {}

std::shared_ptr<void> Backend::allocate(std::size_t bytes) const {
  if (bytes == 0) return nullptr;
  return {arena_->allocate(bytes),
          [arena = arena_, bytes](void* block) { arena->deallocate(block, bytes); }};
}

void Backend::copy_to_host(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

void Backend::copy_from_host(void* to, const void* from, std::size_t bytes) {
  copy_to_host(to, from, bytes);
}

}  // namespace goku::cpu
