# A project of its own: cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=WHERE_GOKU_IS
cmake_minimum_required(VERSION 3.25)
project(goku_examples LANGUAGES CXX)

if(NOT TARGET goku::goku)
  find_package(goku 0.1 REQUIRED OPTIONAL_COMPONENTS io mpi partition)
endif()

add_executable(host_example host.cpp)
target_link_libraries(host_example PRIVATE goku::goku)

if(TARGET goku::io)
  add_executable(files_example files.cpp)
  target_link_libraries(files_example PRIVATE goku::goku goku::io)
endif()

if(TARGET goku::mpi)
  add_executable(mpi_example mpi.cpp)
  target_link_libraries(mpi_example PRIVATE goku::mpi)
endif()

if(TARGET goku::partition)
  add_executable(partition_example partition.cpp)
  target_link_libraries(partition_example PRIVATE goku::partition)
endif()

if(GOKU_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75)
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  add_executable(cuda_example cuda.cu)
  # CMake 3.25.1 does not know nvcc's flag for C++20.
  target_compile_options(cuda_example PRIVATE -std=c++20)
  target_link_libraries(cuda_example PRIVATE goku::goku CUDA::cusparse)
endif()
