#include "storage/scan/row_cursor.h"
#include "storage/files/file_list.h"

#include <utility>

namespace bennu {

bool RowCursor::start(KeySpan span) {
  if (layout_.ranges && snapshot_) enterBucketOf(span.low);
  return cold_ ? cold_->start(std::move(span)) : hot_.start(std::move(span));
}

void RowCursor::enterBucketOf(std::string_view key) {
  const std::string_view bucket = key.substr(0, keyPrefixSize(layout_));
  if (bucket == bucket_) return;
  cold_ = nullptr;
  if (store_.files().mayHold(rangeIdOf(key))) {
    const KeySpan rows = KeySpan().under(std::string(bucket));
    std::vector<FileRecord> records = listFiles(store_.keySpace(), snapshot_, rows);
    const bool hasLate = hasLateRows(store_.keySpace(), snapshot_, rows);
    if (hasLate || !records.empty())
      cold_ = std::make_unique<ArchivedRows>(store_.files().registry(), layout_, std::move(records),
                                             direction_);
    if (hasLate) cold_->addLateRows(store_.keySpace(), snapshot_);
  }
  bucket_ = bucket;
}

}  // namespace bennu
