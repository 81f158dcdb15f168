// Reads one column of a table from one row group of a Parquet file.
#pragma once

#include <memory>
#include <optional>

#include "base/types/vector_buffer.h"
#include "storage/columnar/chunk_header.h"
#include "storage/parquet/column_source.h"
#include "storage/parquet/parquet_file.h"

namespace bennu {

// Reads a column lazily: no data is fetched before read() is called. This class is not thread-safe.
class FileColumn {
 public:
  // `file` and `source` must outlive this object.
  FileColumn(const ParquetFile& file, std::size_t group, const ColumnSource& source);

  // Reads `rows` rows, at most a batch, starting at `first`. `first` must not be before the end of
  // the previous read. The result is valid until the next call.
  [[nodiscard]] Vector read(std::size_t first, std::size_t rows);

 private:
  struct Stream {
    std::unique_ptr<files::ColumnReader> reader;
    std::size_t position = 0;
    std::uint64_t dictionaryId = 0;
  };

  void detectConstant();
  files::Block readBlock(Stream& stream, std::size_t field, std::size_t first, std::size_t rows);
  [[nodiscard]] static Vector vectorOf(Stream& stream, const files::Block& block,
                                       Physical physical);
  [[nodiscard]] Vector joinLists(const files::Block& block, std::size_t rows);
  [[nodiscard]] Vector pickField(const Vector& fields, std::size_t rows);
  [[nodiscard]] Vector convert(const Vector& values, std::size_t rows);
  [[nodiscard]] Vector restoreExactValues(const Vector& values, const DataType& type,
                                          std::size_t first, std::size_t rows);
  [[nodiscard]] Vector applyResiduals(const DataType& type, std::size_t first);
  void requireExact(const Vector& values, std::size_t rows) const;
  void requireText(const files::Values& values) const;

  const ParquetFile& file_;
  std::size_t group_;
  const ColumnSource& source_;
  DataType fieldType_;
  bool isConstant_ = false;
  bool hasResiduals_ = false;
  Stream values_;
  Stream residuals_;
  VectorBuffer lists_{Physical::Bytes};
  VectorBuffer exact_;
  VectorBuffer output_;
};

}  // namespace bennu
