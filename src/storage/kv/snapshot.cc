#include "storage/kv/snapshot.h"

#include <rocksdb/db.h>

namespace bennu {

Snapshot::Snapshot(rocksdb::DB& db, bool isStatic)
    : db_(db),
      handle_(isStatic ? nullptr : db.GetSnapshot()),
      sequence_(handle_ ? handle_->GetSequenceNumber() : 0) {}

Snapshot::~Snapshot() {
  if (handle_) db_.ReleaseSnapshot(handle_);
}

}  // namespace bennu
