# The extension module goku._core. pip builds it, as pyproject.toml says.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS
  src/compare.cpp src/diagnose.cpp src/files.cpp src/module.cpp src/recommend.cpp src/results.cpp
  src/rewire.cpp src/tools.cpp)
goku_configure(_core)
target_compile_definitions(_core PRIVATE GOKU_CUDA=$<BOOL:${GOKU_CUDA}>)
target_link_libraries(_core PRIVATE goku goku_cli goku_io goku_page)
# PyTorch and CuPy bring CUDA runtimes of their own, which must not be confused with this one.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS _core LIBRARY DESTINATION goku)

add_custom_command(TARGET _core POST_BUILD COMMAND Python::Interpreter -I
  ${CMAKE_CURRENT_SOURCE_DIR}/goku/_catalog.py $<TARGET_FILE_DIR:_core>)
install(FILES $<TARGET_FILE_DIR:_core>/_catalog.pyi DESTINATION goku)
