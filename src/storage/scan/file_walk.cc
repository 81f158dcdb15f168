#include "storage/scan/file_walk.h"

#include <utility>

#include "storage/codec/key_navigation.h"
#include "storage/parquet/file_column.h"
#include "storage/parquet/hive_layout.h"

namespace bennu {

std::vector<FileRecord> listFilesOf(const Table& table, const StoreView& view,
                                    const Cancellation& cancellation) {
  if (table.is<ExternalTable>()) return listExternalFiles(table, cancellation);
  std::vector<FileRecord> records = listAllFiles(view.store->keySpace(), view.snapshot);
  if (view.asOf.table)
    std::erase_if(records,
                  [&](const FileRecord& each) { return each.writtenAt >= view.asOf.time; });
  return records;
}

// No predicate can refer to a row id, so testing one key decides its whole partition.
std::vector<FileRecord> filesAmong(std::vector<FileRecord> records, const RowLayout& layout,
                                   const KeySet& keys) {
  std::string bound;
  std::erase_if(records, [&](const FileRecord& each) {
    const std::string_view key = std::string_view(each.first).substr(keyPrefixSize(layout));
    return keys.isEmpty() ||
           probeKey(keys, layout.key, key, Direction::Forward, bound) != KeyProbe::Inside;
  });
  return records;
}

std::size_t countPartitions(std::span<const FileRecord> records) {
  std::size_t count = 0;
  std::string_view last;
  for (const FileRecord& record : records)
    count += std::exchange(last, partitionOf(record.first)) != partitionOf(record.first);
  return count;
}

void FileWalk::start(std::vector<FileRecord> records) {
  records_ = std::move(records);
  nextFile_ = 0;
  next_ = {};
}

bool FileWalk::next(FileRegistry& registry, const Table& table, RowGroup& group) {
  while (!next_.file || next_.index == next_.file->footer().groups().size()) {
    if (nextFile_ == records_.size()) {
      stop();
      return false;
    }
    next_ = {registry.open(records_[nextFile_++])};
    if (next_.file->isOwn()) continue;
    // Every column is checked, so that even a query that reads no columns cannot count the rows of
    // some other table's file.
    for (const ColumnId column : table.layout.values) (void)sourceOf(*next_.file, table, column);
  }
  group = next_;
  ++next_.index;
  return true;
}

}  // namespace bennu
