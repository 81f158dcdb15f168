#include "storage/index/index_build.h"

#include <absl/cleanup/cleanup.h>

#include <shared_mutex>

#include "base/common/hash.h"
#include "storage/index/entry_sort.h"
#include "storage/index/index_entries.h"
#include "storage/index/index_states.h"
#include "storage/index/unique_check.h"
#include "storage/scan/store_view.h"
#include "storage/table/schema_change.h"
#include "storage/table/store_batch.h"
#include "storage/table/store_loader.h"

namespace bennu {
namespace {

using Phase = IndexBuildState::Phase;

// Thrown when other DDL has dropped the index or given it another store.
struct Superseded : std::exception {};

// The index and its table in one catalog version.
struct Definition {
  Definition(CatalogVersionPtr holder, BuildTarget target)
      : version(std::move(holder)),
        table(version->catalog.findTable(target.table)),
        index(table ? table->findIndex(target.store) : nullptr) {
    if (!index) throw Superseded();
  }

  CatalogVersionPtr version;
  const Table* table;
  const Index* index;
};

class IndexBuild {
 public:
  IndexBuild(const BuildResources& resources, BuildTarget target)
      : resources_(resources),
        target_(target),
        first_(current()),
        store_(first_.version->store(first_.index->layout)),
        latch_(first_.version->state(*first_.table).latch),
        sorting_(resources.forSorting()),
        changedKeys_(sorting_),
        recorder_(changedKeys_, std::clamp(resources.budget.limit() / 16, std::size_t{128} << 10,
                                           maxRecordedBytes)) {}

  void run() {
    absl::Cleanup releaseCommits = [&] { enter(Phase::Waiting); };
    enter(Phase::Recording);
    load();
    enter(Phase::Maintaining);
    repair();
    if (first_.index->isUnique) {
      enter(Phase::Enforcing);
      checkUniqueness();
    }
    publish();
    // The phase must not be reset, because a commit that still has the previous catalog version
    // relies on it.
    std::move(releaseCommits).Cancel();
  }

 private:
  // The maximum size of the buffer of recorded keys. The commit that fills the buffer sorts it,
  // which must not take long.
  static constexpr std::size_t maxRecordedBytes = std::size_t{4} << 20;

  [[nodiscard]] Definition current() const {
    return {resources_.catalogManager.current(), target_};
  }

  void enter(Phase phase) {
    const std::unique_lock exclusive(latch_);
    IndexBuildState& state = store_.build();
    state.phase = phase;
    state.record = nullptr;
    if (phase != Phase::Recording) return;
    state.record = [this](std::string_view key) { record(key); };
    std::tie(versionAtStart_, start_) = resources_.catalogManager.pin();
  }

  // Records a key that a commit has changed. An error here fails the build, not the commit.
  void record(std::string_view key) noexcept {
    try {
      if (!recordingError_) recorder_.add(key, "");
    } catch (...) {
      recordingError_ = std::current_exception();
    }
  }

  void load() {
    constexpr std::uint64_t percentForSorting = 55;
    const Definition start(versionAtStart_, target_);
    const std::uint64_t expectedRows = start.version->store(start.table->layout).estimateRows() + 1;
    std::atomic<std::uint64_t> rowsRead = 0;
    resources_.cancellation.progress().expect(ProgressMeter::Phase::Indexing, expectedRows);
    ExternalSort entries(sorting_);
    sortEntries(*start.version, *start_, *start.table, *start.index, entries, resources_.pool,
                resources_.budget, [&](std::size_t rows) {
                  resources_.cancellation.check();
                  resources_.cancellation.progress().advance(rows);
                  (void)current();
                  store_.build().percent = static_cast<int>(
                      std::min(rowsRead += rows, expectedRows) * percentForSorting / expectedRows);
                });

    resources_.cancellation.progress().expect(ProgressMeter::Phase::Storing, 0);
    Store* const stores = &store_;
    StoreLoader loader(resources_.catalogManager.storage(), {&stores, 1});
    loadEntries(loader, store_, *start.index, entries, resources_.pool);
    try {
      loader.commit();
    } catch (const SQLException&) {
      (void)current();
      throw;
    }
    store_.build().percent = 90;
  }

