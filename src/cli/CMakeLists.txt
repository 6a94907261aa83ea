find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

add_library(goku_cli STATIC
  common_options.cpp compare_command.cpp curvature_command.cpp fiedler_command.cpp file_roles.cpp
  generate_command.cpp info_command.cpp inputs.cpp likelihood_command.cpp method_options.cpp
  program.cpp progress_line.cpp report.cpp resistance_command.cpp rewire_collection.cpp
  rewire_command.cpp rewire_summary.cpp rival_results.cpp solve_command.cpp sparsify_command.cpp summary.cpp
  check_command.cpp check/check.cpp check/definitions.cpp check/errors.cpp check/gpu_checks.cpp
  check/inputs.cpp check/measure_checks.cpp check/rewiring_checks.cpp check/solver_checks.cpp)
goku_configure(goku_cli)
set_target_properties(goku_cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
# It holds no hot loop.
target_compile_options(goku_cli PRIVATE -O1)
target_compile_definitions(goku_cli PRIVATE GOKU_VERSION="${PROJECT_VERSION}")
target_link_libraries(goku_cli PRIVATE
  goku::goku goku_generate goku_io goku_page CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

add_executable(goku_command main.cpp)
goku_configure(goku_command)
target_link_libraries(goku_command PRIVATE goku_cli)
set_target_properties(goku_command PROPERTIES
  OUTPUT_NAME goku RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# goku, and goku-mpi where that is built.
add_custom_target(goku_commands DEPENDS goku_command)
# check_command.cpp names the vector instructions, from a header that has `omp simd`.
target_compile_options(goku_cli PRIVATE -fopenmp-simd)
