// One column of a table, as one row group of a Parquet file has it.
#pragma once

#include <memory>
#include <optional>

#include "base/types/vector_buffer.h"
#include "storage/columnar/chunk_header.h"
#include "storage/parquet/parquet_file.h"

namespace bennu {

// Where a file has a column's values.
struct ColumnSource {
  Column column;
  std::optional<std::size_t> field;  // If absent, every row has the column's default.
  std::optional<std::size_t> residuals;
  bool isAmongOtherFields =
      false;  // The field holds those of a stored row, and it may be one of them.
};

// In one of Bennu's own files. `column` need not be one that the table still has.
[[nodiscard]] ColumnSource sourceInOwnFile(const ParquetFile& file, Column column);
// In another program's, by name. Throws 9004 if it lacks the column, or has it with an unfit type.
[[nodiscard]] ColumnSource sourceInForeignFile(const ParquetFile& file, Column column);
// Of a column of `table`, whichever kind of file this is. A partition column is in none.
[[nodiscard]] ColumnSource sourceOf(const ParquetFile& file, const Table& table, ColumnId column);

// What a row group's statistics show of a column. Absent if that is nothing.
[[nodiscard]] std::optional<ColumnSummary> summaryOf(const ParquetFile& file, std::size_t group,
                                                     const ColumnSource& source);

// It reads nothing until it is asked. For one thread.
class FileColumn {
 public:
  // `file` and `source` must outlive it.
  FileColumn(const ParquetFile& file, std::size_t group, const ColumnSource& source);

  // Up to a batch of rows from `first` on, which must not be before the end of the last call's.
  // They last until the next call.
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
  [[nodiscard]] Vector finishOwn(const Vector& values, std::size_t first, std::size_t rows);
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
