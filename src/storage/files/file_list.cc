#include "storage/files/file_list.h"

#include "storage/codec/row_key.h"
#include "storage/kv/cursor.h"

namespace bennu {

std::vector<FileRecord> listFiles(const KeySpace& store, const Snapshot* snapshot,
                                  const KeySpan& rows) {
  std::vector<FileRecord> records;
  Cursor cursor(store, snapshot, Direction::Forward);
  for (bool more = cursor.start(rows.under({fileSpace})); more; more = cursor.step())
    records.push_back(FileRecord::decode(cursor.key(), cursor.value()));
  return records;
}

std::vector<FileRecord> listAllFiles(const KeySpace& store, const Snapshot* snapshot) {
  return listFiles(store, snapshot, {});
}

}  // namespace bennu
