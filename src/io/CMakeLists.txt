find_package(fmt 9 REQUIRED)
find_package(ZLIB REQUIRED)
find_library(GOKU_UTF8PROC utf8proc REQUIRED)

goku_join(goku_io_units io
  any_graph_writer.cpp census.cpp files.cpp graph_file.cpp graph_writer.cpp input_file.cpp interruption.cpp node_ids.cpp
  repeats.cpp)
goku_join(goku_io_units io_text
  text/column_names.cpp text/fields.cpp text/names.cpp text/number_rows.cpp text/table.cpp
  text/text_reader.cpp)
goku_join(goku_io_units io_formats
  formats/collection.cpp formats/collection_nodes.cpp formats/collection_writer.cpp formats/dimacs.cpp formats/edge_columns.cpp
  formats/edge_index.cpp formats/edge_list.cpp formats/first_row.cpp formats/matrix_market.cpp
  formats/metis.cpp formats/npy.cpp formats/other_formats.cpp formats/plain_rows.cpp formats/sides.cpp
  formats/weight_reader.cpp)
goku_join(goku_io_units io_tables
  tables/feature_file.cpp tables/label_file.cpp tables/matching.cpp tables/node_table.cpp
  tables/pair_file.cpp)
goku_join(goku_io_units io_shares shares/share_reader.cpp shares/share_writer.cpp)
add_library(goku_io STATIC ${goku_io_units})
add_library(goku::io ALIAS goku_io)
goku_configure(goku_io)
set_target_properties(goku_io PROPERTIES EXPORT_NAME io)
target_compile_features(goku_io PUBLIC cxx_std_20)
target_include_directories(goku_io PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
target_link_libraries(goku_io PRIVATE fmt::fmt ZLIB::ZLIB ${GOKU_UTF8PROC})
