#include "io/formats/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#include "goku/error.hpp"
#include "goku/graph.hpp"
#include "io/text/text.hpp"
#include "io/text/text_reader.hpp"

namespace goku::io {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "\x93NUMPY";

// IEEE binary16, which C++20 lacks.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = (bits / 1024) % 32;
    const int fraction = bits % 1024;
    double magnitude = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
    if (exponent == 31) {
      magnitude = fraction == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
    }
    return bits >= 0x8000 ? -magnitude : magnitude;
  }
};

// The value of `key` in the header's Python dictionary, without its quotes or brackets.
std::string_view dictionary_value(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) return {};
  const std::string_view value = trim(header.substr(colon + 1));
  if (value.starts_with('(')) return value.substr(1, value.find(')') - 1);
  if (value.starts_with('\'') || value.starts_with('"')) {
    return value.substr(1, value.find(value.front(), 1) - 1);
  }
  return trim(value.substr(0, value.find_first_of(",}")));
}

}  // namespace

bool starts_as_npy(std::string_view extension, std::string_view bytes) {
  return extension == ".npy" || bytes.starts_with(kMagic);
}

NpyFile::NpyFile(InputFile file) : NpyFile(std::move(file.name), std::move(file.bytes), {}) {}

NpyFile NpyFile::header_of(const std::filesystem::path& path) {
  InputStream stream(path);
  std::string start;
  stream.read(start);
  NpyFile header(stream.name(), std::move(start), stream.size());
  header.bytes_.resize(header.data_start_);
  return header;
}

NpyFile NpyFile::slice(const std::filesystem::path& path, bool of_rows, std::int64_t first,
                       std::int64_t count) const {
  NpyFile part = *this;
  (of_rows ? part.rows_ : part.columns_) = count;
  (of_rows ? part.first_row_ : part.first_column_) = first;
  // If the slice consists of whole stored lines (rows, or columns in Fortran order), it is one
  // range of bytes. Otherwise it is a range of bytes in each stored line.
  const std::int64_t lines = column_major_ ? columns_ : rows_;
  const std::int64_t line = (column_major_ ? rows_ : columns_) * item_size_;
  const bool has_whole_lines = of_rows != column_major_;
  const std::int64_t step = has_whole_lines ? line : item_size_;
  part.bytes_.reserve(data_start_ + (part.rows_ * part.columns_ * item_size_) +
                      InputStream::kChunkSize);
  InputStream stream(path);
  for (std::int64_t k = 0; k < (has_whole_lines ? 1 : lines); ++k) {
    const std::size_t end = part.bytes_.size() + (count * step);
    stream.seek(static_cast<std::int64_t>(data_start_) + (k * line) + (first * step));
    while (part.bytes_.size() < end) {
      if (!stream.read(part.bytes_)) fail("has become shorter while it was being read");
    }
    part.bytes_.resize(end);
  }
  return part;
}

std::string NpyFile::place_of(std::int64_t position) const {
  return "[" + std::to_string(first_row_ + (position / columns_)) + ", " +
         std::to_string(first_column_ + (position % columns_)) + "]";
}

NpyFile::NpyFile(std::string name, std::string bytes, std::optional<std::int64_t> size)
    : name_(std::move(name)), bytes_(std::move(bytes)) {
  // The magic string, two bytes of version, and the header's length in two or four bytes.
  if (!bytes_.starts_with(kMagic)) fail("is not a .npy file, as numpy.save writes them");
  if (bytes_.size() < 12) fail("is truncated inside its header");
  const char version = bytes_[6];
  if (version < 1 || version > 3) fail("has an unknown .npy version");
  const std::size_t header_start = version == 1 ? 10 : 12;
  std::uint32_t header_size = 0;
  std::memcpy(&header_size, &bytes_[8], header_start - 8);
  data_start_ = header_start + header_size;
  if (data_start_ > bytes_.size()) fail("is truncated inside its header");

  const std::string_view header = std::string_view(bytes_).substr(header_start, header_size);
  parse_dtype(dictionary_value(header, "descr"));
  parse_shape(dictionary_value(header, "shape"));
  const std::string_view order = dictionary_value(header, "fortran_order");
  if (order != "True" && order != "False") fail("has no fortran_order in its header");
  column_major_ = order == "True";

  const auto data_size = size.value_or(std::ssize(bytes_)) - static_cast<std::int64_t>(data_start_);
  const std::string announced = std::to_string(rows_) + " by " + std::to_string(columns_);
  if (columns_ > 0 && data_size / item_size_ / columns_ < rows_) {
    fail("is truncated: its header announces " + announced + " values");
  }
  if (data_size != rows_ * columns_ * item_size_) {
    fail("goes on after the " + announced + " values that its header announces");
  }
}

