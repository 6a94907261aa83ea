include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(goku_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/goku)
install(TARGETS goku EXPORT goku_targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/goku TYPE INCLUDE)
install(EXPORT goku_targets NAMESPACE goku:: FILE goku-targets.cmake DESTINATION ${goku_package_dir})

configure_file(cmake/goku-config.cmake.in goku-config.cmake @ONLY)
# A later release of goku works with every program that an earlier release did.
write_basic_package_version_file(goku-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/goku-config.cmake ${PROJECT_BINARY_DIR}/goku-config-version.cmake
  DESTINATION ${goku_package_dir})
if(GOKU_CUDA)
  file(REAL_PATH ${CUDA_cudart_static_LIBRARY} goku_runtime_file)
  install(FILES ${goku_runtime_file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/goku)
endif()
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/goku)

if(TARGET goku_io)
  install(TARGETS goku_io EXPORT goku_io_targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT goku_io_targets NAMESPACE goku:: FILE goku-io-targets.cmake
    DESTINATION ${goku_package_dir})
endif()

set(goku_programs goku_command)
if(goku_with_mpi)
  install(TARGETS goku_mpi EXPORT goku_mpi_targets)
  install(EXPORT goku_mpi_targets NAMESPACE goku:: FILE goku-mpi-targets.cmake
    DESTINATION ${goku_package_dir})
  list(APPEND goku_programs goku_mpi_command)
endif()

if(goku_with_petsc)
  install(TARGETS goku_partition EXPORT goku_partition_targets)
  install(EXPORT goku_partition_targets NAMESPACE goku:: FILE goku-partition-targets.cmake
    DESTINATION ${goku_package_dir})
endif()

if(GOKU_BUILD_COMMAND)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH goku_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(${goku_programs} PROPERTIES INSTALL_RPATH $ORIGIN/${goku_to_lib})
  endif()
  install(TARGETS ${goku_programs})
endif()
