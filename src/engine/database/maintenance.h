#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "base/common/cancellation.h"
#include "engine/monitoring/monitor.h"
#include "storage/columnar/sealer.h"
#include "storage/table/catalog_manager.h"
#include "storage/tiers/expiry_schedule.h"
#include "storage/tiers/tier_schedule.h"

namespace bennu {

// A database's low-priority background thread. It seals chunks, merges postings, removes expired
// rows, refreshes guideposts, frees the space of deleted rows, and frees memory once the database
// is idle. It also adds, archives and drops the ranges of tables that ask for that.
class Maintenance {
 public:
  Maintenance(CatalogManager& catalogManager, const Sealer& sealer, Monitor& monitor,
              ExpirySchedule expiry, TierSchedule tiers);
  Maintenance(const Maintenance&) = delete;
  Maintenance& operator=(const Maintenance&) = delete;
  ~Maintenance();

  // Starts the thread, unless that has been done.
  void start();
  // Interrupts the work in progress, and ends the thread for good.
  void stop();

 private:
  // The state of a store in the previous round, which shows whether the store is still changing.
  struct Watch {
    std::optional<std::uint64_t> changedBytes;
    Sealer::Watch sealing;
  };

  void run();
  void visitStores();
  void pruneDefinitions();
  void attempt(const Table& table, absl::FunctionRef<void()> work);
  void visitPostings(const CatalogVersion& version, const Table& table, const Index& index);
  void freeMemoryOf(Store& store);
  void visit(const CatalogVersion& version, const Table& table, const RowLayout& layout);
  void reclaimDeletedRows(const CatalogVersion& version, const Table& table,
                          const RowLayout& layout);
  void refreshGuideposts(const CatalogVersion& version, const Table& table,
                         const RowLayout& layout);

  CatalogManager& catalogManager_;
  const Sealer& sealer_;
  Monitor& monitor_;
  ExpirySchedule expiry_;
  TierSchedule tiers_;
  std::map<StoreId, Watch> watches_;
  std::uint64_t sequenceSeen_ = 0;
  int idleRounds_ = 0;
  std::int64_t prunesAt_ = 0;

  Cancellation cancellation_;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool isStopping_ = false;
  std::once_flag started_;
  std::thread thread_;
};

[[nodiscard]] inline std::uint64_t guidepostWidthOf(const Table& table) {
  return table.options.guidepostWidth.value_or(TableOptions::defaultGuidepostWidth);
}

}  // namespace bennu