  void repair() {
    constexpr std::size_t keysAtOnce = 256;
    if (recordingError_) std::rethrow_exception(recordingError_);
    recorder_.finish();
    if (changedKeys_.finish(1).empty()) return;
    std::vector<std::string> keys;
    for (ExternalSort::Reader reader(changedKeys_, {}); reader.next();) {
      if (!keys.empty() && keys.back() == reader.key()) continue;
      if (keys.size() == keysAtOnce) repairKeys(std::exchange(keys, {}));
      keys.emplace_back(reader.key());
    }
    repairKeys(keys);
  }

  // Removes the entry that each row had in the snapshot, and writes the one that it has now.
  void repairKeys(const std::vector<std::string>& keys) {
    resources_.cancellation.check();
    const std::unique_lock exclusive(latch_);
    const Definition now = current();
    const std::vector<std::string_view> views(keys.begin(), keys.end());
    Arena bytes;
    std::vector<RowImage> images(2 * keys.size());
    // The rows may have been copied to another store since, in which the snapshot would see none.
    const Definition start(versionAtStart_, target_);
    for (const std::size_t side : {0, 1}) {
      const Definition& holder = side == 0 ? start : now;
      Store& rows = holder.version->store(holder.table->layout);
      const StoreView view{&now.table->layout, &rows, side == 0 ? start_.get() : nullptr};
      view.findAll(views, [&](std::size_t i, std::string_view value, std::string_view /*seen*/) {
        images[2 * i + side] = {views[i], bytes.copy(value)};
      });
    }

    IndexEntryMaker maker(*now.table, *now.index);
    const std::span<const RowImage> entries = maker.make(images);
    StoreBatch batch(/*maxBytes=*/SIZE_MAX);
    const auto write = [&](std::string_view key, std::string_view value) {
      batch.write(store_, key, value);
    };
    for (std::size_t i = 0; i < entries.size(); i += 2) {
      removeEntry(*now.index, entries[i], entries[i + 1], write);
      putEntry(*now.index, {}, entries[i + 1], write);
    }
    batch.commit(resources_.catalogManager.storage(), Durability::Process);
  }

  void checkUniqueness() const {
    Cursor cursor(store_.keySpace(), nullptr, Direction::Forward, /*fillsCache=*/false);
    // The definition is read after the cursor is opened, so that it has the range partition of
    // every entry that the cursor sees.
    const Definition now = current();
    UniqueCheck check(*now.table, *now.index, now.version->store(now.table->layout), nullptr);
    std::size_t entries = 0;
    for (bool more = cursor.start(KeySpan().under({rowSpace})); more; more = cursor.step()) {
      if (++entries % batchRows == 0) resources_.cancellation.check();
      check.add(cursor.key(), /*isRemoved=*/false);
    }
  }

  void publish() const {
    StandaloneChange(resources_, [&](SchemaChange& change) {
      const Definition last(change.draft(), target_);
      Table table = *last.table;
      finishBuild(table, last.index->name);
      change.put(std::move(table));
    }).publish();
  }

  const BuildResources& resources_;
  BuildTarget target_;
  Definition first_;
  Store& store_;
  TableLatch& latch_;
  ExternalSort::Resources sorting_;

  CatalogVersionPtr versionAtStart_;
  SnapshotPtr start_;
  ExternalSort changedKeys_;
  ExternalSort::Writer recorder_;
  std::exception_ptr recordingError_;
};

}  // namespace

bool buildIndex(const BuildResources& resources, BuildTarget target) {
  try {
    IndexBuild(resources, target).run();
    return true;
  } catch (const Superseded&) {
    return false;
  }
}

void loadIndex(const BuildResources& resources, const ReadPoint& point, const Table& table,
               const Index& index, PendingView replaced) {
  Storage& storage = resources.catalogManager.storage();
  ProgressMeter& progress = resources.cancellation.progress();
  progress.expect(ProgressMeter::Phase::Indexing,
                  point.version->store(table.layout).estimateRows());
  ExternalSort entries(resources.forSorting());
  const auto report = [&](std::size_t rows) {
    resources.cancellation.check();
    progress.advance(rows);
  };
  sortEntries(*point.version, *point.snapshot, table, index, entries, resources.pool,
              resources.budget, report, {.replaced = std::move(replaced)});
  Store* const store = &point.version->store(index.layout);
  StoreLoader loader(storage, {&store, 1});
  loadEntries(loader, *store, index, entries, resources.pool);
  loader.commit();
}

}  // namespace bennu
