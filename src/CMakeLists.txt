find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_path(GOKU_SPECTRA_INCLUDE_DIR Spectra/SymEigsSolver.h REQUIRED)
find_path(GOKU_AMD_INCLUDE_DIR amd.h PATH_SUFFIXES suitesparse REQUIRED)
find_library(GOKU_AMD_LIBRARY amd REQUIRED)
# goku links Qhull's shared library, since the static library that Debian builds cannot go into a
# shared object.
find_package(Qhull REQUIRED NO_MODULE)

goku_module(core CPU input_checks.cpp options.cpp solver_log.cpp)
goku_module(backend
  PORTABLE operations.cpp
  CPU cpu/arrays.cpp cpu/backend.cpp cpu/grouping.cpp cpu/matrix_product.cpp cpu/panel_algebra.cpp
    cpu/sort.cpp cpu/threads.cpp
  CUDA cuda/grouping.cpp cuda/layouts.cpp)
goku_module(graph
  PORTABLE adjacency.cpp arcs.cpp batch.cpp blocks.cpp breadth_first.cpp components.cpp edges.cpp forest.cpp
    input.cpp long_input.cpp rooted_forest.cpp similarity.cpp
  CPU editable.cpp)
goku_module(linalg
  PORTABLE boundary.cpp distributed.cpp laplacian.cpp plan.cpp probe_solver.cpp refinement.cpp reweighting.cpp
    solver.cpp system.cpp
    cg/bounded.cpp cg/spectral_gap.cpp
    direct/elimination.cpp direct/selected_inverse.cpp
    eigen/eigenpairs.cpp eigen/fiedler_guide.cpp eigen/lobpcg.cpp eigen/operator.cpp eigen/preconditioner.cpp
    eigen/rough_guide.cpp eigen/small_components.cpp eigen/small_sparse/pairs.cpp
    multigrid/aggregation.cpp multigrid/level_recipe.cpp multigrid/levels.cpp
  CPU direct/factor.cpp direct/factor_inverse.cpp direct/fronts.cpp direct/ordering.cpp
    direct/pattern.cpp direct/peeling.cpp direct/schedule.cpp direct/substitution.cpp eigen/inertia.cpp eigen/shift_invert.cpp)
goku_module(analysis
  PORTABLE batch/measures.cpp
    curvature/forman.cpp metrics/compare.cpp metrics/quadratic_form.cpp metrics/spectrum.cpp
    encodings/laplacian_encoding.cpp encodings/random_walk_encoding.cpp encodings/walk_matrix.cpp
    neighbours/neighbours.cpp neighbours/nn_descent.cpp neighbours/points.cpp
    resistance/edge_resistances.cpp resistance/gain_sketch.cpp resistance/local_resistances.cpp
    resistance/pair_resistances.cpp resistance/probe_verdict.cpp resistance/projections.cpp resistance/rough_verifier.cpp
    resistance/sketch.cpp resistance/total_resistance.cpp
  CPU curvature/forman_by_hub.cpp curvature/forman_counter.cpp curvature/forman_tracker.cpp curvature/ollivier.cpp
    curvature/transport.cpp diagnosis/diagnose.cpp diagnosis/hops.cpp diagnosis/worst_nodes.cpp on_host.cpp
  CUDA curvature/cuda/forman_by_edge.cpp resistance/cuda/small_inverses.cpp)
goku_module(sparsify
  PORTABLE likelihood.cpp sample.cpp sparsify.cpp uss.cpp
  CPU budget.cpp)
