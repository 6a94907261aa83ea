# Parsing headers and starting nvcc cost more than compiling most source files does, so a module is
# compiled as one unit.
option(GOKU_JOIN_SOURCES "Compile each module's files together, which is about three times quicker" ON)

# Appends to the list `result` a generated unit that includes these files, which are named from the
# current folder. UNITY_BUILD does not cover CUDA, and its absolute paths defeat ccache.
function(goku_join result name)
  set(files "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    list(APPEND files ${file})
  endforeach()
  if(GOKU_JOIN_SOURCES)
    # The unit goes in the compiler's working folder, so that ccache sees the same path in every
    # kind of build.
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/goku-joined/${name}.cpp)
    if(CMAKE_GENERATOR MATCHES Ninja)
      set(unit ${CMAKE_BINARY_DIR}/goku-joined/${name}.cpp)
    endif()
    set(includes "")
    foreach(file IN LISTS files)
      cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(APPEND includes "#include \"${file}\"\n")
    endforeach()
    file(CONFIGURE OUTPUT ${unit} CONTENT "${includes}")
    list(APPEND ${result} ${unit})
  else()
    list(APPEND ${result} ${files})
  endif()
  set(${result} ${${result}} PARENT_SCOPE)
endfunction()

# goku_module(FOLDER [PORTABLE FILE...] [CPU FILE...] [CUDA FILE...]) lists a folder of src/. Portable
# files are compiled for both backends. CPU files include those that belong to no backend.
function(goku_module folder)
  cmake_parse_arguments(PARSE_ARGV 1 listed "" "" "PORTABLE;CPU;CUDA")
  foreach(backend CPU CUDA)
    set(files ${listed_${backend}} ${listed_PORTABLE})
    list(TRANSFORM files PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/)
    set(goku_${folder}_${backend} ${files} PARENT_SCOPE)
  endforeach()
  set(goku_modules ${goku_modules} ${folder} PARENT_SCOPE)
endfunction()

# Sets `result` to the library's translation units for one backend: CPU or CUDA.
function(goku_units result backend)
  set(units "")
  foreach(module IN LISTS goku_modules)
    if(goku_${module}_${backend})
      string(TOLOWER ${module}_${backend} name)
      goku_join(units ${name} ${goku_${module}_${backend}})
    endif()
  endforeach()
  set(${result} ${units} PARENT_SCOPE)
endfunction()
