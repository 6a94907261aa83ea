find_package(fmt 9 REQUIRED)
find_package(ZLIB REQUIRED)
find_library(GOKU_UTF8PROC utf8proc REQUIRED)

add_library(goku_io STATIC
  census.cpp collection.cpp collection_writer.cpp column_names.cpp dimacs.cpp first_row.cpp names.cpp
  edge_columns.cpp edge_index.cpp edge_list.cpp feature_file.cpp
  fields.cpp files.cpp graph_file.cpp graph_writer.cpp input_file.cpp interruption.cpp
  label_file.cpp matching.cpp matrix_market.cpp metis.cpp node_ids.cpp node_table.cpp npy.cpp
  number_rows.cpp pair_file.cpp plain_rows.cpp repeats.cpp table.cpp text_reader.cpp weight_reader.cpp)
goku_configure(goku_io)
set_target_properties(goku_io PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
target_include_directories(goku_io PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(goku_io PRIVATE fmt::fmt ZLIB::ZLIB ${GOKU_UTF8PROC})
