# Joins test files eight to a translation unit, so names must not repeat within a list.
function(goku_join_tests result name)
  set(units "")
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/tests/)
  list(LENGTH ARGN count)
  math(EXPR last "${count} - 1")
  foreach(first RANGE 0 ${last} 8)
    list(SUBLIST ARGN ${first} 8 files)
    goku_join(units ${name}_test_${first} ${files})
  endforeach()
  set(${result} ${units} PARENT_SCOPE)
endfunction()

# For test code that holds no hot loop, where optimising would cost more time than it saves.
function(goku_configure_test target)
  goku_configure(${target})
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE goku_test_support)
endfunction()

# Tests run side by side, some on more threads than there are cores, so threads must not spin.
set(goku_test_environment OMP_WAIT_POLICY=passive)

function(goku_discover_tests target prefix label)
  gtest_discover_tests(${target} TEST_PREFIX ${prefix}. NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
    EXTRA_ARGS ${ARGN} PROPERTIES LABELS ${label} ENVIRONMENT ${goku_test_environment} TIMEOUT 600
    ${goku_test_properties})
endfunction()

# CTest sees the first variant test by test, and each further one as a whole.
function(goku_add_suite target label first)
  goku_discover_tests(${target} ${label} ${label} --variant=${first})
  goku_add_variants(${target} ${label} ${ARGN})
endfunction()

function(goku_add_variants target label)
  foreach(variant IN LISTS ARGN)
    add_test(NAME ${label}.${variant} COMMAND ${target} --variant=${variant} --gtest_brief=1)
    set_tests_properties(${label}.${variant} PROPERTIES
      LABELS ${label} SKIP_RETURN_CODE 77 COST 100 ENVIRONMENT ${goku_test_environment} TIMEOUT 600
    ${goku_test_properties})
  endforeach()
endfunction()

# Shows in CTest's summary that a suite could not be built.
function(goku_add_skipped label reason)
  add_test(NAME ${label} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
  set_tests_properties(${label} PROPERTIES LABELS ${label} SKIP_REGULAR_EXPRESSION skipped)
endfunction()
