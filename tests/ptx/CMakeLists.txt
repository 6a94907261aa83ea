find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_library(GOKU_LZ4 lz4 REQUIRED)
find_library(GOKU_ZSTD zstd REQUIRED)

# The stand-ins have the real libraries' file names, and lie side by side as a toolkit's do.
function(goku_add_stand_in name version)
  add_library(goku_ptx_${name} SHARED ${ARGN})
  goku_configure(goku_ptx_${name})
  target_include_directories(goku_ptx_${name} SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_options(goku_ptx_${name} PRIVATE -O2 -fno-semantic-interposition)
  set_target_properties(goku_ptx_${name} PROPERTIES
    OUTPUT_NAME ${name} SOVERSION ${version} LIBRARY_OUTPUT_DIRECTORY lib)
endfunction()

goku_add_stand_in(cudart ${CUDAToolkit_VERSION_MAJOR}
  access.cpp arithmetic.cpp collectives.cpp decode.cpp fatbin.cpp launch.cpp machine.cpp memory.cpp
  registry.cpp runtime.cpp streams.cpp syntax.cpp)
target_compile_options(goku_ptx_cudart PRIVATE -march=native -fopenmp-simd -ffp-contract=off)
target_link_libraries(goku_ptx_cudart PRIVATE ${GOKU_LZ4} ${GOKU_ZSTD})
# An RPATH, unlike a RUNPATH, comes before a real toolkit in LD_LIBRARY_PATH.
target_link_options(goku_ptx_cudart INTERFACE LINKER:--disable-new-dtags,--no-as-needed)

math(EXPR cusolver_version "${CUDAToolkit_VERSION_MAJOR} - 1")
goku_add_stand_in(cusolver ${cusolver_version} cusolver.cpp)
target_link_libraries(goku_ptx_cusolver PRIVATE goku_ptx_cudart Eigen3::Eigen)
goku_add_stand_in(cusparse 12 cusparse.cpp)
target_link_libraries(goku_ptx_cusparse PRIVATE goku_ptx_cudart)

add_custom_target(ptx_tests)

# The executor comes first on the command line, so the linker takes nothing from the real runtime.
function(goku_add_ptx_program target)
  add_executable(${target} ${ARGN})
  goku_configure(${target})
  target_link_libraries(${target} PRIVATE goku_ptx_cudart)
  add_dependencies(${target} goku_ptx_cusolver goku_ptx_cusparse)
  add_dependencies(ptx_tests ${target})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()

goku_add_ptx_program(goku_ptx_command ${PROJECT_SOURCE_DIR}/src/cli/main.cpp)
target_link_libraries(goku_ptx_command PRIVATE goku_cli)
set_target_properties(goku_ptx_command PROPERTIES
  OUTPUT_NAME goku-ptx RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Tests append the kernels that they run to this file, and ptx_unrun_kernels lists the others.
set(coverage ${CMAKE_CURRENT_BINARY_DIR}/kernels-run.txt)
set(goku_test_properties FIXTURES_REQUIRED ptx_coverage
  ENVIRONMENT_MODIFICATION GOKU_PTX_COVERAGE=set:${coverage})
goku_add_ptx_program(ptx_coverage coverage.cpp)
target_link_libraries(ptx_coverage PRIVATE goku::goku)
add_test(NAME ptx.start_coverage COMMAND ${CMAKE_COMMAND} -E rm -f ${coverage})
set_tests_properties(ptx.start_coverage PROPERTIES LABELS ptx FIXTURES_SETUP ptx_coverage)
add_custom_target(ptx_unrun_kernels COMMAND ptx_coverage ${coverage} USES_TERMINAL)

# The gpu suite, and the tests of what only the executor can observe, such as counts of launches.
goku_join_tests(sources ptx ptx/activity_test.cpp ptx/context_test.cpp ptx/growth_test.cpp
  ptx/memory_test.cpp ptx/ranges_test.cpp)
goku_add_ptx_program(ptx_test ${sources})
goku_configure_test(ptx_test)
target_link_libraries(ptx_test PRIVATE
  goku_cuda_platform goku_gpu_tests goku_api_tests goku_device_tests goku::goku)
set_target_properties(ptx_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ..)
goku_add_suite(ptx_test ptx fused cusparse)
# The second run also takes threads in the opposite order.
set_property(TEST ptx.cusparse APPEND PROPERTY ENVIRONMENT GOKU_PTX_BACKWARD=1)

goku_add_ptx_program(ptx_command_test command_test.cpp)
target_compile_options(ptx_command_test PRIVATE -O0)
add_dependencies(ptx_command_test goku_ptx_command)
target_compile_definitions(ptx_command_test PRIVATE GOKU_COMMAND="$<TARGET_FILE:goku_ptx_command>")
find_package(nlohmann_json 3 REQUIRED)
target_link_libraries(ptx_command_test PRIVATE
  goku::goku goku_data GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json)
goku_discover_tests(ptx_command_test ptx ptx)

# The executor's own tests, and the example. Their kernels need no machine code.
set(goku_test_properties "")
goku_add_ptx_program(executor_test arithmetic_test.cu faults_test.cu)
target_link_libraries(executor_test PRIVATE goku_ptx_cusolver GTest::gtest_main)
goku_discover_tests(executor_test executor ptx)
goku_add_ptx_program(ptx_example ${PROJECT_SOURCE_DIR}/examples/cuda.cu)
target_link_libraries(ptx_example PRIVATE goku_ptx_cusparse goku::goku)
goku_add_ptx_program(access_test access_test.cu)
target_link_libraries(access_test PRIVATE goku::goku goku_generate GTest::gtest_main)
goku_discover_tests(access_test ptx ptx)
foreach(target access_test executor_test ptx_example)
  goku_use_nvcc(${target})
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES 75-virtual CUDA_RUNTIME_LIBRARY None)
endforeach()
add_executable(real_libraries_test real_libraries_test.cpp)
goku_configure(real_libraries_test)
target_include_directories(real_libraries_test SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(real_libraries_test PRIVATE GOKU_REAL_CUSOLVER="${CUDA_cusolver_LIBRARY}"
  GOKU_STAND_IN_CUSOLVER="$<TARGET_FILE:goku_ptx_cusolver>")
target_link_libraries(real_libraries_test PRIVATE GTest::gtest_main ${CMAKE_DL_LIBS})
add_dependencies(real_libraries_test goku_ptx_cusolver)
add_dependencies(ptx_tests real_libraries_test)
goku_discover_tests(real_libraries_test ptx ptx)
add_test(NAME ptx.example COMMAND ptx_example 1000)
# A ring with edges to the next two nodes: 999 steps of 1 and 998 of 2, and three that close it.
set_tests_properties(ptx.example PROPERTIES LABELS ptx
  PASS_REGULAR_EXPRESSION "^[1-9][0-9]* edges are new; a ramp's energy goes from 2.995 to [0-9]")
