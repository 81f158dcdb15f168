#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "base/common/spill_file.h"
#include "base/types/row_buffer.h"
#include "execution/pipeline/operator.h"

namespace bennu {

// A temporary file that several spools share. It is created when it is first needed. Thread-safe.
class SpillArea {
 public:
  explicit SpillArea(const ExecutionContext& context) : directory_(context.spillDirectory) {}

  std::uint64_t append(std::string_view bytes);
  void read(std::uint64_t offset, std::size_t size, std::string& out) const {
    file_->read(offset, size, out);
  }

 private:
  const std::filesystem::path& directory_;
  std::mutex mutex_;
  std::optional<SpillFile> file_;
};

// Holds rows that are written once and then read, in memory or on disk, in blocks of up to one
// batch. One thread at a time may write. After finish(), any number of threads may read.
class RowSpool {
 public:
  // Reads the blocks of a spool. Each thread needs its own cursor.
  class Cursor {
   public:
    // Returns at least one row, in flat vectors. The batch is valid until the next call.
    const Batch& read(const RowSpool& spool, std::size_t block);

   private:
    std::string bytes_;
    RowBuffer rows_;
    Batch batch_;
  };

  // Given an `area`, the spool writes all its rows there. Otherwise it keeps them in memory for as
  // long as the budget allows, and spills the rest.
  RowSpool(std::vector<DataType> types, ExecutionContext& context,
           std::shared_ptr<SpillArea> area = nullptr);

  void append(std::span<const Vector> columns, std::span<const RowIndex> rows);
  void append(const Batch& batch) { append(batch.columns, allRows(batch.size)); }
  void finish();
  // Writes the blocks that are finished from now on to `area`.
  void spillTo(std::shared_ptr<SpillArea> area) { area_ = std::move(area); }

  [[nodiscard]] std::size_t blockCount() const { return blocks_.size(); }
  [[nodiscard]] std::size_t rowsIn(std::size_t block) const { return blocks_[block].size; }

 private:
  struct Block {
    std::size_t size = 0;
    RowBuffer rows;  // Empty if the rows are on disk.
    std::uint64_t offset = 0;
    std::size_t bytes = 0;
  };

  std::vector<DataType> types_;
  ExecutionContext& context_;
  std::shared_ptr<SpillArea> area_;
  std::vector<Block> blocks_;
  RowBuffer open_;
  MemoryReservation memory_;
  std::size_t bytesHeld_ = 0;
};

}  // namespace bennu
