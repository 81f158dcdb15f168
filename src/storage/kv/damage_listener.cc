#include "storage/kv/damage_listener.h"

#include <utility>

#include "storage/kv/storage.h"

namespace bennu {
namespace {

// OnBackgroundError() is not told which column family failed. RocksDB calls it after
// OnCompactionCompleted() on the same thread, so this flag carries the answer between the two.
thread_local bool isNextErrorHarmless = false;

}  // namespace

void DamageListener::OnCompactionCompleted(rocksdb::DB* /*db*/,
                                           const rocksdb::CompactionJobInfo& job) {
  isNextErrorHarmless = job.status.IsCorruption() && job.cf_name.ends_with(Storage::derivedSuffix);
  if (isNextErrorHarmless) recordDamage(job.cf_id);
}

void DamageListener::recordDamage(std::uint32_t familyId) {
  const std::scoped_lock lock(mutex_);
  damaged_.insert(familyId);
}

void DamageListener::OnBackgroundError(rocksdb::BackgroundErrorReason reason,
                                       rocksdb::Status* error) {
  if (std::exchange(isNextErrorHarmless, false) &&
      reason == rocksdb::BackgroundErrorReason::kCompaction) {
    *error = rocksdb::Status::OK();
  }
}

bool DamageListener::hasFoundDamage(std::uint32_t familyId) const {
  const std::scoped_lock lock(mutex_);
  return damaged_.contains(familyId);
}

}  // namespace bennu
