#pragma once

#include <rocksdb/db.h>

#include "storage/bucket/journal_writer.h"
#include "storage/kv/process_exit.h"

namespace bennu {

// Works like DB::Write(), but gives up on a write stall that would never end. `journal` is null
// unless the database is in a bucket.
//
// - Compactions have stopped once the process is ending, so the thread that ends it gets Incomplete
//   at once.
// - Memtables cannot be flushed to a bucket while its store is down. This throws Io once a stall
//   has outlasted the timeout and the store is failing.
[[nodiscard]] rocksdb::Status writeUnlessStuck(rocksdb::DB& db, rocksdb::WriteOptions options,
                                               rocksdb::WriteBatch& batch,
                                               const JournalWriter* journal,
                                               const ProcessExit& exit);

// A database in a bucket needs these options, because a write that is being slowed down cannot be
// told to give up.
void replaceSlowdownsWithStops(rocksdb::ColumnFamilyOptions& options);

}  // namespace bennu
