// Chooses the Parquet files that a scan reads, and iterates over their row groups.
#pragma once

#include <vector>

#include "storage/codec/key_set.h"
#include "storage/scan/store_view.h"

namespace bennu {

// Lists the files of a Parquet table or an external table, in partition order.
[[nodiscard]] std::vector<FileRecord> listFilesOf(const Table& table, const StoreView& view,
                                                  const Cancellation& cancellation);
// Returns the records of the files whose partitions are in `keys`.
[[nodiscard]] std::vector<FileRecord> filesAmong(std::vector<FileRecord> records,
                                                 const RowLayout& layout, const KeySet& keys);
[[nodiscard]] std::size_t countPartitions(std::span<const FileRecord> records);

struct RowGroup {
  ParquetFilePtr file;
  std::size_t index = 0;
};

class FileWalk {
 public:
  void start(std::vector<FileRecord> records);
  void stop() {
    if (!records_.empty()) start({});
  }

  [[nodiscard]] bool isDone() const { return records_.empty(); }
  // Sets `group` to the next row group, or returns false at the end. Opens each file when it is
  // reached, and checks that another program's file has the table's columns.
  bool next(FileRegistry& registry, const Table& table, RowGroup& group);

 private:
  std::vector<FileRecord> records_;
  std::size_t nextFile_ = 0;
  RowGroup next_;
};

}  // namespace bennu
