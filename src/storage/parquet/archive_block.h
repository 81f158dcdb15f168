// Reconstructs, byte for byte, the stored rows from which a block of an archive was written.
#pragma once

#include <string>
#include <vector>

#include "storage/codec/row_key.h"
#include "storage/parquet/file_column.h"

namespace bennu {

// This class is not thread-safe.
class ArchiveBlock {
 public:
  // `layout` must outlive this object.
  ArchiveBlock(const RowLayout& layout, ParquetFilePtr file);

  [[nodiscard]] const ParquetFile& file() const { return *file_; }

  // Reads a block's keys, unless the block is already loaded. Loading blocks in ascending order is
  // fastest.
  void load(std::size_t group, std::size_t block);
  [[nodiscard]] std::size_t size() const { return size_; }
  // Returns the number of rows in the block that are below a stored key.
  [[nodiscard]] std::size_t countBelow(std::string_view bound);

  // Each of these returns a view that is valid until the same method is called again. countBelow()
  // also calls key().
  [[nodiscard]] std::string_view key(std::size_t row);
  [[nodiscard]] std::string_view value(std::size_t row);

 private:
  void readColumns(std::size_t end);

  const RowLayout& layout_;
  ParquetFilePtr file_;
  // The key columns, then the value columns, and then the archive's own columns `writeTime`,
  // `otherFields` and `unwritten`.
  std::vector<ColumnSource> sources_;
  std::vector<FileColumn> columns_;
  std::vector<Vector> vectors_;  // The columns of this block that have been read so far.
  std::size_t group_ = SIZE_MAX;
  std::size_t firstRow_ = 0;
  std::size_t size_ = 0;
  RowKeyBuilder key_;
  std::string fields_;
  std::string value_;
};

}  // namespace bennu
