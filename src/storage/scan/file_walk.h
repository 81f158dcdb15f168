// Which Parquet files a scan reads, and their row groups one after another.
#pragma once

#include <vector>

#include "storage/codec/key_set.h"
#include "storage/scan/store_view.h"

namespace bennu {

// Those of a Parquet table or an external one, in the order of their partitions.
[[nodiscard]] std::vector<FileRecord> listFilesOf(const Table& table, const StoreView& view,
                                                  const Cancellation& cancellation);
// Those whose partitions are among `keys`.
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
  // It opens each file when it comes to it, and checks that it suits the table.
  bool next(FileRegistry& registry, const Table& table, RowGroup& group);

 private:
  std::vector<FileRecord> records_;
  std::size_t nextFile_ = 0;
  RowGroup next_;
};

}  // namespace bennu
