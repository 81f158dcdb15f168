#pragma once

#include <memory>

#include "storage/files/file_writer.h"
#include "storage/table/row_sink.h"
#include "storage/table/store.h"

namespace bennu {

// Routes one commit's changes to a table according to the kind of table. The rows of a Parquet
// table, which must arrive in key order, go into new files, and its store receives the records of
// those files. All other changes are passed on unchanged.
class TableSink final : public RowSink {
 public:
  // The arguments must outlive the sink. `now` is the write time of the new files.
  TableSink(const Table& table, RowSink& next, NewFiles& files, MemoryBudget& budget,
            std::int64_t now)
      : table_(table), next_(next) {
    if (table.is<ParquetTable>())
      parquet_ = std::make_unique<FileWriter>(table, files, budget, now);
  }

  void write(Store& store, std::string_view key, std::string_view value) override {
    parquet_ ? parquet_->add(key, value) : next_.write(store, key, value);
  }
  void noteExpired(Store& index, std::string_view entryKey) override {
    next_.noteExpired(index, entryKey);
  }

  // Call this after the last write. `store` is the table's own store.
  void finish(Store& store) {
    if (!parquet_) return;
    const std::vector<FileRecord> records = parquet_->finish();
    store.files().add(table_, records);
    for (const FileRecord& record : records) next_.write(store, record.key(), record.value());
  }

 private:
  const Table& table_;
  RowSink& next_;
  std::unique_ptr<FileWriter> parquet_;
};

}  // namespace bennu
