#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/files.hpp"
#include "io/input_file.hpp"

namespace goku::io {

/// Whether a file is a .npy file, judged by its extension or by its first bytes.
bool starts_as_npy(std::string_view extension, std::string_view bytes);
inline bool is_npy(const InputFile& file) { return starts_as_npy(file.extension, file.bytes); }

/// A NumPy file that holds a matrix of real numbers, or a vector, which counts as one column.
class NpyFile {
 public:
  /// Throws InputError unless the file is such an array, and complete.
  explicit NpyFile(InputFile file);
  /// The shape and type of a regular file, without its values, which slice() reads.
  static NpyFile header_of(const std::filesystem::path& path);
  /// Reads `count` rows from row `first` on, or columns if `of_rows` is false. This object must be
  /// the header_of() the file at `path`.
  [[nodiscard]] NpyFile slice(const std::filesystem::path& path, bool of_rows, std::int64_t first,
                              std::int64_t count) const;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::int64_t columns() const { return columns_; }
  [[nodiscard]] bool is_vector() const { return is_vector_; }
  /// The row of the whole file at which a slice starts.
  [[nodiscard]] std::int64_t first_row() const { return first_row_; }
  /// Whether float holds every value of the file's dtype exactly.
  [[nodiscard]] bool fits_float() const { return item_size_ <= (kind_ == 'f' ? 4 : 2); }

  /// The values in row-major order. T is float or double.
  template <class T>
  [[nodiscard]] std::vector<T> values() const;
  /// Like values(), but a NaN or an infinity is an InputError. The message calls the value `what`.
  template <class T>
  [[nodiscard]] std::vector<T> finite_values(std::string_view what) const;
  /// The values in row-major order, which must be exact whole numbers of at least 0.
  [[nodiscard]] std::vector<std::uint64_t> ids() const;

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  /// `bytes` is the start of a file of `size` bytes, or the whole file if `size` is empty.
  NpyFile(std::string name, std::string bytes, std::optional<std::int64_t> size);
  /// "[row, column]" in the whole file, for a position among the values.
  [[nodiscard]] std::string place_of(std::int64_t position) const;
  void parse_dtype(std::string_view dtype);
  void parse_shape(std::string_view shape);
  template <class Stored, class T>
  [[nodiscard]] std::vector<T> convert() const;

  std::string name_;
  std::string bytes_;
  std::size_t data_start_ = 0;
  std::int64_t rows_ = 0;
  std::int64_t columns_ = 1;
  std::int64_t first_row_ = 0;
  std::int64_t first_column_ = 0;
  /// NumPy's letter: b, i, u or f.
  char kind_ = 0;
  int item_size_ = 0;
  bool is_vector_ = false;
  bool big_endian_ = false;
  bool column_major_ = false;
};

/// Throws InputError if `path` cannot be written, or its name promises another format.
void check_npy_output(const std::filesystem::path& path);

/// The header of a row-major matrix or, without `columns`, of a vector. `type` is "f8" or the like.
std::string npy_header(const std::string& type, std::int64_t rows,
                       std::optional<std::int64_t> columns);

/// Writes a row-major matrix or, without `columns`, a vector. T is float, double or uint64_t,
/// which is stored as int64 if that holds every value.
template <class T>
void write_npy(OutputFile& file, std::span<const T> values, std::int64_t rows,
               std::optional<std::int64_t> columns);

}  // namespace goku::io
