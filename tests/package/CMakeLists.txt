# A user's project with no CUDA code. check.sh builds it outside the checkout.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

# The ways that take the sources use the same two folders, so that the second compiles nothing again.
set(sources ${CMAKE_BINARY_DIR}/goku)
if(WAY STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(goku GIT_REPOSITORY ${REPOSITORY} GIT_TAG main
    SOURCE_DIR ${sources} BINARY_DIR ${sources}/build
    PATCH_COMMAND ${CMAKE_COMMAND} -E make_directory build)
  FetchContent_MakeAvailable(goku)
elseif(WAY STREQUAL "find_package")
  # Every later release must accept a request for the first, so this number never rises.
  find_package(goku 0.1 REQUIRED)
else()
  add_subdirectory(${sources} ${sources}/build)
endif()

# This project does not enable CUDA, though goku may.
add_executable(host_example host.cpp)
target_link_libraries(host_example PRIVATE goku::goku)
