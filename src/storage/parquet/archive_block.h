// Turns a block of an archive back into the stored rows that it was made from, byte for byte.
#pragma once

#include <string>
#include <vector>

#include "storage/codec/row_key.h"
#include "storage/parquet/file_column.h"

namespace bennu {

// For one thread.
class ArchiveBlock {
 public:
  // `layout` must outlive it.
  ArchiveBlock(const RowLayout& layout, ParquetFilePtr file);

  [[nodiscard]] const ParquetFile& file() const { return *file_; }

  // Reads a block's keys, unless it has them. It is quickest in ascending order.
  void load(std::size_t group, std::size_t block);
  [[nodiscard]] std::size_t size() const { return size_; }
  // How many of its rows are below a stored key.
  [[nodiscard]] std::size_t countBelow(std::string_view bound);

  // Each is valid until its next call.
  [[nodiscard]] std::string_view key(std::size_t row);
  [[nodiscard]] std::string_view value(std::size_t row);

 private:
  void readColumns(std::size_t end);

  const RowLayout& layout_;
  ParquetFilePtr file_;
  // The key's columns, the others, and then the write time, the other fields and the unwritten.
  std::vector<ColumnSource> sources_;
  std::vector<FileColumn> columns_;
  std::vector<Vector> vectors_;  // As many as have been read of this block.
  std::size_t group_ = SIZE_MAX;
  std::size_t firstRow_ = 0;
  std::size_t size_ = 0;
  RowKeyBuilder key_;
  std::string fields_;
  std::string value_;
};

}  // namespace bennu
