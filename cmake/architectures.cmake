# The CUDA architectures to compile for: those of the GPUs that are present, or else one of each
# generation from Turing on that nvcc knows. The newest also gets PTX, which the driver compiles for
# later GPUs.
function(goku_default_architectures result nvcc)
  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  list(SORT known COMPARE NATURAL)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE present RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(present "")
  endif()
  string(REPLACE "." "" present "${present}")
  string(REGEX MATCHALL "[0-9]+" present "${present}")

  set(chosen "")
  foreach(gpu IN LISTS present)
    # A GPU that is newer than nvcc gets the newest that nvcc has.
    set(nearest "")
    foreach(architecture IN LISTS known)
      if(architecture GREATER_EQUAL 75 AND architecture LESS_EQUAL gpu)
        set(nearest ${architecture})
      endif()
    endforeach()
    list(APPEND chosen ${nearest})
  endforeach()
  if(NOT chosen)
    # Machine code runs on every later minor version: 8.0's on 8.6 and 8.9.
    set(chosen ${known})
    list(FILTER chosen INCLUDE REGEX "^(75|[89]0|[1-9][0-9]0)$")
  endif()
  list(REMOVE_DUPLICATES chosen)
  list(SORT chosen COMPARE NATURAL)
  list(POP_BACK chosen newest)
  list(TRANSFORM chosen APPEND -real)
  set(${result} ${chosen} ${newest} PARENT_SCOPE)
endfunction()
