#pragma once

// Work runs as soon as it is queued. Streams only record which pieces of work a GPU could have
// overlapped.

#include <cstdint>

/// What a cudaStream_t points to.
struct CUstream_st {
  int gpu = 0;
  /// Each GPU's null stream waits for its blocking streams, and they for it.
  bool is_null = false;
  bool blocking = true;
  bool destroyed = false;
  /// Whether it is being captured into a graph. The executor then refuses all work on it.
  bool capturing = false;
  /// The last work that the host knows to have finished.
  std::uint64_t finished = 0;
};

namespace goku::ptx {

/// A launch, a copy, an allocation or a library's call.
struct Work {
  const CUstream_st* stream = nullptr;
  std::uint64_t number = 0;
};

/// The work that is running.
inline Work work;
/// The calling thread's current GPU.
int& current_gpu();

CUstream_st* create_stream(bool blocking);
/// The stream behind a handle, which may be null.
CUstream_st& find_stream(CUstream_st* handle);

void start_work(CUstream_st* handle);
/// Whether a GPU must finish `earlier` before the work that is running.
bool precedes_work(const Work& earlier);

void synchronize(CUstream_st* handle);
void synchronize_gpu();

}  // namespace goku::ptx
