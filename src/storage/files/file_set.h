#pragma once

#include <array>
#include <atomic>
#include <span>

#include "storage/codec/row_key.h"
#include "storage/files/file_registry.h"

namespace bennu {

// An in-memory summary of the Parquet files that one store lists. This class is thread-safe.
class FileSet {
 public:
  explicit FileSet(FileRegistry& registry) : registry_(registry) {}

  [[nodiscard]] FileRegistry& registry() const { return registry_; }
  // Returns the number of rows in the files, which is not zero if the store has any file.
  [[nodiscard]] std::uint64_t rows() const { return rows_; }
  // Returns whether the range may be archived. If it returns false, the range is not archived in
  // any snapshot that was taken before this call.
  [[nodiscard]] bool mayHold(RangeId range) const {
    return everArchived_[range % everArchived_.size()];
  }

  // Call this before a late row of the range is stored, because an archive may have no files.
  void noteArchived(RangeId range) { everArchived_[range % everArchived_.size()] = true; }

  // Adds files to the summary. Call it before their records are stored.
  void add(const Table& table, std::span<const FileRecord> records) {
    for (const FileRecord& record : records) {
      rows_ += record.rows;
      if (table.layout.ranges) noteArchived(rangeIdOf(record.first));
    }
  }

  // Removes files from the summary and retires them. Call it after their removal is published.
  void remove(std::span<const FileRecord> records) noexcept {
    for (const FileRecord& record : records) rows_ -= record.rows;
    registry_.retire(records);
  }

 private:
  FileRegistry& registry_;
  std::atomic<std::uint64_t> rows_ = 0;
  std::array<std::atomic<bool>, 512> everArchived_{};
};

}  // namespace bennu
