#pragma once

#include <memory>
#include <optional>

#include "base/common/admission_control.h"
#include "base/common/memory_budget.h"
#include "base/common/threads.h"
#include "base/common/worker_pool.h"
#include "base/functions/user_functions.h"
#include "engine/database/advisory_locks.h"
#include "engine/database/follower.h"
#include "engine/database/maintenance.h"
#include "engine/database/pipeline_host.h"
#include "engine/database/settings.h"
#include "engine/monitoring/monitor.h"
#include "storage/columnar/sealer.h"
#include "storage/index/index_builder.h"
#include "storage/table/catalog_manager.h"

namespace bennu {

// One open database, which holds everything that its connections share. It is thread-safe.
class Engine {
 public:
  // Returns the engine that this process already has open for writing on the directory, or else a
  // new one. An engine closes when its last pointer is destroyed, and open() waits for a close that
  // is in progress.
  [[nodiscard]] static std::shared_ptr<Engine> open(const Settings& settings);

  explicit Engine(const Settings& settings);

  // Throws BadProperty if `all` conflict with the settings that the database was opened with.
  void requireSame(const Settings& all) const;

  // Throws CannotOpen in a child of the process that opened the database.
  void requireOwnProcess() const {
    if (process_.isInherited()) failInherited();
  }
  [[nodiscard]] bool isInherited() const { return process_.isInherited(); }

  // Throws TakenOver once another writer is known to have replaced this one, whose tables may then
  // have
  // commits that are lost.
  void requireClaim() const {
    if (volume_) storage_.requireClaim();
  }

  // Starts the pipelines, with the host that `make` returns, unless that has been done. It must be
  // called before the first statement.
  void startPipelines(std::unique_ptr<PipelineHost> (*make)(Engine&));
  [[nodiscard]] PipelineHost& pipelines() { return *pipelines_; }

  // A database needs no upkeep until it has a table.
  void startMaintenance() {
    if (maintenance_) maintenance_->start();
  }
  // Ends the background work for good, and gives up the claim on a bucket. Statements can still
  // run.
  void prepareForExit();

  [[nodiscard]] bool isReadOnly() const { return storage_.options().isReadOnly; }
  [[nodiscard]] std::size_t cacheBytes() const { return storage_.options().cacheBytes; }
  [[nodiscard]] CatalogManager& catalogManager() { return catalogManager_; }
  // A read-only database has its tables elsewhere. See CatalogManager::source().
  [[nodiscard]] const Storage& storage() const { return storage_; }
  // Returns null unless the database is in a bucket.
  [[nodiscard]] Volume* volume() const { return volume_.get(); }
  // Returns null unless the database follows a writer.
  [[nodiscard]] const Follower* follower() const { return follower_ ? &*follower_ : nullptr; }

  [[nodiscard]] MemoryBudget& memory() { return memory_; }
  [[nodiscard]] WorkerPool& pool() { return pool_; }
  [[nodiscard]] AdvisoryLocks& advisoryLocks() { return advisoryLocks_; }
  [[nodiscard]] Monitor& monitor() { return monitor_; }
  [[nodiscard]] UserFunctions& functions() { return functions_; }
  // A query holds a slot here while it produces its first batch of rows.
  [[nodiscard]] AdmissionControl& admissionControl() { return admissionControl_; }

  [[nodiscard]] const Sealer& sealer() const { return sealer_; }
  // Requires that the database is not read-only.
  [[nodiscard]] IndexBuilder& indexBuilder() { return *indexBuilder_; }

 private:
  [[noreturn]] static void failInherited();

  ProcessMark process_;
  Monitor monitor_;
  UserFunctions functions_;
  AdvisoryLocks advisoryLocks_;
  std::shared_ptr<Volume> volume_;
  Storage storage_;
  CatalogManager catalogManager_;

  MemoryBudget memory_;
  WorkerPool pool_;
  AdmissionControl admissionControl_;
  Sealer sealer_;
  std::optional<Maintenance> maintenance_;
  std::optional<IndexBuilder> indexBuilder_;
  std::optional<Follower> follower_;
  std::once_flag pipelinesMade_;
  std::unique_ptr<PipelineHost> pipelines_;  // It uses everything else, so it is destroyed first.
};

}  // namespace bennu
