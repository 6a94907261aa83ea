// Scan, select and sort, by CUB. They share one file because CUB is slow to compile.

#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <utility>

#include "kernels/backend.hpp"
#include "kernels/check.hpp"

namespace goku::cuda {
namespace {

/// CUB's protocol: a call with no storage says how much the real call needs.
template <class Call>
void with_storage(Backend& backend, const char* what, const Call& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), what);
  // The storage of a large sort is freed afterwards. Only small storage is worth keeping.
  Scratch passing;
  Scratch& scratch = bytes <= std::size_t{1} << 20 ? backend.cub_storage : passing;
  check(call(scratch.reserve<std::byte>(backend, larger<Index>(Index(bytes), 1)), bytes), what);
}

}  // namespace

void Backend::exclusive_scan(const Buffer<Index>& values) {
  if (values.empty()) return;
  with_storage(*this, "a scan", [&](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(storage, bytes, values.data(), values.data(),
                                         values.size(), stream_);
  });
}

Buffer<Id> Backend::select(const Buffer<std::uint8_t>& flags) {
  if (flags.empty()) return {};
  const Buffer<Id> room(allocate(flags.size() * sizeof(Id)), flags.size());
  const Buffer<Index> found(allocate(sizeof(Index)), 1);
  with_storage(*this, "a selection", [&](void* storage, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(storage, bytes, thrust::counting_iterator<Id>(0),
                                      flags.data(), room.data(), found.data(), flags.size(),
                                      stream_);
  });
  Index count = 0;
  copy_to_host(&count, found.data(), sizeof count);
  return room.slice(0, count);
}

void Backend::sort(Buffer<Key>& keys, Buffer<Id>& values, int bits) {
  const Index count = keys.size();
  if (count < 2 || bits == 0) return;
  const Buffer<Key> spare_keys(allocate(count * sizeof(Key)), count);
  const Buffer<Id> spare_values(allocate(count * sizeof(Id)), count);
  cub::DoubleBuffer<Key> both_keys(keys.data(), spare_keys.data());
  cub::DoubleBuffer<Id> both_values(values.data(), spare_values.data());
  with_storage(*this, "a sort", [&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(storage, bytes, both_keys, both_values, count, 0, bits,
                                           stream_);
  });
  if (both_keys.Current() != keys.data()) keys = spare_keys;
  if (both_values.Current() != values.data()) values = spare_values;
}

}  // namespace goku::cuda
