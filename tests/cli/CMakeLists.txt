find_package(nlohmann_json 3 REQUIRED)

goku_join_tests(sources cli
  cli/commands/collection_test.cpp cli/commands/diagnose_test.cpp
  cli/command_test.cpp cli/commands/compare_test.cpp cli/commands/fiedler_test.cpp cli/graph_options_test.cpp
  cli/commands/info_test.cpp cli/commands/methods_test.cpp cli/misreading_test.cpp cli/overwriting_test.cpp
  cli/report_test.cpp cli/commands/resistance_test.cpp cli/commands/solve_test.cpp
  cli/commands/sparsify_test.cpp cli/commands/curvature_test.cpp cli/commands/check_test.cpp
  cli/commands/recommend_test.cpp)
add_executable(command_test ${sources})
goku_configure(command_test)
target_compile_options(command_test PRIVATE -O0)
add_dependencies(command_test goku_command)
target_compile_definitions(command_test PRIVATE GOKU_COMMAND="$<TARGET_FILE:goku_command>"
  GOKU_FAULTS="${PROJECT_SOURCE_DIR}/tests/faults")
target_link_libraries(command_test PRIVATE
  goku_data GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json)
goku_discover_tests(command_test cli cpu)

add_executable(wrong_results_test wrong_results_test.cpp)
goku_configure(wrong_results_test)
target_compile_options(wrong_results_test PRIVATE -O0)
target_link_libraries(wrong_results_test PRIVATE
  goku_cli GTest::gtest_main nlohmann_json::nlohmann_json)
goku_discover_tests(wrong_results_test cli cpu)

add_executable(generate_test generate/generate_test.cpp)
goku_configure(generate_test)
target_link_libraries(generate_test PRIVATE goku_generate GTest::gtest_main)
goku_discover_tests(generate_test generate cpu)
