find_package(ZLIB REQUIRED)

goku_join_tests(sources io
  io/formats/edge_list_test.cpp io/tables/feature_file_test.cpp io/graph_file_test.cpp io/graph_writer_test.cpp
  io/tables/label_file_test.cpp io/formats/laplacian_file_test.cpp io/tables/match_nodes_test.cpp io/tables/node_table_test.cpp
  io/tables/pair_file_test.cpp io/formats/pieces_test.cpp io/files_test.cpp io/shares/share_reader_test.cpp)
add_executable(io_test ${sources})
goku_configure(io_test)
target_compile_options(io_test PRIVATE -O0)
target_link_libraries(io_test PRIVATE goku_data GTest::gmock GTest::gtest_main ZLIB::ZLIB)
goku_discover_tests(io_test io cpu)