void NpyFile::parse_dtype(std::string_view dtype) {
  constexpr std::array<std::string_view, 13> kRealTypes = {"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                                           "u4", "u8", "f2", "f4", "f8", "f16"};
  if (dtype.find_first_of("<>|=") != 0 ||
      std::ranges::find(kRealTypes, dtype.substr(1)) == kRealTypes.end()) {
    fail("has the dtype " + quote(dtype) + "; goku reads booleans, integers and real floats");
  }
  big_endian_ = dtype[0] == '>';
  kind_ = dtype[1];
  item_size_ = parse_number<int>(dtype.substr(2)).value_or(0);
}

void NpyFile::parse_shape(std::string_view shape) {
  const std::size_t comma = std::min(shape.find(','), shape.size());
  std::string_view second = trim(shape.substr(std::min(comma + 1, shape.size())));
  if (second.ends_with(',')) second.remove_suffix(1);
  rows_ = parse_number<std::int64_t>(trim(shape.substr(0, comma))).value_or(-1);
  is_vector_ = second.empty();
  columns_ = is_vector_ ? 1 : parse_number<std::int64_t>(second).value_or(-1);
  if (std::min(rows_, columns_) < 0 || std::max(rows_, columns_) > kMaxListed) {
    fail("has the shape " + quote(shape) + "; goku reads 1 or 2 dimensions of up to 2^40");
  }
}

template <class Stored, class T>
std::vector<T> NpyFile::convert() const {
  std::vector<T> result(rows_ * columns_);
  if (result.empty()) return result;
  const std::int64_t row_step = column_major_ ? 1 : columns_;
  const std::int64_t column_step = column_major_ ? rows_ : 1;
  for (std::int64_t row = 0; row < rows_; ++row) {
    for (std::int64_t column = 0; column < columns_; ++column) {
      const std::size_t position = (row * row_step) + (column * column_step);
      std::array<char, sizeof(Stored)> item{};
      std::memcpy(item.data(), &bytes_[data_start_ + (position * item.size())], item.size());
      if (big_endian_) std::ranges::reverse(item);
      using Wide = std::conditional_t<std::is_integral_v<Stored>, Stored, double>;
      const auto value = static_cast<Wide>(std::bit_cast<Stored>(item));
      result[(row * columns_) + column] = static_cast<T>(value);
    }
  }
  return result;
}

template <class T>
std::vector<T> NpyFile::values() const {
  if (kind_ == 'f') {
    if (item_size_ == 2) return convert<Half, T>();
    if (item_size_ == 4) return convert<float, T>();
    return item_size_ == 8 ? convert<double, T>() : convert<long double, T>();
  }
  if (kind_ == 'i') {
    if (item_size_ == 1) return convert<std::int8_t, T>();
    if (item_size_ == 2) return convert<std::int16_t, T>();
    return item_size_ == 4 ? convert<std::int32_t, T>() : convert<std::int64_t, T>();
  }
  if (item_size_ == 1) return convert<std::uint8_t, T>();
  if (item_size_ == 2) return convert<std::uint16_t, T>();
  return item_size_ == 4 ? convert<std::uint32_t, T>() : convert<std::uint64_t, T>();
}

template <class T>
std::vector<T> NpyFile::finite_values(std::string_view what) const {
  std::vector<T> all = values<T>();
  const auto bad = std::ranges::find_if(all, [](T value) { return !std::isfinite(value); });
  if (bad == all.end()) return all;
  fail(std::string(what) + " at " + place_of(bad - all.begin()) + " is not finite");
}

std::vector<std::uint64_t> NpyFile::ids() const {
  if (kind_ == 'b') fail("holds booleans, not node ids");
  if (kind_ == 'u' && item_size_ == 8) return convert<std::uint64_t, std::uint64_t>();
  const auto refuse = [&](std::size_t position, const char* problem) {
    fail("the node id at " + place_of(static_cast<std::int64_t>(position)) + " " + problem);
  };
  if (kind_ == 'i' && item_size_ == 8) {
    std::vector<std::uint64_t> all = convert<std::uint64_t, std::uint64_t>();
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!std::in_range<std::int64_t>(all[i])) refuse(i, "is negative");
    }
    return all;
  }
  // From this value upwards, the dtype cannot tell neighbouring integers apart.
  double inexact = 0x1p53;
  if (kind_ == 'f' && item_size_ <= 4) inexact = item_size_ == 2 ? 0x1p11 : 0x1p24;
  const std::vector<double> reals = values<double>();
  for (std::size_t i = 0; i < reals.size(); ++i) {
    if (reals[i] < 0) refuse(i, "is negative");
    if (std::floor(reals[i]) != reals[i]) refuse(i, "is not a whole number");
    if (reals[i] >= inexact) refuse(i, "may have been rounded; save the ids as integers");
  }
  return {reals.begin(), reals.end()};
}

void NpyFile::fail(const std::string& cause) const { throw InputError(name_ + ": " + cause); }

void check_npy_output(const std::filesystem::path& path) {
  // Streams, such as /dev/null, have no extension.
  if (path.has_extension() && extension_of(path) != ".npy") {
    throw InputError(path.string() + ": this output is a NumPy array; end its name in .npy");
  }
  check_writable(path);
}

std::string npy_header(const std::string& type, std::int64_t rows,
                       std::optional<std::int64_t> columns) {
  // The data must start at a multiple of 64 bytes, and the longest header fits in 128.
  constexpr char kDictionarySize = 118;
  std::string header(kMagic);
  header += {1, 0, kDictionarySize, 0};
  header += "{'descr': '<" + type + "', 'fortran_order': False, 'shape': (" + std::to_string(rows) +
            (columns ? ", " + std::to_string(*columns) : ",") + "), }";
  header.resize(127, ' ');
  return header + '\n';
}

template <class T>
void write_npy(OutputFile& file, std::span<const T> values, std::int64_t rows,
               std::optional<std::int64_t> columns) {
  std::string kind = "f";
  if constexpr (std::is_integral_v<T>) {
    kind = values.empty() || std::in_range<std::int64_t>(std::ranges::max(values)) ? "i" : "u";
  }
  file.write(npy_header(kind + std::to_string(sizeof(T)), rows, columns));
  file.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

template std::vector<double> NpyFile::values() const;
template std::vector<float> NpyFile::finite_values(std::string_view) const;
template std::vector<double> NpyFile::finite_values(std::string_view) const;
template void write_npy(OutputFile&, std::span<const std::uint64_t>, std::int64_t,
                        std::optional<std::int64_t>);
template void write_npy(OutputFile&, std::span<const float>, std::int64_t,
                        std::optional<std::int64_t>);
template void write_npy(OutputFile&, std::span<const double>, std::int64_t,
                        std::optional<std::int64_t>);

}  // namespace goku::io
