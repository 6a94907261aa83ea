# One suite, in four programs: cpu_test, sanitized_test, gpu_test and ptx_test.
# Add a file to one list.

# Tests of the public interface, through make_context(). They are compiled once, for all four.
set(GOKU_API_TESTS
  api/agreement_test.cpp
  api/bad_input_test.cpp
  api/batch_test.cpp
  api/batch_tools_test.cpp
  api/compare_test.cpp
  api/curvature_test.cpp
  api/features_test.cpp
  api/fiedler_test.cpp api/hidden_pairs_test.cpp
  api/hubs_test.cpp
  api/known_answers_test.cpp
  api/laplacian_test.cpp
  api/methods_test.cpp
  api/progress_test.cpp
  api/promises_test.cpp
  api/resistance_test.cpp
  api/solver_test.cpp
  api/solver_report_test.cpp
  api/sparsify_test.cpp
  api/spread_test.cpp
  rewire/common_test.cpp
  rewire/fosr_test.cpp
  rewire/gtr_test.cpp
  rewire/hierarchy_test.cpp
  rewire/laser_test.cpp
  rewire/protection_test.cpp
  rewire/swap_test.cpp
  api/arcs_test.cpp
  api/duplicates_test.cpp
  api/small_components_test.cpp
  api/boundary_test.cpp
  api/set_weights_test.cpp
  api/recommend_test.cpp
  api/encodings_test.cpp)

# Tests of internals, on the fixture in support/backend_test.hpp. They are compiled for each backend.
set(GOKU_INTERNAL_TESTS
  backend/arrays_test.cpp
  backend/dense_test.cpp
  backend/loops_test.cpp
  backend/panel_products_test.cpp
  analysis/neighbours/neighbours_test.cpp
  graph/components_test.cpp
  graph/edges_test.cpp
  graph/forest_test.cpp
  graph/input_test.cpp
  graph/similarity_test.cpp
  analysis/metrics/spectrum_test.cpp
  analysis/resistance/total_resistance_test.cpp
  rewire/goku/paper_test.cpp
  rewire/goku/pipeline_test.cpp
  rewire/goku/rough_test.cpp
  rewire/goku/steps_test.cpp
  linalg/laplacian_test.cpp
  linalg/probe_solver_test.cpp
  analysis/resistance/edge_resistances_test.cpp
  linalg/distributed_test.cpp
  linalg/reweighting_test.cpp
  linalg/eigen/fiedler_guide_test.cpp)

# Tests of the public interface on device arrays, for gpu_test and ptx_test.
set(GOKU_DEVICE_TESTS
  api/device_view_test.cpp)

# Tests of what only the CPU has, for host_test and sanitized_test.
set(GOKU_CPU_METHOD_TESTS
  analysis/curvature/shared_neighbours_test.cpp
  api/diagnose_test.cpp
  backend/cpu/matrix_product_test.cpp
  linalg/direct/factor_test.cpp
  linalg/eigen/small_sparse/inverse_iteration_test.cpp
  rewire/borf_test.cpp
  rewire/delaunay_test.cpp
  rewire/sdrf_test.cpp)

# Tests that no backend affects, and slow ones on real graphs. They run once, on the CPU.
set(GOKU_HOST_TESTS
  acceptance/collections_test.cpp
  acceptance/real_graphs_test.cpp
  acceptance/rough_steps_test.cpp
  acceptance/theorems_test.cpp
  acceptance/tools_test.cpp
  api/threads_test.cpp
  api/without_cuda_test.cpp
  core/poisson_test.cpp
  core/random_test.cpp
  backend/cpu/arena_test.cpp
  backend/cpu/threads_test.cpp
  recommend/choice_test.cpp
  reference/measures_test.cpp
  support/compare_test.cpp)

find_package(GTest 1.12 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
include(GoogleTest)
include(suite.cmake)

add_subdirectory(support)

goku_join_tests(api_sources api ${GOKU_API_TESTS})
goku_join_tests(internal_sources internal ${GOKU_INTERNAL_TESTS})
goku_join_tests(device_sources device ${GOKU_DEVICE_TESTS})
goku_join_tests(cpu_method_sources cpu_method ${GOKU_CPU_METHOD_TESTS})
goku_join_tests(host_sources host ${GOKU_HOST_TESTS})

add_library(goku_api_tests OBJECT ${api_sources})
goku_configure_test(goku_api_tests)
add_library(goku_device_tests OBJECT ${device_sources})
goku_configure_test(goku_device_tests)

add_library(goku_internal_tests OBJECT ${internal_sources})
goku_use_backend(goku_internal_tests cpu)
target_compile_options(goku_internal_tests PRIVATE -O1)
target_link_libraries(goku_internal_tests PRIVATE goku_test_support)
add_library(goku_cpu_method_tests OBJECT ${cpu_method_sources})
goku_use_backend(goku_cpu_method_tests cpu)
goku_configure_test(goku_cpu_method_tests)

# These link the library as a build without CUDA makes it, and so check that build too.
set(without_cuda goku_dense goku_without_cuda goku_test_support)
add_executable(cpu_test support/cpu_platform.cpp)
goku_use_backend(cpu_test cpu)
target_link_libraries(cpu_test PRIVATE
  goku_cpu goku_arena goku_api_tests goku_internal_tests ${without_cuda})
goku_add_suite(cpu_test cpu serial iterative baseline avx2 avx512)

add_executable(host_test ${host_sources} support/cpu_platform.cpp)
goku_use_backend(host_test cpu)
goku_configure_test(host_test)
target_link_libraries(host_test PRIVATE goku_cpu goku_arena goku_cpu_method_tests ${without_cuda})
goku_discover_tests(host_test host cpu)

get_target_property(cpu_sources goku_cpu SOURCES)
add_executable(sanitized_test ${cpu_sources} backend/cpu/heap_arena.cpp support/cpu_platform.cpp)
goku_use_backend(sanitized_test cpu)
# Unoptimised, the copies of each loop for each SIMD level cost nothing to compile.
target_compile_options(sanitized_test PRIVATE
  -O0 -g1 -UNDEBUG -fsanitize=address,undefined -fno-sanitize-recover=all
  # The others would double the time to compile, and ASan reports most of what they would.
  -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr)
# Most of its graphs then take the path of those that list more than 2³¹ entries.
target_compile_definitions(sanitized_test PRIVATE GOKU_MOST_ENTRIES_AT_ONCE=200)
target_link_options(sanitized_test PRIVATE -fsanitize=address,undefined)
target_include_directories(sanitized_test SYSTEM PRIVATE ${GOKU_AMD_INCLUDE_DIR})
target_link_libraries(sanitized_test PRIVATE ${GOKU_AMD_LIBRARY}
  goku_api_tests goku_internal_tests goku_cpu_method_tests ${without_cuda})
goku_add_suite(sanitized_test sanitized serial iterative)

if(GOKU_CUDA)
  add_subdirectory(gpu)
  add_subdirectory(ptx)
else()
  goku_add_skipped(gpu "this build has no CUDA")
endif()

add_test(NAME bundle COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/gpu/run_test.sh)
set_tests_properties(bundle PROPERTIES LABELS cpu TIMEOUT 120)

if(goku_with_mpi)
  add_subdirectory(mpi)
else()
  goku_add_skipped(mpi "this build has no MPI")
endif()

add_subdirectory(cli)
# Only ./dev fuzz builds the fuzzer. This target tells the linter how to compile it.
add_library(readers_fuzz OBJECT EXCLUDE_FROM_ALL fuzz/readers_fuzz.cpp)
goku_configure(readers_fuzz)
add_subdirectory(io)
