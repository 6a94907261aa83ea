goku_units(cuda_units CUDA)
add_library(goku_kernels OBJECT ${cuda_units} cub.cu empty_kernel.cu)
goku_use_nvcc(goku_kernels)

# These only call libraries, so the host compiler builds them.
add_library(goku_cuda_calls OBJECT cusolver.cpp cusparse.cpp gpu.cpp replay.cpp runtime.cpp
  shared_library.cpp staging.cpp)
target_link_libraries(goku_cuda_calls PRIVATE OpenMP::OpenMP_CXX)
goku_use_backend(goku_cuda_calls cuda)
target_include_directories(goku_cuda_calls SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
set_source_files_properties(shared_library.cpp PROPERTIES
  COMPILE_DEFINITIONS GOKU_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
