find_package(benchmark 1.7 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_executable(goku_bench
  arrays.cpp batch_bench.cpp calls_bench.cpp main.cpp methods_bench.cpp product_bench.cpp
  product_rig.cpp)
goku_use_backend(goku_bench cpu)
target_link_libraries(goku_bench PRIVATE
  goku::goku goku_data goku_generate benchmark::benchmark OpenMP::OpenMP_CXX)
# Only the rig holds code that is timed.
set_source_files_properties(calls_bench.cpp main.cpp methods_bench.cpp product_bench.cpp
  PROPERTIES COMPILE_OPTIONS -O0)

if(GOKU_CUDA)
  add_subdirectory(cuda)
  target_compile_definitions(goku_bench PRIVATE GOKU_BENCH_CUDA)
  target_include_directories(goku_bench SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(goku_bench PRIVATE goku_bench_cuda)
  set_target_properties(goku_bench PROPERTIES LINKER_LANGUAGE CXX)
endif()

# Only ./dev bench-partition builds this one.
add_library(partition_meter MODULE EXCLUDE_FROM_ALL partition/meter.cpp)
goku_configure(partition_meter)

# Only ./dev bench builds these two.
add_library(goku_peer MODULE EXCLUDE_FROM_ALL peers/goku_peer.cpp)
goku_configure(goku_peer)
target_link_libraries(goku_peer PRIVATE goku::goku)

# Its dense work goes to the BLAS that CHOLMOD uses.
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
add_library(cholmod_peer MODULE EXCLUDE_FROM_ALL peers/cholmod_peer.cpp)
goku_configure(cholmod_peer)
target_compile_options(cholmod_peer PRIVATE -march=native -Wno-maybe-uninitialized)
target_compile_definitions(cholmod_peer PRIVATE EIGEN_USE_BLAS)
target_include_directories(cholmod_peer SYSTEM PRIVATE ${GOKU_AMD_INCLUDE_DIR} ${GOKU_SPECTRA_INCLUDE_DIR})
target_link_libraries(cholmod_peer PRIVATE Eigen3::Eigen cholmod blas)
