find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
# Its shared library: the static one that Debian builds cannot go into a shared object.
find_package(Qhull REQUIRED NO_MODULE)

function(goku_add_host_objects target)
  add_library(${target} OBJECT ${ARGN})
  goku_use_backend(${target} cpu)
  target_compile_definitions(${target} PRIVATE EIGEN_DONT_PARALLELIZE)
  target_link_libraries(${target} PRIVATE OpenMP::OpenMP_CXX Eigen3::Eigen Qhull::qhull_r)
endfunction()

# The tests build the first again under the sanitizers, with an arena that those can see into.
goku_add_host_objects(goku_cpu ${GOKU_ALGORITHMS} units/api.cpp units/cpu.cpp units/cpu_methods.cpp)
goku_add_host_objects(goku_arena cpu/arena.cpp)
goku_add_host_objects(goku_dense cpu/dense.cpp reference/dense.cpp spectral/lanczos_record.cpp
  spectral/rayleigh_ritz.cpp units/reference.cpp)
goku_add_host_objects(goku_without_cuda api/without_cuda.cpp)
target_compile_definitions(goku_without_cuda PRIVATE GOKU_WHY_NO_CUDA="${GOKU_WHY_NO_CUDA}")

add_library(goku
  $<TARGET_OBJECTS:goku_cpu> $<TARGET_OBJECTS:goku_arena> $<TARGET_OBJECTS:goku_dense>)
add_library(goku::goku ALIAS goku)
goku_configure(goku)
target_compile_features(goku PUBLIC cxx_std_20)
target_include_directories(goku PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(goku PRIVATE OpenMP::OpenMP_CXX Qhull::qhull_r)

if(GOKU_CUDA)
  add_subdirectory(${PROJECT_SOURCE_DIR}/kernels ${PROJECT_BINARY_DIR}/kernels)
  target_sources(goku PRIVATE $<TARGET_OBJECTS:goku_kernels> $<TARGET_OBJECTS:goku_cuda_calls>)
  set_target_properties(goku PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(goku PRIVATE ${goku_cuda_runtime} ${CMAKE_DL_LIBS})
else()
  target_sources(goku PRIVATE $<TARGET_OBJECTS:goku_without_cuda>)
endif()
