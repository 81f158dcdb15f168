// Writes stored rows to Parquet files, which are either the files of a Parquet table or archives.
#pragma once

#include <memory>
#include <vector>

#include "base/common/memory_budget.h"
#include "storage/codec/row_decoder.h"
#include "storage/files/archive_types.h"
#include "storage/files/file_registry.h"
#include "storage/parquet/parquet_values.h"

namespace bennu {

// Each partition, or each salt bucket of a range, gets its own files. This class is not
// thread-safe.
class FileWriter {
 public:
  // The references must outlive the writer. `now` is recorded as the files' write time.
  // Adding rows throws ValueTooLarge if the type of a column cannot hold one of its values.
  FileWriter(const Table& table, NewFiles& files, MemoryBudget& budget, std::int64_t now,
             const ChosenTypes& types = {});
  FileWriter(const FileWriter&) = delete;
  FileWriter& operator=(const FileWriter&) = delete;
  ~FileWriter();

  // Adds a stored row. Keys must arrive in ascending order.
  void add(std::string_view key, std::string_view value);
  // Finishes the last file and returns the records of all the files, which are now durable.
  [[nodiscard]] std::vector<FileRecord> finish();

 private:
  class Output;

  [[nodiscard]] bool isArchive() const { return table_.is<BaseTable>(); }
  [[nodiscard]] std::vector<files::Field> fields() const;
  [[nodiscard]] FileLocation locationFor(std::string_view key) const;
  void startFile(std::string_view key);
  void recordUnmappedFields(std::string_view fields);
  void decodeRows();
  void finishGroup();
  void finishFile();

  const Table& table_;
  NewFiles& files_;
  MemoryReservation memory_;
  std::int64_t now_;
  std::size_t maxGroupRows_;
  std::size_t maxGroupBytes_;

  std::vector<ColumnId> columns_;
  std::vector<ColumnId> valueColumns_;  // The non-key columns, without the write time.
  RowDecoder decoder_;
  Batch batch_;
  std::vector<ColumnBuffer> buffers_;
  VectorBuffer otherFields_{Physical::Bytes};
  VectorBuffer unwritten_{Physical::Bytes};
  std::size_t groupRows_ = 0;
  std::size_t groupBytes_ = 0;

  std::unique_ptr<Output> output_;
  std::string prefix_;  // The prefix of the keys that belong in the current file.
  ArchiveNote note_;
  std::vector<FileRecord> records_;
};

}  // namespace bennu
