# The settings that every target of this project compiles with.
function(goku_configure target)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20 CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
    COMPILE_WARNING_AS_ERROR ${GOKU_WARNINGS_AS_ERRORS})
  # A parent project with no build type would otherwise get a library that is not optimised.
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O3>)
  # Square roots vectorise only where they need not set errno.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-fno-math-errno>")
  # GCC would otherwise jam the loop over a row's entries into the loop over a panel's columns,
  # which then stays scalar.
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-loop-unroll-and-jam>)
endfunction()

# Compiles the target's sources against one backend: cpu or cuda (src/backend/backend.hpp).
function(goku_use_backend target backend)
  goku_configure(${target})
  string(TOUPPER ${backend} upper)
  target_compile_definitions(${target} PRIVATE GOKU_BACKEND=${backend} GOKU_BACKEND_${upper})
endfunction()

# Has nvcc compile the target's sources. A source's language is a property of the directory, so a
# target of this kind needs a CMakeLists.txt of its own.
function(goku_use_nvcc target)
  goku_use_backend(${target} cuda)
  get_target_property(sources ${target} SOURCES)
  set_source_files_properties(${sources} PROPERTIES LANGUAGE CUDA)
  set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY Static)
  # CMake 3.25.1 does not know nvcc's flag for C++20.
  target_compile_options(${target} PRIVATE
    -std=c++20 --extended-lambda --expt-relaxed-constexpr -Xcompiler=-Wall,-Wextra)
  # The PTX has its multiply-adds fused already. If ptxas fused more, a GPU would round differently
  # from the PTX executor in tests/ptx, on which the tests run.
  target_compile_options(${target} PRIVATE -Xptxas=--fmad=false)
endfunction()
