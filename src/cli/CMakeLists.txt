find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

add_library(goku_generate STATIC generate/generate.cpp)
goku_configure(goku_generate)
target_include_directories(goku_generate PUBLIC
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

goku_join(goku_cli_units cli
  command.cpp common_options.cpp file_roles.cpp inputs.cpp method_options.cpp partitioning.cpp program.cpp
  progress_line.cpp report.cpp summary.cpp)
goku_join(goku_cli_units cli_commands
  commands/check.cpp commands/compare.cpp commands/curvature.cpp commands/diagnose.cpp commands/fiedler.cpp
  commands/generate.cpp commands/info.cpp commands/likelihood.cpp commands/recommend.cpp commands/resistance.cpp
  commands/rewire.cpp commands/rewire_collection.cpp commands/rewire_summary.cpp
  commands/solve.cpp commands/sparsify.cpp)
goku_join(goku_cli_units cli_check
  check/check.cpp check/errors.cpp check/gpu_checks.cpp check/inputs.cpp
  check/measure_checks.cpp check/rewiring_checks.cpp check/solver_checks.cpp)
add_library(goku_cli STATIC ${goku_cli_units})
goku_configure(goku_cli)
# The command has no hot loop, so -O1 is enough, and compiles faster.
target_compile_options(goku_cli PRIVATE -O1)
target_link_libraries(goku_cli PRIVATE
  goku::goku goku_generate goku_io goku_page CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

add_executable(goku_command main.cpp)
goku_configure(goku_command)
target_link_libraries(goku_command PRIVATE goku_cli)
set_target_properties(goku_command PROPERTIES
  OUTPUT_NAME goku RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# This target builds goku, and also goku-mpi in a build with MPI.
add_custom_target(goku_commands DEPENDS goku_command)
if(goku_with_mpi)
  add_executable(goku_mpi_command mpi_main.cpp)
  goku_configure(goku_mpi_command)
  target_link_libraries(goku_mpi_command PRIVATE goku_cli goku::mpi)
  set_target_properties(goku_mpi_command PROPERTIES
    OUTPUT_NAME goku-mpi RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(goku_commands goku_mpi_command)
endif()
if(goku_with_petsc)
  goku_join(goku_cli_partition_units cli_partition partition/commands.cpp partition/shards.cpp)
  target_sources(goku_mpi_command PRIVATE ${goku_cli_partition_units})
  target_compile_definitions(goku_mpi_command PRIVATE GOKU_WITH_PETSC)
  target_compile_options(goku_mpi_command PRIVATE -O1)
  target_link_libraries(goku_mpi_command PRIVATE goku::partition goku_io fmt::fmt)
endif()
# commands/check.cpp names the vector instructions, from a header that has `omp simd`.
target_compile_options(goku_cli PRIVATE -fopenmp-simd)
