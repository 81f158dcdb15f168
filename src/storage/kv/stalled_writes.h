#pragma once

#include <rocksdb/db.h>

#include "storage/bucket/journal_writer.h"

namespace bennu {

// Works like DB::Write(), for a database in a bucket. RocksDB stalls writes while its memtables
// cannot be flushed, and would keep them waiting for as long as the store is down. This throws Io
// instead, once a stall has outlasted the timeout and the store is failing.
[[nodiscard]] rocksdb::Status writeUnlessStoreIsDown(rocksdb::DB& db, rocksdb::WriteOptions options,
                                                     rocksdb::WriteBatch& batch,
                                                     const JournalWriter& journal);

// That function needs these options, because a write that is being slowed down cannot be told to
// give up.
void replaceSlowdownsWithStops(rocksdb::ColumnFamilyOptions& options);

}  // namespace bennu
