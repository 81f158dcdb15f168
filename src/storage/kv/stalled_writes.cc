#include "storage/kv/stalled_writes.h"

#include <thread>

#include "base/common/error.h"

namespace bennu {
namespace {

std::uint64_t propertyOf(rocksdb::DB& db, const std::string& name) {
  std::uint64_t value = 0;
  db.GetIntProperty(name, &value);
  return value;
}

rocksdb::Status writeUnlessStoreIsDown(rocksdb::DB& db, rocksdb::WriteOptions options,
                                       rocksdb::WriteBatch& batch, const JournalWriter& journal) {
  using Properties = rocksdb::DB::Properties;
  options.no_slowdown = true;
  if (rocksdb::Status status = db.Write(options, &batch); !status.IsIncomplete()) return status;

  const auto deadline = std::chrono::steady_clock::now() + journal.timeout();
  const std::uint64_t errors = propertyOf(db, Properties::kBackgroundErrors);
  while (true) {
    journal.requireClaim();
    if (std::chrono::steady_clock::now() > deadline &&
        (journal.isFailing() || propertyOf(db, Properties::kBackgroundErrors) > errors))
      fail(ErrorCode::Io,
           "Writing failed: recent writes fill the memory, and the bucket does not take them.");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    if (rocksdb::Status status = db.Write(options, &batch); !status.IsIncomplete()) return status;
  }
}

}  // namespace

rocksdb::Status writeUnlessStuck(rocksdb::DB& db, rocksdb::WriteOptions options,
                                 rocksdb::WriteBatch& batch, const JournalWriter* journal,
                                 const ProcessExit& exit) {
  options.no_slowdown = exit.isOnThisThread();
  if (journal && !options.no_slowdown) return writeUnlessStoreIsDown(db, options, batch, *journal);
  return db.Write(options, &batch);
}

void replaceSlowdownsWithStops(rocksdb::ColumnFamilyOptions& options) {
  options.level0_slowdown_writes_trigger = options.level0_stop_writes_trigger;
  options.soft_pending_compaction_bytes_limit = options.hard_pending_compaction_bytes_limit;
}

}  // namespace bennu
