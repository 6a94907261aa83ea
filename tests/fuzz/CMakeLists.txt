# A project of its own, which needs Clang and only the readers. ./dev fuzz builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(goku_fuzz LANGUAGES CXX)

cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
include(${PROJECT_SOURCE_DIR}/cmake/modules.cmake)
function(goku_configure target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_features(${target} PRIVATE cxx_std_20)
endfunction()

add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
  -fno-sanitize-recover=all)
add_subdirectory(${PROJECT_SOURCE_DIR}/src/io io)

add_executable(readers_fuzz readers_fuzz.cpp)
goku_configure(readers_fuzz)
target_link_libraries(readers_fuzz PRIVATE goku_io)
target_link_options(readers_fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
