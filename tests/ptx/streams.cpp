#include "tests/ptx/streams.hpp"

#include <deque>

#include "tests/ptx/machine.hpp"
#include "tests/ptx/races.hpp"

namespace goku::ptx {
namespace {

/// No stream is ever removed, so that the use of a destroyed stream can be detected.
std::deque<CUstream_st>& streams() {
  static auto& all = *new std::deque<CUstream_st>;
  return all;
}

bool wait_for_each_other(const CUstream_st& a, const CUstream_st& b) {
  return &a == &b || (a.gpu == b.gpu && a.blocking && b.blocking && (a.is_null || b.is_null));
}

}  // namespace

int& current_gpu() {
  thread_local int gpu = 0;
  return gpu;
}

CUstream_st* create_stream(bool blocking) {
  return &streams().emplace_back(CUstream_st{.gpu = current_gpu(), .blocking = blocking});
}

CUstream_st& find_stream(CUstream_st* handle) {
  // 1 is cudaStreamLegacy, the null stream's other name.
  if (reinterpret_cast<std::uintptr_t>(handle) > 1) {
    if (handle->destroyed) fault("use of a stream that was destroyed");
    return *handle;
  }
  for (CUstream_st& stream : streams()) {
    if (stream.is_null && stream.gpu == current_gpu()) return stream;
  }
  return streams().emplace_back(CUstream_st{.gpu = current_gpu(), .is_null = true});
}

void start_work(CUstream_st* handle) {
  work = {&find_stream(handle), work.number + 1};
  if (work.stream->capturing) fault("work on a stream that is being captured");
  timeline.start_work();
}

bool precedes_work(const Work& earlier) {
  return earlier.number <= earlier.stream->finished ||
         wait_for_each_other(*earlier.stream, *work.stream);
}

void synchronize(CUstream_st* handle) {
  ++counts().synchronizations;
  const CUstream_st& awaited = find_stream(handle);
  for (CUstream_st& stream : streams()) {
    if (wait_for_each_other(stream, awaited)) stream.finished = work.number;
  }
}

void synchronize_gpu() {
  ++counts().waits_for_all_streams;
  ++counts().synchronizations;
  for (CUstream_st& stream : streams()) {
    if (stream.gpu == current_gpu()) stream.finished = work.number;
  }
}

}  // namespace goku::ptx
