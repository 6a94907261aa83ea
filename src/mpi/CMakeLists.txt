find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(goku_mpi group.cpp link.cpp)
add_library(goku::mpi ALIAS goku_mpi)
goku_configure(goku_mpi)
set_target_properties(goku_mpi PROPERTIES EXPORT_NAME mpi)
target_link_libraries(goku_mpi PUBLIC goku::goku MPI::MPI_CXX PRIVATE OpenMP::OpenMP_CXX)
if(GOKU_CUDA)
  # This code needs no MPI, so the GPU tests can link it too.
  add_library(goku_nccl OBJECT gpus.cpp)
  goku_configure(goku_nccl)
  target_include_directories(goku_nccl SYSTEM PRIVATE ${GOKU_NCCL_INCLUDE_DIR})
  target_link_libraries(goku_nccl PRIVATE CUDA::cudart_static)
  target_sources(goku_mpi PRIVATE $<TARGET_OBJECTS:goku_nccl>)
  target_link_libraries(goku_mpi PRIVATE ${goku_cuda_runtime})
  # A CUDA build never compiles without_gpus.cpp. This target only tells the linter how to compile
  # it.
  add_library(goku_mpi_stand_in OBJECT EXCLUDE_FROM_ALL without_gpus.cpp)
  goku_configure(goku_mpi_stand_in)
else()
  target_sources(goku_mpi PRIVATE without_gpus.cpp)
endif()
