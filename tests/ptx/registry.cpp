#include "tests/ptx/registry.hpp"

#include <cstdlib>
#include <fstream>
#include <map>
#include <optional>

#include "tests/ptx/fatbin.hpp"
#include "tests/ptx/machine.hpp"

namespace goku::ptx {
namespace {

struct Object {
  const void* fat_binary;
  std::optional<Module> module = std::nullopt;
};

struct Registered {
  Object* object;
  std::string name;
  std::optional<Kernel> kernel = std::nullopt;
};

std::map<const void*, Registered>& registry() {
  static auto& all = *new std::map<const void*, Registered>;
  return all;
}

}  // namespace

Entry load_kernel(const void* host_function) {
  const auto found = registry().find(host_function);
  if (found == registry().end()) fault("a launch of a function that is no kernel");
  auto& [object, name, kernel] = found->second;
  if (!object->module) object->module.emplace(extract_ptx(object->fat_binary));
  if (object->module->target == 0) return {};
  if (!kernel) {
    kernel = decode(*object->module, name);
    // The name and its line end go in one write, since other processes append to the file too.
    if (const char* file = std::getenv("GOKU_PTX_COVERAGE")) {
      std::ofstream(file, std::ios::app) << name + '\n';
    }
  }
  return {&*kernel, object->module->target};
}

std::vector<std::string> registered_kernels() {
  std::vector<std::string> names;
  for (const auto& [function, registered] : registry()) names.push_back(registered.name);
  return names;
}

// The calls that nvcc's generated code makes, as crt/host_runtime.h declares them.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  return reinterpret_cast<void**>(new Object{wrapper});
}

void __cudaRegisterFatBinaryEnd(void**) {}

void __cudaUnregisterFatBinary(void**) {}

void __cudaRegisterFunction(void** object, const char* host_function, char*, const char* name, int,
                            void*, void*, void*, void*, int*) {
  registry().emplace(host_function, Registered{reinterpret_cast<Object*>(object), name});
}

// CUB and Thrust declare empty objects. A kernel that uses a variable fails to decode.
void __cudaRegisterVar(void**, char*, char*, const char*, int, std::size_t, int, int) {}
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace goku::ptx
