// Keeps damage in derived data from stopping the database.
//
// RocksDB refuses all writes once any compaction has met a corrupt block. If the block is in a
// column family that can be rebuilt, this listener lets writes continue, and records the column
// family so that its owner can drop it.
#pragma once

#include <rocksdb/listener.h>

#include <mutex>
#include <set>
#include <string>

namespace bennu {

class DamageListener final : public rocksdb::EventListener {
 public:
  void OnCompactionCompleted(rocksdb::DB* db, const rocksdb::CompactionJobInfo& job) override;
  void OnBackgroundError(rocksdb::BackgroundErrorReason reason, rocksdb::Status* error) override;

  [[nodiscard]] bool hasFoundDamage(std::uint32_t familyId) const;
  void recordDamage(std::uint32_t familyId);

 private:
  mutable std::mutex mutex_;
  std::set<std::uint32_t> damaged_;
};

}  // namespace bennu
