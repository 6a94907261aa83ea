find_package(OpenMP REQUIRED COMPONENTS CXX)

goku_join(goku_partition_units partition
  calls.cpp components.cpp densify.cpp halo.cpp input.cpp laplacian.cpp part.cpp peers.cpp petsc.cpp probes.cpp
  resistances.cpp rewire.cpp sample.cpp scotch.cpp sets.cpp similarity.cpp solver.cpp)
add_library(goku_partition ${goku_partition_units})
add_library(goku::partition ALIAS goku_partition)
goku_use_backend(goku_partition cpu)
set_target_properties(goku_partition PROPERTIES EXPORT_NAME partition)
target_link_libraries(goku_partition PUBLIC goku::mpi PRIVATE PkgConfig::GOKU_PETSC OpenMP::OpenMP_CXX)
