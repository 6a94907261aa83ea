#include "tests/ptx/fatbin.hpp"

#include <fatbinary_section.h>
#include <lz4.h>
#include <zstd.h>

#include <cstdint>

#include "tests/ptx/machine.hpp"

namespace goku::ptx {
namespace {

// NVIDIA does not document these two structs. They are as CUDA 12.6 to 13.0 write them.
struct Header {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t bytes;
};

struct Entry {
  static constexpr std::uint16_t kPtx = 1;
  static constexpr std::uint64_t kLz4 = 0x2000;
  static constexpr std::uint64_t kZstd = 0x8000;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t padded_bytes;
  std::uint32_t compressed_bytes;
  std::uint32_t unused[2];
  std::uint32_t architecture;
  std::uint32_t name[2];
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t plain_bytes;
};

std::string contents(const Entry& entry) {
  const char* stored = reinterpret_cast<const char*>(&entry) + entry.header_bytes;
  if ((entry.flags & (Entry::kLz4 | Entry::kZstd)) == 0) return {stored, entry.padded_bytes};
  std::string plain(entry.plain_bytes, '\0');
  const std::size_t size =
      (entry.flags & Entry::kZstd) != 0
          ? ZSTD_decompress(plain.data(), plain.size(), stored, entry.compressed_bytes)
          : LZ4_decompress_safe(stored, plain.data(), int(entry.compressed_bytes),
                                int(plain.size()));
  if (size != plain.size()) fault("cannot decompress an object's PTX");
  return plain;
}

}  // namespace

std::string extract_ptx(const void* wrapper) {
  const auto* start =
      reinterpret_cast<const char*>(static_cast<const __fatBinC_Wrapper_t*>(wrapper)->data);
  const auto& header = *reinterpret_cast<const Header*>(start);
  if (header.magic != 0xBA55ED50) fault("an object's fat binary has an unknown format");
  const Entry* oldest = nullptr;
  for (std::size_t at = 0; at < header.bytes;) {
    const auto* entry = reinterpret_cast<const Entry*>(start + header.header_bytes + at);
    at += entry->header_bytes + entry->padded_bytes;
    if (entry->kind != Entry::kPtx) continue;
    if (oldest == nullptr || entry->architecture < oldest->architecture) oldest = entry;
  }
  return oldest != nullptr ? contents(*oldest) : "";
}

}  // namespace goku::ptx
