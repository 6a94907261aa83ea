// One fault of each kind, which the executor must catch, beside the same code without it.

#include <cusolverDn.h>
#include <gtest/gtest.h>

#include "tests/ptx/machine.hpp"
#include "tests/ptx/test_arrays.cuh"

namespace goku::ptx {
namespace {

__global__ void copy(const int* from, int* to) { to[threadIdx.x] = from[threadIdx.x]; }

__global__ void reverse(int* values, bool waits) {
  extern __shared__ int held[];
  held[threadIdx.x] = values[threadIdx.x];
  if (waits) __syncthreads();
  values[threadIdx.x] = held[blockDim.x - 1 - threadIdx.x];
}

__global__ void read_shared(int* out, int place) {
  __shared__ int held[64];
  held[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = held[place];
}

__global__ void swap_in_warp(int* values, bool waits) {
  __shared__ int held[32];
  held[threadIdx.x] = values[threadIdx.x];
  if (waits) __syncwarp();
  values[threadIdx.x] = held[threadIdx.x ^ 1];
}

__global__ void wait_below(unsigned threads) {
  if (threadIdx.x < threads) __syncthreads();
}

__global__ void shuffle_below(int* out, unsigned threads) {
  if (threadIdx.x < threads) out[threadIdx.x] = __shfl_xor_sync(~0U, int(threadIdx.x), 16);
}

__global__ void count_plainly(int* total) { ++*total; }

__global__ void count_atomically(int* total, int* seen) {
  atomicAdd(total, 1);
  if (seen != nullptr) seen[blockIdx.x] = *total;
}

/// The second block to count reads what the first wrote.
__global__ void hand_over(int* values, int* count, bool orders, bool waits) {
  if (threadIdx.x == 40) values[blockIdx.x] = 1;
  if (waits) __syncthreads();
  if (threadIdx.x != 0) return;
  int earlier = 0;
  if (orders) {
    asm volatile("atom.acq_rel.gpu.add.u32 %0, [%1], 1;" : "=r"(earlier) : "l"(count) : "memory");
  } else {
    earlier = atomicAdd(count, 1);
  }
  if (earlier == 2) values[2] = values[0] + 1;
}

/// Each block reads its own value and values[1], and block 1 then writes values[1].
__global__ void read_then_write(int* values, int* sums) {
  sums[blockIdx.x] = values[blockIdx.x] + values[1];
  if (blockIdx.x == 1) values[1] = 7;
}

__global__ void set_bytes(char* bytes) { bytes[threadIdx.x] = 1; }

__global__ void index_local(int* values, int place) {
  int own[20];
  for (int i = 0; i < 20; ++i) own[i] = values[i];
  values[0] = own[place];
}

__global__ void sine(float* value) { *value = __sinf(*value); }

void run_copy(const int* from, int* to, int count, cudaStream_t stream = nullptr) {
  copy<<<1, count, 0, stream>>>(from, to);
}

int* ones(int count) { return put(std::vector(count, 1)); }

// A launch's commas cannot stand inside a macro's argument.
template <class... Parameters, class... Arguments>
void run(void (*kernel)(Parameters...), int blocks, int threads, Arguments... arguments) {
  kernel<<<blocks, threads, threads * sizeof(int)>>>(arguments...);
}

TEST(Faults, OutOfBounds) {
  run_copy(ones(8), ones(8), 8);
  EXPECT_DEATH(run_copy(ones(8), ones(9), 9),
               "out of bounds: 4 bytes at offset 32 of 32.*ld.global.*copy");
  EXPECT_DEATH(run_copy(ones(8), ones(8) - 1, 8), "out of bounds: 4 bytes at offset -4");
  EXPECT_DEATH(run(read_shared, 1, 64, ones(64), 1000), "out of bounds.*shared memory");
  run(index_local, 1, 1, ones(20), 19);
  EXPECT_DEATH(run(index_local, 1, 1, ones(20), 20), "out of bounds.*local memory");
  EXPECT_DEATH(get(ones(8), 9), "out of bounds");
}

TEST(Faults, Misalignment) {
  auto* odd = reinterpret_cast<int*>(reinterpret_cast<char*>(ones(8)) + 2);
  EXPECT_DEATH(run_copy(odd, ones(1), 1), "misaligned");
}

TEST(Faults, UseAfterFree) {
  int* freed = ones(8);
  cudaFree(freed);
  EXPECT_DEATH(run_copy(freed, ones(8), 8), "use after free");
  EXPECT_DEATH(cudaFree(freed), "use after free");
}

TEST(Faults, UnwrittenMemory) {
  int* half = unwritten<int>(8);
  run_copy(ones(4), half, 4);
  run_copy(half, ones(4), 4);
  EXPECT_DEATH(run_copy(half, ones(8), 8), "thread 4 reads unwritten global memory");
  EXPECT_DEATH(get(half, 8), "reads unwritten memory, at offset 16");
  run(read_shared, 1, 32, ones(32), 31);
  EXPECT_DEATH(run(read_shared, 1, 32, ones(32), 32), "unwritten shared memory");
}

TEST(Faults, MemoryOfTheOtherSide) {
  EXPECT_DEATH(*static_cast<volatile int*>(ones(1)) = 2, "host access to device memory");
  const int on_host = 1;
  EXPECT_DEATH(run_copy(&on_host, ones(1), 1), "is not in device memory");
  EXPECT_DEATH(cudaMemcpy(ones(1), &on_host, 4, cudaMemcpyDeviceToHost), "direction");
}

TEST(Faults, Divergence) {
  run(wait_below, 1, 64, 64U);
  run(wait_below, 1, 64, 0U);
  EXPECT_DEATH(run(wait_below, 1, 64, 32U), "divergent barrier: 32 of 64");
  EXPECT_DEATH(run(wait_below, 1, 64, 63U), "divergent barrier: 63 of 64");
  run(shuffle_below, 1, 32, ones(32), 32U);
  EXPECT_DEATH(run(shuffle_below, 1, 32, ones(32), 20U), "divergent shuffle");
}

TEST(Faults, AMissingBarrier) {
  int* values = put<int>({1, 2, 3, 4});
  run(reverse, 1, 4, values, true);
  EXPECT_EQ(get(values, 4), (std::vector{4, 3, 2, 1}));
  EXPECT_DEATH(run(reverse, 1, 4, values, false), "race in shared memory");
  // The lanes of a warp need not run in step.
  run(swap_in_warp, 1, 4, values, true);
  EXPECT_EQ(get(values, 4), (std::vector{3, 4, 1, 2}));
  EXPECT_DEATH(run(swap_in_warp, 1, 4, values, false), "race in shared memory");
}

TEST(Faults, AForgottenAtomic) {
  int* total = ones(1);
  run(count_atomically, 3, 50, total, static_cast<int*>(nullptr));
  run(count_plainly, 1, 1, total);
  EXPECT_EQ(get(total, 1)[0], 152);
  EXPECT_DEATH(run(count_plainly, 1, 2, total), "race in global memory.*of this block");
  EXPECT_DEATH(run(count_plainly, 2, 1, total), "race in global memory.*of another block");
  EXPECT_DEATH(run(count_atomically, 2, 1, total, ones(2)), "race in global memory");
}

TEST(Faults, AHandOverBetweenBlocksWithoutItsOrderOrItsBarrier) {
  int* values = ones(3);
  run(hand_over, 2, 64, values, ones(1), true, true);
  EXPECT_EQ(get(values, 3)[2], 2);
  EXPECT_DEATH(run(hand_over, 2, 64, values, ones(1), false, true), "race in global memory");
  EXPECT_DEATH(run(hand_over, 2, 64, values, ones(1), true, false), "race in global memory");
}

TEST(Faults, AWriteAfterAnotherThreadsRead) {
  EXPECT_DEATH(run(read_then_write, 2, 1, ones(2), ones(2)), "race in global memory");
  // Neighbouring bytes do not race.
  char* bytes = put(std::vector<char>(8));
  run(set_bytes, 1, 8, bytes);
  EXPECT_EQ(get(bytes, 8), std::vector<char>(8, 1));
}

TEST(Faults, TwoStreamsWithNoWait) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  int* values = ones(4);
  run_copy(ones(4), values, 4, stream);
  EXPECT_DEATH(get(values, 4), "race between streams");
  cudaStreamSynchronize(stream);
  EXPECT_EQ(get(values, 4), std::vector(4, 1));
}

TEST(Faults, FreeingOnAnotherGpu) {
  const auto free_elsewhere = [](void* memory) {
    cudaSetDevice(1);
    cudaFreeAsync(memory, nullptr);
  };
  EXPECT_DEATH(free_elsewhere(ones(1)), "memory of GPU 0 is used or freed on a stream of GPU 1");
}

TEST(Faults, AShortCusolverWorkspace) {
  cusolverDnHandle_t handle = nullptr;
  cusolverDnCreate(&handle);
  int length = 0;
  cusolverDnDpotrf_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, 2, nullptr, 2, &length);
  const auto factor = [&](int allocated, int claimed) {
    double* matrix = put<double>({4, 2, 2, 10});
    cusolverDnDpotrf(handle, CUBLAS_FILL_MODE_LOWER, 2, matrix, 2, unwritten<double>(allocated),
                     claimed, unwritten<int>(1));
    return get(matrix, 4)[3];
  };
  EXPECT_EQ(factor(length, length), 3);
  EXPECT_DEATH(factor(length - 1, length - 1), "short workspace");
  EXPECT_DEATH(factor(length - 1, length), "out of bounds");
  cusolverDnDestroy(handle);
}

TEST(Faults, AnUnknownOpcode) {
  EXPECT_DEATH(run(sine, 1, 1, put<float>({1})), "unknown opcode sin.approx.f32");
}

TEST(Faults, ABadLaunchIsAnError) {
  run(wait_below, 1, 1025, 0U);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidConfiguration);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST(Counts, AreThoseOfAKnownProgram) {
  const Counts before = counts();
  int* values = unwritten<int>(100);
  cudaMemsetAsync(values, 0, 400);
  run_copy(values, values + 50, 50);
  cudaStreamSynchronize(nullptr);
  EXPECT_EQ(counts().kernels - before.kernels, 2);
  EXPECT_EQ(counts().allocations - before.allocations, 1);
  EXPECT_EQ(counts().synchronizations - before.synchronizations, 2) << "cudaMalloc waits too";
  EXPECT_EQ(counts().bytes_moved - before.bytes_moved, 800);
}

}  // namespace
}  // namespace goku::ptx
