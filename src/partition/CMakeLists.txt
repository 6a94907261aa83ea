find_package(OpenMP REQUIRED COMPONENTS CXX)

goku_join(goku_partition_units partition
  calls.cpp components.cpp densify.cpp halo.cpp input.cpp laplacian.cpp part.cpp peers.cpp petsc.cpp probes.cpp
  resistances.cpp rewire.cpp sample.cpp scotch.cpp sets.cpp similarity.cpp solver.cpp)
add_library(goku_partition ${goku_partition_units})
add_library(goku::partition ALIAS goku_partition)
goku_use_backend(goku_partition cpu)
set_target_properties(goku_partition PROPERTIES EXPORT_NAME partition)
target_link_libraries(goku_partition PUBLIC goku::mpi PRIVATE PkgConfig::GOKU_PETSC OpenMP::OpenMP_CXX)

# Debian's PETSc brings PT-Scotch with it. Version 7 of PT-Scotch is the first that can be told to
# give the same partition on every run.
find_path(GOKU_SCOTCH_INCLUDE_DIR ptscotch.h PATH_SUFFIXES scotch HINTS ${GOKU_PETSC_INCLUDE_DIRS})
if(GOKU_SCOTCH_INCLUDE_DIR)
  file(STRINGS ${GOKU_SCOTCH_INCLUDE_DIR}/ptscotch.h goku_scotch_has_contexts REGEX SCOTCH_contextBindDgraph)
endif()
if(goku_scotch_has_contexts)
  foreach(name ptscotch scotch ptscotcherr)
    find_library(GOKU_LIBRARY_${name} ${name} HINTS ${GOKU_PETSC_LIBRARY_DIRS} REQUIRED)
    target_link_libraries(goku_partition PRIVATE ${GOKU_LIBRARY_${name}})
  endforeach()
  target_include_directories(goku_partition SYSTEM PRIVATE ${GOKU_SCOTCH_INCLUDE_DIR})
  target_compile_definitions(goku_partition PRIVATE GOKU_WITH_SCOTCH)
endif()
