// Finds the resistances of a torus on several ranks: mpirun -n 2 mpi_example

#include <cmath>
#include <goku/mpi.hpp>
#include <iostream>
#include <numeric>
#include <vector>

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  constexpr int kSide = 100;
  constexpr int kNodes = kSide * kSide;
  std::vector<int> sources;
  std::vector<int> targets;
  for (int u = 0; u < kNodes; ++u) {
    sources.insert(sources.end(), {u, u});
    targets.insert(targets.end(), {u / kSide * kSide + (u + 1) % kSide, (u + kSide) % kNodes});
  }
  const goku::GraphView graph{kNodes, std::ssize(sources), sources.data(), targets.data()};

  const goku::mpi::Group group(MPI_COMM_WORLD);
  double mean = 0;
  try {
    const goku::Context context = group.context();
    const auto found = group.run([&] { return goku::effective_resistance(context, graph); });
    mean = std::accumulate(found.values.begin(), found.values.end(), 0.0) / (2 * kNodes);
    if (group.rank() == 0) std::cout << "the mean resistance is " << mean << '\n';
  } catch (const goku::Error& error) {
    if (group.rank() == 0) std::cerr << error.what() << '\n';
  }
  MPI_Finalize();
  return std::abs(mean - 0.5) < 0.01 ? 0 : 1;
}
