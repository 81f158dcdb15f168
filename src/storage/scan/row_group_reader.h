#pragma once

#include <memory>
#include <vector>

#include "storage/parquet/file_column.h"
#include "storage/scan/table_scan.h"

namespace bennu {

// Reads a scan's columns from row groups of Parquet files, for one thread.
class RowGroupReader {
 public:
  // `scan` must outlive the reader.
  explicit RowGroupReader(const TableScan& scan);

  // The unit must stay as it is until the next call.
  void start(const Morsel& morsel);
  // False if it has no more. A batch may be empty.
  bool read(Batch& batch);

 private:
  [[nodiscard]] std::size_t positionOf(ColumnId column) const;
  [[nodiscard]] bool mayAnyRowPass() const;
  void keepWantedKeys(std::size_t first, Batch& batch);

  const TableScan& scan_;
  const ScanShape& shape_;
  std::vector<ColumnId>
      ids_;  // The scan's columns, and then those that only its test of keys reads.

  const Morsel* morsel_ = nullptr;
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
