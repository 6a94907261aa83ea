# Ranks talk over the loopback, since containers differ in the shared memory that they allow.
set(mpirun ${MPIEXEC_EXECUTABLE} --allow-run-as-root --oversubscribe --bind-to none
  --mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo --mca pml ob1
  --mca mpi_yield_when_idle 1)

add_library(mpi_test_main OBJECT main.cpp)
goku_configure_test(mpi_test_main)
target_link_libraries(mpi_test_main PRIVATE MPI::MPI_CXX)

add_executable(group_test group_test.cpp)
goku_configure_test(group_test)
target_link_libraries(group_test PRIVATE goku::mpi mpi_test_main)
foreach(ranks 1 2 3)
  add_test(NAME mpi.group.${ranks} COMMAND ${mpirun} -n ${ranks} $<TARGET_FILE:group_test>)
  set_tests_properties(mpi.group.${ranks} PROPERTIES
    LABELS mpi ENVIRONMENT ${goku_test_environment} TIMEOUT 120)
endforeach()

set(command_tests command_test.cpp)
if(goku_with_petsc)
  add_executable(partition_test partition_test.cpp)
  goku_use_backend(partition_test cpu)
  goku_configure_test(partition_test)
  target_link_libraries(partition_test PRIVATE goku::partition PkgConfig::GOKU_PETSC OpenMP::OpenMP_CXX mpi_test_main)
  foreach(ranks 1 2 3 4)
    add_test(NAME mpi.partition.${ranks} COMMAND ${mpirun} -n ${ranks} $<TARGET_FILE:partition_test> --gtest_brief=1)
    # Ranks that wait for each other are slow beside other tests.
    set_tests_properties(mpi.partition.${ranks} PROPERTIES
      LABELS mpi ENVIRONMENT ${goku_test_environment} TIMEOUT 300 PROCESSORS ${ranks})
  endforeach()
  add_test(NAME mpi.partition.two_hosts COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/two_hosts.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(mpi.partition.two_hosts PROPERTIES LABELS mpi SKIP_RETURN_CODE 77 TIMEOUT 300 PROCESSORS 4)
  list(APPEND command_tests partition_command_test.cpp)
else()
  goku_add_skipped(mpi.partition "PETSc was not found")
endif()

goku_join(command_units mpi_command_test ${command_tests})
add_executable(mpi_command_test ${command_units})
goku_configure(mpi_command_test)
target_compile_options(mpi_command_test PRIVATE -O0)
add_dependencies(mpi_command_test goku_commands)
list(JOIN mpirun " " mpirun_line)
target_compile_definitions(mpi_command_test PRIVATE
  GOKU_COMMAND="$<TARGET_FILE:goku_command>" GOKU_MPIRUN="${mpirun_line}")
target_link_libraries(mpi_command_test PRIVATE GTest::gmock GTest::gtest_main)
set(goku_test_properties PROCESSORS 2)
goku_discover_tests(mpi_command_test mpi mpi)
