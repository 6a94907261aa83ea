#include "goku/context.hpp"

#include "api/engine.hpp"

namespace goku {

std::string_view name(Device device) {
  switch (device) {
    case Device::cpu:
      return "cpu";
    case Device::cuda:
      return "cuda";
    case Device::reference:
      return "reference";
    default:
      return "auto";
  }
}

Context::Context(const ContextOptions& options)
    : engine_(std::make_shared<detail::Engine>(options)) {}

Device Context::device() const { return engine_->device(); }

Device Context::last_device() const { return engine_->last_device(); }

void Context::release_memory() const { engine_->release_memory(true); }

}  // namespace goku
