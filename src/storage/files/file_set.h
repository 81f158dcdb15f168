#pragma once

#include <array>
#include <atomic>
#include <span>

#include "storage/codec/row_key.h"
#include "storage/files/file_registry.h"

namespace bennu {

// What is known, without a read, of the Parquet files that one store lists. Thread-safe.
class FileSet {
 public:
  explicit FileSet(FileRegistry& registry) : registry_(registry) {}

  [[nodiscard]] FileRegistry& registry() const { return registry_; }
  // Not zero if it has any.
  [[nodiscard]] std::uint64_t rows() const { return rows_; }
  // False only if no snapshot that was taken before this call has the range archived.
  [[nodiscard]] bool mayHold(RangeId range) const {
    return everArchived_[range % everArchived_.size()];
  }

  // Call it before the records are stored.
  void add(const Table& table, std::span<const FileRecord> records) {
    for (const FileRecord& record : records) {
      rows_ += record.rows;
      if (table.layout.ranges) everArchived_[rangeIdOf(record.first) % everArchived_.size()] = true;
    }
  }

  // Call it once their removal is published.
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
