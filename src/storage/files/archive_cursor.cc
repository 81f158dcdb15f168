#include "storage/files/archive_cursor.h"

#include <algorithm>
#include <utility>

namespace bennu {

ArchiveCursor::ArchiveCursor(FileRegistry& registry, const RowLayout& layout,
                             std::vector<FileRecord> records, Direction direction)
    : registry_(registry), layout_(layout), records_(std::move(records)), direction_(direction) {}

void ArchiveCursor::openFile(std::size_t file) {
  if (rows_ && file == file_) return;
  rows_.emplace(layout_, registry_.open(records_[file]));
  file_ = file;
}

bool ArchiveCursor::start(KeySpan span) {
  span_ = std::move(span);
  return skipTo(isForward() ? span_.low : span_.high);
}

bool ArchiveCursor::skipTo(std::string_view bound) {
  // A forward cursor finds the first file and row group that end at or above the bound, and the
  // last block that starts at or below it. A backward cursor finds the last file, row group and
  // block that start below the bound.
  const auto filesBelow =
      std::ranges::partition_point(
          records_,
          [&](const FileRecord& each) { return (isForward() ? each.last : each.first) < bound; }) -
      records_.begin();
  if (filesBelow == (isForward() ? std::ssize(records_) : 0)) return false;
  const std::size_t back = isForward() ? 0 : 1;
  openFile(filesBelow - back);

  const std::string prefix = records_[file_].first.substr(0, keyPrefixSize(layout_));
  const auto groupsBelow = std::ranges::partition_point(fenceKeys(), [&](const auto& group) {
    return prefix + (isForward() ? group.back() : group.front()) < bound;
  });
  group_ = groupsBelow - fenceKeys().begin() - back;
  const std::vector<std::string>& group = fenceKeys()[group_];
  const auto later = std::span(group).subspan(1, group.size() - 2);
  block_ = std::ranges::partition_point(later,
                                        [&](const std::string& fenceKey) {
                                          return isForward() ? prefix + fenceKey <= bound
                                                             : prefix + fenceKey < bound;
                                        }) -
           later.begin();

  rows_->load(group_, block_);
  row_ = rows_->countBelow(bound) - back;
  return (row_ < rows_->size() || enterNextBlock()) && arrive();
}

bool ArchiveCursor::step() {
  if (isForward()) return (++row_ < rows_->size() || enterNextBlock()) && arrive();
  return (row_-- > 0 || enterPreviousBlock()) && arrive();
}

bool ArchiveCursor::enterNextBlock() {
  if (++block_ + 1 == fenceKeys()[group_].size()) {
    block_ = 0;
    if (++group_ == fenceKeys().size()) {
      if (file_ + 1 == records_.size()) return false;
      openFile(file_ + 1);
      group_ = 0;
    }
  }
  rows_->load(group_, block_);
  row_ = 0;
  return true;
}

bool ArchiveCursor::enterPreviousBlock() {
  if (block_ == 0) {
    if (group_ == 0) {
      if (file_ == 0) return false;
      openFile(file_ - 1);
      group_ = fenceKeys().size();
    }
    block_ = fenceKeys()[--group_].size() - 1;
  }
  rows_->load(group_, --block_);
  row_ = rows_->size() - 1;
  return true;
}

bool ArchiveCursor::arrive() {
  key_ = rows_->key(row_);
  return span_.contains(key_);
}

}  // namespace bennu
