#include "storage/kv/process_exit.h"

#include <rocksdb/advanced_compression.h>
#include <rocksdb/env.h>

namespace bennu {
namespace {

// RocksDB makes these static objects at their first use, and the exit destroys them in the reverse
// order. Made when the library is loaded, they outlive the host's, whose destructors may still read
// and write.
[[gnu::constructor]] void makeStaticObjects() {
  (void)rocksdb::Env::Default();
  (void)rocksdb::GetBuiltinV2CompressionManager();
}

}  // namespace

// Background work uses static objects of RocksDB, which are about to be destroyed. Flushes are only
// waited for, because a static destructor may need one.
void ProcessExit::begin(rocksdb::DB& db) noexcept {
  thread_ = std::this_thread::get_id();
  db.AbortAllCompactions();
  if (db.PauseBackgroundWork().ok()) db.ContinueBackgroundWork().PermitUncheckedError();
}

}  // namespace bennu
