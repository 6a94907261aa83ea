#pragma once

// Every algorithm is compiled once for each backend, into the namespace goku::GOKU_BACKEND.
// A backend provides what is listed here. Work is queued in order; only reads from it block.
//
//   class Backend
//     allocate(bytes), copy_to_host, copy_from_host, synchronize
//     start_copy_to_host, finish_copy  a read that waits only if nothing else has since its start
//     repeat(recording, launches)      launches(), which must queue the same work each time, and
//                                      neither allocate nor read
//     exclusive_scan(values)           in place
//     select(flags)                    the positions of the set flags, increasing
//     sort(keys, values, bits)         stable, by keys below 2^bits; may rebind both buffers
//     invert(n, matrix)                a positive definite matrix, in place; false if it is not
//     diagonalize(n, matrices, values) a batch of symmetric matrices; rows become eigenvectors
//                                      unless a fourth argument is false
//     memory, progress, ranks          a MemoryPlan, a Reporter and the Ranks that share the work
//     solves                           a SolverLog of the current call
//     direct                           ContextOptions::direct
//     kStepsPerCheck                   how many steps an iteration takes between reads
//
//   for_each(backend, count, f)                     f(i)
//   for_cells<W>(backend, rows, f)                  f(row, column)
//   sum_columns<W>(backend, rows, f, then)          then(column, Σ_row f(row, column))
//   sum_rows<T, W>(backend, rows, term, finish)     finish(row, column, Σ term(row, entry, column))
//   sum_rows<T, W>(backend, rows, term, finish, then)   and then(column, Σ_row finish(…))
//   sum_flows(backend, rows, flow, finish, then…)   sum_rows with a Flow; finish must not write x
//   sum_runs(backend, count, begin, term, finish)   finish(k, Σ term(i) for begin(k) ≤ i <
//                                                   begin(k + 1)), with no Rows to set up
//   sum_terms(backend, count, length, term, finish) finish(i, Σ_j term(i, j))
//   multiply_panels(backend, left, right, out, scale)   out = leftᵀ·scale·right, row-major
//   combine_panels(backend, inputs, factors, outputs, adds)   outputs = inputs·factors, or +=; the
//                                                   factors are row-major, and no output is an
//                                                   input
//   group_by, run_offsets                           as operations.hpp declares them
//   library_product(backend, matrix, x, y)          a call that sets y = Ax by cuSPARSE, or null
//   atomic_load, _store, _add, _min, _max, _exchange, _compare_exchange     on integers
//
// The order of every floating-point sum depends on the sizes alone, never on the threads.

#ifdef GOKU_BACKEND_CPU
#include "backend/cpu/atomics.hpp"
#include "backend/cpu/backend.hpp"
#include "backend/cpu/loops.hpp"
#include "backend/cpu/panel_algebra.hpp"
#else
#include "kernels/atomics.cuh"
#include "kernels/backend.hpp"
#include "kernels/library_product.cuh"
#include "kernels/loops.cuh"
#include "kernels/panel_algebra.cuh"
#include "kernels/panel_product.cuh"
#include "kernels/row_sums.cuh"
#endif

#include "backend/operations.hpp"
