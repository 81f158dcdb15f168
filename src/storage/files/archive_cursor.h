#pragma once

#include <optional>
#include <vector>

#include "storage/files/file_registry.h"
#include "storage/parquet/archive_block.h"

namespace bennu {

// Iterates over the rows in one bucket's archives, with the same interface as Cursor.
class ArchiveCursor {
 public:
  // `records` must be in key order and must not be empty. `registry` and `layout` must outlive the
  // cursor.
  ArchiveCursor(FileRegistry& registry, const RowLayout& layout, std::vector<FileRecord> records,
                Direction direction);

  bool start(KeySpan span);
  bool skipTo(std::string_view bound);
  bool step();

  [[nodiscard]] std::string_view key() const { return key_; }
  [[nodiscard]] std::string_view value() { return rows_->value(row_); }

 private:
  [[nodiscard]] bool isForward() const { return direction_ == Direction::Forward; }
  [[nodiscard]] const std::vector<std::vector<std::string>>& fenceKeys() const {
    return rows_->file().fenceKeys().groups;
  }
  void openFile(std::size_t file);
  bool enterNextBlock();
  bool enterPreviousBlock();
  bool arrive();

  FileRegistry& registry_;
  const RowLayout& layout_;
  std::vector<FileRecord> records_;
  Direction direction_;
  KeySpan span_;

  std::optional<ArchiveBlock> rows_;
  std::size_t file_ = 0;
  std::size_t group_ = 0;
  std::size_t block_ = 0;
  std::size_t row_ = 0;
  std::string_view key_;
};

}  // namespace bennu
