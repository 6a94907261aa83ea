add_library(goku_test_support STATIC
  compare.cpp curvatures.cpp graphs.cpp main.cpp promises.cpp tools.cpp)
goku_configure(goku_test_support)
target_compile_options(goku_test_support PRIVATE -O1)
target_link_libraries(goku_test_support PUBLIC
  goku_data goku_generate GTest::gtest OpenMP::OpenMP_CXX)
