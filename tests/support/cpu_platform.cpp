#include "tests/support/cpu_platform.hpp"

#include <stdexcept>

#include "api/engine.hpp"
#include "backend/cpu/backend.hpp"
#include "tests/support/platform.hpp"

namespace goku::test {
namespace {

struct Variant {
  int threads = 1;
  cpu::Simd simd = cpu::Simd::baseline;
  bool direct = true;
} variant;

Variant named(const std::string& name) {
  if (name.empty() || name == "serial") return {1, cpu::best_simd()};
  if (name == "iterative") return {2, cpu::best_simd(), false};
  if (name == "baseline") return {2, cpu::Simd::baseline};
  if (name == "avx2") return {3, cpu::Simd::avx2};
  if (name == "avx512") return {4, cpu::Simd::avx512};
  throw std::invalid_argument("the variants are serial, iterative, baseline, avx2 and avx512");
}

}  // namespace

std::string choose_variant(const std::string& name) {
  variant = named(name);
  return variant.simd > cpu::best_simd() ? "this processor has no " + name : "";
}

ContextOptions context_options() {
  return {.device = Device::cpu, .threads = variant.threads, .direct = variant.direct};
}

Context make_context(const ContextOptions& options) {
  const auto backend = std::make_shared<cpu::Backend>(options, variant.simd);
  start_threads(*backend);
  Context context(options);
  *context.engine() = detail::Engine(detail::make_cpu_processor(backend));
  return context;
}

bool is_slow() {
#ifdef __SANITIZE_ADDRESS__
  return true;
#else
  return false;
#endif
}

cpu::Simd simd_level() { return variant.simd; }

}  // namespace goku::test
