#pragma once

#include "storage/files/file_writer.h"
#include "storage/table/row_sink.h"
#include "storage/table/store.h"

namespace bennu {

// Takes a commit's rows for a Parquet table, in key order. What the commit then stores is the
// records of the files that hold them.
class FileSink final : public RowSink {
 public:
  FileSink(const Table& table, NewFiles& files, MemoryBudget& budget, std::int64_t now)
      : table_(table), writer_(table, files, budget, now) {}

  void write(Store& /*store*/, std::string_view key, std::string_view value) override {
    writer_.add(key, value);
  }

  void finish(Store& store, RowSink& next) {
    const std::vector<FileRecord> records = writer_.finish();
    store.files().add(table_, records);
    for (const FileRecord& record : records) next.write(store, record.key(), record.value());
  }

 private:
  const Table& table_;
  FileWriter writer_;
};

}  // namespace bennu
