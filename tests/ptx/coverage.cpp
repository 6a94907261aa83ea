// ptx_coverage FILE: lists the library's kernels that FILE, from GOKU_PTX_COVERAGE, does not name.

#include <fstream>
#include <iostream>
#include <set>
#include <string>

#include "goku/context.hpp"
#include "tests/ptx/machine.hpp"
#include "tests/ptx/registry.hpp"

int main(int argc, char** argv) {
  std::ifstream lines(argc == 2 ? argv[1] : "");
  if (!lines) {
    std::cerr << "usage: ptx_coverage FILE, once tests have written FILE\n";
    return 2;
  }
  // This makes the linker take the library's kernels.
  const goku::Context context({.device = goku::Device::cuda});
  const auto registered = goku::ptx::registered_kernels();
  std::set<std::string> unrun(registered.begin(), registered.end());
  const std::size_t all = unrun.size();
  for (std::string name; std::getline(lines, name);) unrun.erase(name);
  for (const std::string& name : unrun) std::cout << goku::ptx::brief(name) << '\n';
  std::cout << "The tests ran " << all - unrun.size() << " of " << all << " kernels\n";
}
