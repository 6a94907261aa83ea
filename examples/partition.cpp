// Rewires a torus of which no rank holds more than its own share: mpirun -n 2 partition_example

#include <goku/partition.hpp>
#include <iostream>
#include <vector>

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const goku::mpi::Group group(MPI_COMM_WORLD);
  constexpr int kSide = 60;
  constexpr int kNodes = kSide * kSide;
  std::vector<int> sources;
  std::vector<int> targets;
  for (int u = group.rank(); u < kNodes; u += group.size()) {
    sources.insert(sources.end(), {u, u});
    targets.insert(targets.end(), {u / kSide * kSide + (u + 1) % kSide, (u + kSide) % kNodes});
  }
  const goku::GraphView edges{kNodes, std::ssize(sources), sources.data(), targets.data()};

  int status = 1;
  try {
    const goku::Rewired share = goku::mpi::rewire(group, {edges});
    std::cout << "rank " << group.rank() << " has " << share.graph.edges() << " of the "
              << share.report.edges_before << " edges\n";
    status = share.report.unchanged ? 1 : 0;
  } catch (const goku::Error& error) {
    if (group.rank() == 0) std::cerr << error.what() << '\n';
  }
  MPI_Finalize();
  return status;
}
