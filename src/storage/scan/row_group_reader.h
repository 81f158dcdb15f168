#pragma once

#include <memory>
#include <vector>

#include "storage/parquet/file_column.h"
#include "storage/scan/block_selection.h"
#include "storage/scan/file_walk.h"
#include "storage/scan/scan_shape.h"

namespace bennu {

// Reads a scan's columns from row groups of Parquet files, for one thread.
class RowGroupReader {
 public:
  // `shape` must outlive the reader.
  explicit RowGroupReader(const ScanShape& shape);

  // Starts on a row group, or skips it if its statistics show that no row passes `filters`. For an
  // archive, `blocks` says which of its blocks to read, and must stay valid until the next call.
  void start(const RowGroup& group, std::span<const BlockSelection> blocks,
             std::span<const ValueFilter> filters);
  // False if it has no more. A batch may be empty.
  bool read(Batch& batch);

 private:
  [[nodiscard]] std::size_t positionOf(ColumnId column) const;
  [[nodiscard]] bool mayAnyRowPass(std::size_t group, std::span<const ValueFilter> filters) const;
  void keepWantedKeys(std::size_t first, Batch& batch);

  const ScanShape& shape_;
  std::vector<ColumnId>
      ids_;  // The scan's columns, and then those that only its test of keys reads.

  std::span<const BlockSelection> blocks_;
  ParquetFilePtr file_;
  std::vector<ColumnSource> sources_;
  std::vector<FileColumn> columns_;
  std::size_t nextRow_ = 0;
  std::size_t rows_ = 0;

  std::unique_ptr<Evaluator> keyTest_;
  Batch keys_;
  std::vector<std::vector<RowIndex>> indexes_;
};

}  // namespace bennu