# method.cpp comes last, after the methods that it calls.
goku_module(rewire
  PORTABLE complete.cpp draws.cpp edit.cpp expander.cpp fosr.cpp laser/laser.cpp gtr/exact.cpp gtr/gtr.cpp gtr/sketched.cpp
    goku/balance.cpp goku/densify.cpp goku/goku.cpp goku/picker.cpp goku/pull.cpp goku/spread.cpp
    hierarchy/clusters.cpp hierarchy/hierarchy.cpp hierarchy/together.cpp
    swap/bridges.cpp swap/cycles.cpp swap/swap.cpp swap/swaps.cpp
    batch/dense.cpp batch/rewire_batch.cpp rewiring.cpp method.cpp
  CPU borf.cpp catalog.cpp protection.cpp sdrf.cpp warnings.cpp goku/budget.cpp laser/local_orbits.cpp
    delaunay/delaunay.cpp delaunay/pca.cpp delaunay/triangulation.cpp)
goku_module(recommend
  PORTABLE backend_predictor.cpp columns.cpp propagation.cpp ridge.cpp
  CPU candidates.cpp choice.cpp targets.cpp trials.cpp)
goku_module(api
  PORTABLE backend_calls.cpp
  CPU calls.cpp context.cpp engine.cpp reference_calls.cpp tool_options.cpp)
goku_units(cpu_units CPU)
goku_join(goku_dense_units reference
  reference/arcs.cpp reference/batch.cpp reference/definitions.cpp reference/densify.cpp reference/graph.cpp
  reference/measures.cpp reference/pull.cpp reference/rewire.cpp reference/sample.cpp reference/sparsify.cpp
  reference/tools.cpp reference/walks.cpp)
goku_join(goku_dense_units dense
  backend/cpu/dense.cpp linalg/eigen/lanczos_record.cpp linalg/eigen/largest_pair.cpp
  linalg/eigen/rayleigh_ritz.cpp)

function(goku_add_host_objects target)
  add_library(${target} OBJECT ${ARGN})
  goku_use_backend(${target} cpu)
  target_compile_definitions(${target} PRIVATE EIGEN_DONT_PARALLELIZE)
  target_link_libraries(${target} PRIVATE OpenMP::OpenMP_CXX Eigen3::Eigen Qhull::qhull_r)
endfunction()

# The arena is a target of its own, since the tests build goku_cpu again under the sanitizers, with
# another arena whose blocks the sanitizers can check.
goku_add_host_objects(goku_cpu ${cpu_units})
target_include_directories(goku_cpu SYSTEM PRIVATE ${GOKU_AMD_INCLUDE_DIR})
target_link_libraries(goku_cpu PRIVATE ${GOKU_AMD_LIBRARY})
goku_add_host_objects(goku_arena backend/cpu/arena.cpp)
goku_add_host_objects(goku_dense ${goku_dense_units} reference/dense.cpp)
target_include_directories(goku_dense SYSTEM PRIVATE ${GOKU_SPECTRA_INCLUDE_DIR})
goku_add_host_objects(goku_without_cuda api/without_cuda.cpp)
target_compile_definitions(goku_without_cuda PRIVATE GOKU_WHY_NO_CUDA="${GOKU_WHY_NO_CUDA}")

add_library(goku
  $<TARGET_OBJECTS:goku_cpu> $<TARGET_OBJECTS:goku_arena> $<TARGET_OBJECTS:goku_dense>)
add_library(goku::goku ALIAS goku)
goku_configure(goku)
target_compile_features(goku PUBLIC cxx_std_20)
target_include_directories(goku PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(goku PRIVATE OpenMP::OpenMP_CXX Qhull::qhull_r ${GOKU_AMD_LIBRARY})

if(GOKU_CUDA)
  add_subdirectory(${PROJECT_SOURCE_DIR}/kernels ${PROJECT_BINARY_DIR}/kernels)
  target_sources(goku PRIVATE $<TARGET_OBJECTS:goku_kernels> $<TARGET_OBJECTS:goku_cuda_calls>)
  set_target_properties(goku PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(goku PRIVATE ${goku_cuda_runtime} ${CMAKE_DL_LIBS})
else()
  target_sources(goku PRIVATE $<TARGET_OBJECTS:goku_without_cuda>)
endif()
