// Reads the graph in the file that is named, or else a ring that it writes, and diagnoses it.

#include <cstdio>
#include <exception>
#include <goku/goku.hpp>
#include <goku/io.hpp>
#include <iostream>
#include <numeric>
#include <vector>

namespace {

void write_ring(const char* path) {
  std::vector<int> offsets(101);
  std::iota(offsets.begin(), offsets.end(), 0);
  std::vector<int> columns(offsets.begin() + 1, offsets.end());
  columns.back() = 0;
  for (const auto& warning : goku::io::write_graph(path, goku::compressed_view(offsets, columns))) {
    std::cerr << warning << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const char* path = argc > 1 ? argv[1] : "goku-example-ring.mtx";
  if (argc == 1) write_ring(path);
  const goku::io::GraphFile file = goku::io::read_graph(path);
  if (argc == 1) std::remove(path);

  const goku::Diagnosis found = goku::diagnose(goku::Context(), file.view());
  std::cout << "goku " GOKU_VERSION ": a diameter of " << found.diameter << ". " << found.advice
            << '\n';
  return argc == 1 && found.diameter != 50 ? 1 : 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
