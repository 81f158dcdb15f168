#include "storage/index/index_builder.h"

#include <algorithm>

#include "base/common/threads.h"
#include "storage/codec/row_key.h"
#include "storage/index/index_states.h"
#include "storage/kv/cursor.h"

namespace bennu {

IndexBuilder::IndexBuilder(CatalogManager& catalogManager, MemoryBudget& budget, WorkerPool& pool,
                           FailureListener onFailure)
    : onFailure_(std::move(onFailure)),
      locks_(catalogManager.locks(), budget, catalogManager.storage().scratchDirectory()),
      resources_{catalogManager, locks_, budget, pool, cancellation_} {
  locks_.exchangeCancellation(&cancellation_);
  rebuildStaleIndexes();
  if (findUnclaimed(/*marksTaken=*/false)) wake();
}

// This does not run in the background, so that a unique index is enforced from the first statement.
void IndexBuilder::rebuildStaleIndexes() {
  const CatalogVersionPtr version = resources_.catalogManager.current();
  for (const auto& [name, stored] : version->catalog.tables()) {
    if (std::ranges::none_of(stored->indexes, &Index::isStale)) continue;
    std::vector<BuildTarget> targets;
    StandaloneChange(resources_, [&](SchemaChange& change) {
      Table table = *stored;
      std::erase_if(table.indexes,
                    [](const Index& index) { return index.isStale && index.isBeingReplaced; });
      for (const Index* index : stored->visibleIndexes()) {
        if (index->isStale) targets.push_back(startRebuild(change, table, index->name));
      }
      change.replace(std::move(table));
    }).publish();
    for (const BuildTarget target : targets) build(target);
  }
}

IndexBuilder::~IndexBuilder() { stop(); }

void IndexBuilder::stop() {
  {
    const std::scoped_lock lock(mutex_);
    isStopping_ = true;
  }
  cancellation_.cancel();
  woken_.notify_all();
  if (thread_.joinable() && thread_.get_id() != std::this_thread::get_id()) thread_.join();
}

void IndexBuilder::wake() {
  const std::scoped_lock lock(mutex_);
  mayHaveWork_ = true;
  if (!thread_.joinable() && !isStopping_) thread_ = startThread("bennu-index", [this] { run(); });
  woken_.notify_all();
}

std::optional<BuildTarget> IndexBuilder::findUnclaimed(bool marksTaken) const {
  const CatalogVersionPtr version = resources_.catalogManager.current();
  for (const auto& [name, table] : version->catalog.tables()) {
    for (const Index& index : table->indexes) {
      if (index.state != IndexState::Building) continue;
      std::atomic<bool>& isClaimed = version->store(index.layout).build().isClaimed;
      if (!(marksTaken ? isClaimed.exchange(true) : isClaimed.load()))
        return BuildTarget{table->id, index.layout.store};
    }
  }
  return std::nullopt;
}

void IndexBuilder::run() {
  std::unique_lock lock(mutex_);
  while (true) {
    woken_.wait(lock, [&] { return isStopping_ || mayHaveWork_; });
    if (isStopping_) return;
    const std::optional<BuildTarget> target = findUnclaimed(/*marksTaken=*/true);
    mayHaveWork_ = target.has_value();
    lock.unlock();
    try {
      if (target) build(*target);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // Even the failure could not be recorded. The index stays BUILDING, and unused, until the
      // database is next opened.
    }
    lock.lock();
  }
}

void IndexBuilder::build(BuildTarget target) {
  try {
    if (ensureEmpty(target)) buildIndex(resources_, target);
  } catch (const std::exception& error) {
    if (*cancellation_.flag()) return;
    onFailure_(error);
    undoBuild(resources_, target, OnBuildFailure::DisableIndex, error.what());
  }
}

bool IndexBuilder::ensureEmpty(BuildTarget target) {
  bool isEmpty = false;
  StandaloneChange(resources_, [&](SchemaChange& change) {
    const Table* current = change.catalog().findTable(target.table);
    const Index* index = current ? current->findIndex(target.store) : nullptr;
    if (!index) return;
    const KeySpace& entries = change.draft()->store(index->layout).keySpace();
    isEmpty = !Cursor(entries, nullptr, Direction::Forward).start(KeySpan().under({rowSpace}));
    if (isEmpty) return;
    Table table = *current;
    startRebuild(change, table, index->name);
    change.put(std::move(table));
  }).publish();
  return isEmpty;
}

}  // namespace bennu
