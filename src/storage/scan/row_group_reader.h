#pragma once

#include <memory>
#include <vector>

#include "storage/parquet/file_column.h"
#include "storage/scan/block_selection.h"
#include "storage/scan/file_walk.h"
#include "storage/scan/scan_shape.h"

namespace bennu {

// Reads a scan's columns from the row groups of Parquet files. This class is not thread-safe.
class RowGroupReader {
 public:
  // `shape` must outlive the reader.
  explicit RowGroupReader(const ScanShape& shape);

  // Starts on a row group, or skips it if its statistics show that no row passes `filters`. For an
  // archive, `blocks` says which of its blocks to read, and must stay valid until the next call.
  void start(const RowGroup& group, std::span<const BlockSelection> blocks,
             std::span<const ValueFilter> filters);
  // Reads the next batch, which may be empty. Returns false at the end of the row group.
  bool read(Batch& batch);

 private:
  [[nodiscard]] std::size_t positionOf(ColumnId column) const;
  [[nodiscard]] bool mayAnyRowPass(std::size_t group, std::span<const ValueFilter> filters) const;
  void keepWantedKeys(std::size_t first, Batch& batch);

  const ScanShape& shape_;
  // The scan's columns, followed by the columns that only `ScanShape::keyTest` reads.
  std::vector<ColumnId> ids_;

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
