#include <cstring>
#include <stdexcept>

#include "tests/simt/memory.hpp"
#include "tests/simt/runner.hpp"
#include "tests/support/device.hpp"
#include "tests/support/platform.hpp"

namespace goku::test {

std::string choose_variant(const std::string& name) {
  if (name.empty() || name == "forward") {
    simt::set_order(simt::Order::forward);
  } else if (name == "backward") {
    simt::set_order(simt::Order::backward);
  } else if (name == "strided") {
    simt::set_order(simt::Order::strided);
  } else {
    throw std::invalid_argument("the variants are forward, backward and strided");
  }
  return "";
}

ContextOptions context_options() { return {.device = Device::cuda}; }

Context make_context(const ContextOptions& options) { return Context(options); }

bool is_emulated() { return true; }

void* device_allocate(std::size_t bytes, Stream) { return simt::allocate(bytes); }

void device_free(void* memory, Stream) { simt::deallocate(memory); }

void device_copy(void* to, const void* from, std::size_t bytes) {
  const simt::DeviceAccess access;
  std::memcpy(to, from, bytes);
}

std::shared_ptr<CUstream_st> make_stream() {
  const auto token = std::make_shared<char>();
  return {token, reinterpret_cast<Stream>(token.get())};
}

}  // namespace goku::test
