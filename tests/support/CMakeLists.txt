add_library(goku_test_support STATIC
  compare.cpp curvatures.cpp graphs.cpp main.cpp promises.cpp tools.cpp)
goku_configure(goku_test_support)
target_compile_options(goku_test_support PRIVATE -O1)
target_link_libraries(goku_test_support PUBLIC
  goku_data goku_generate GTest::gtest OpenMP::OpenMP_CXX)

add_library(goku_cpu_platform OBJECT
  cpu_platform.cpp ${PROJECT_SOURCE_DIR}/src/api/without_cuda.cpp)
goku_use_backend(goku_cpu_platform cpu)
target_link_libraries(goku_cpu_platform PRIVATE OpenMP::OpenMP_CXX)
