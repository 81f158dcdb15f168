// Keeps damage in derived data from stopping the database.
//
// RocksDB refuses all writes once any compaction has met a bad block. For a family that can be made
// again, this listener lets writes go on, and notes the family so that its owner drops it.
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

 private:
  mutable std::mutex mutex_;
  std::set<std::uint32_t> damaged_;
};

}  // namespace bennu
