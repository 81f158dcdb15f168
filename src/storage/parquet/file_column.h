// Reads one column of a table from one row group of a Parquet file.
#pragma once

#include <memory>
#include <optional>

#include "base/types/vector_buffer.h"
#include "storage/columnar/chunk_header.h"
#include "storage/parquet/parquet_file.h"

namespace bennu {

// Says where a file stores a column's values.
struct ColumnSource {
  Column column;
  // The index of the file's field. If it is absent, every row has the column's default.
  std::optional<std::size_t> field;
  std::optional<std::size_t> residuals;
  // Whether `field` is the archive's `otherFields` column. That holds encoded fields of the stored
  // row, which may or may not include this column.
  bool isAmongOtherFields = false;
};

// Finds a column by id in a file that Bennu wrote. `column` may have been dropped from the table.
[[nodiscard]] ColumnSource sourceInOwnFile(const ParquetFile& file, Column column);
// Finds a column by name in a file that another program wrote. Throws Corruption if the file lacks
// the column, or has it with an incompatible type.
[[nodiscard]] ColumnSource sourceInForeignFile(const ParquetFile& file, Column column);
// Finds a column of `table` in either kind of file. A partition column is not stored in the file,
// so its value is returned as the column's default.
[[nodiscard]] ColumnSource sourceOf(const ParquetFile& file, const Table& table, ColumnId column);

// Builds a column's zone map from a row group's statistics. Returns nullopt if they are unusable.
[[nodiscard]] std::optional<ZoneMap> zoneMapOf(const ParquetFile& file, std::size_t group,
                                               const ColumnSource& source);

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
  [[nodiscard]] Vector restoreExactValues(const Vector& values, std::size_t first,
                                          std::size_t rows);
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
  VectorBuffer output_;
};

}  // namespace bennu
