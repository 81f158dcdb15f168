#include "storage/tiers/archive_expiry.h"

#include <absl/cleanup/cleanup.h>
#include <algorithm>
#include <map>

#include "base/common/external_sort.h"
#include "storage/codec/row_key.h"
#include "storage/files/archive_cursor.h"
#include "storage/files/file_list.h"
#include "storage/files/file_writer.h"
#include "storage/locks/lock_keys.h"
#include "storage/table/store_loader.h"
#include "storage/table/ttl_check.h"
#include "storage/txn/change_recorder.h"
#include "storage/txn/table_commit.h"

namespace bennu {
namespace {

// Sorts the changes to each store, which a commit derives in the order of the table's rows.
class SortingSink final : public RowSink {
 public:
  explicit SortingSink(ExternalSort::Resources resources) : resources_(std::move(resources)) {}

  void write(Store& store, std::string_view key, std::string_view value) override {
    constexpr std::size_t bufferBytes = std::size_t{256} << 10;
    ExternalSort& sort = sorts_.try_emplace(&store, resources_).first->second;
    writers_.try_emplace(&store, sort, bufferBytes).first->second.add(key, value);
  }

  [[nodiscard]] std::vector<Store*> stores() const {
    std::vector<Store*> stores;
    for (const auto& [store, sort] : sorts_) stores.push_back(store);
    return stores;
  }

  void addTo(StoreLoader& loader, WorkerPool& pool) {
    for (auto& [store, writer] : writers_) writer.finish();
    for (auto& [store, sort] : sorts_) loader.addAll(*store, sort, pool);
  }

 private:
  ExternalSort::Resources resources_;
  std::map<Store*, ExternalSort> sorts_;
  std::map<Store*, ExternalSort::Writer> writers_;
};

// The removal of the expired rows of one archived range.
class RangeExpiry {
 public:
  RangeExpiry(const BuildResources& resources, TableId table, RangeId range)
      : resources_(resources),
        manager_(resources.catalogManager),
        point_(manager_.pin()),
        table_(point_.first->catalog.shareTable(table)),
        range_(range),
        now_(manager_.clock().now()),
        files_(manager_.files()) {}

  void run() {
    if (!table_ || !table_->ttl) return;
    for (const FileRecord& record :
         listFiles(store().keySpace(), point_.second.get(), spanOfRange(range_))) {
      if (mayHaveExpiredRows(record)) rewrite(record);
    }
    if (!replaced_.empty()) publish();
  }

 private:
  [[nodiscard]] Store& store() const { return point_.first->store(table_->layout); }

  [[nodiscard]] bool mayHaveExpiredRows(const FileRecord& record) const {
    if (table_->ttl->seconds == 0) return true;
    const ParquetFilePtr file = manager_.files().open(record);
    for (std::size_t group = 0; group < file->footer().groups().size(); ++group) {
      const Value oldest = file->guarded([&] {
        return file->footer()
            .statistics(group, *file->fieldNamed(archive_columns::writeTime))
            .least;
      });
      if (oldest.isNull() || oldest.as<std::int64_t>() + table_->ttl->millis() <= now_) return true;
    }
    return false;
  }

  // Calls visit(key, value, hasExpired) for each row of a file.
  template <typename Visit>
  void forEachRow(const FileRecord& record, const Visit& visit) const {
    TtlCheck ttlCheck(*table_, now_);
    ArchiveCursor cursor(manager_.files(), table_->layout, {record}, Direction::Forward);
    std::size_t count = 0;
    for (bool more = cursor.start({record.first, record.last + '\0'}); more; more = cursor.step()) {
      if (++count % batchRows == 0) resources_.cancellation.check();
      const std::string_view value = cursor.value();
      visit(cursor.key(), value, ttlCheck.hasExpired(cursor.key(), value));
    }
  }

  void rewrite(const FileRecord& record) {
    ArchiveTypes types(*table_);
    std::uint64_t expired = 0;
    forEachRow(record, [&](std::string_view key, std::string_view value, bool hasExpired) {
      hasExpired ? void(++expired) : types.add(key, value);
    });
    if (expired == 0) return;

    FileWriter writer(*table_, files_, resources_.budget, record.writtenAt, types.finish());
    forEachRow(record, [&](std::string_view key, std::string_view value, bool hasExpired) {
      if (!hasExpired) writer.add(key, value);
    });
    std::ranges::move(writer.finish(), std::back_inserter(written_));
    replaced_.push_back(record);
    expiredRows_ += expired;
  }

  // Requires the table's latch, without which a RESTORE or a DROP of the range cannot start.
  [[nodiscard]] bool isRangeInUse() const {
    TableState& state = point_.first->state(*table_);
    const std::scoped_lock lock(state.lockedRangesMutex);
    return std::ranges::count(state.lockedRanges, range_) > 0;
  }

  void deriveChanges(const CatalogVersion& version, RowSink& sink) const {
    constexpr std::size_t groupRows = 256;
    TableCommit commit(version, *table_, {.time = manager_.clock().now()}, sink);
    Arena bytes;
    std::vector<RowImage> rows;
    for (const FileRecord& record : replaced_) {
      forEachRow(record, [&](std::string_view key, std::string_view value, bool hasExpired) {
        if (hasExpired) rows.push_back({bytes.copy(key), bytes.copy(value)});
        if (rows.size() < groupRows) return;
        commit.expireArchived(std::exchange(rows, {}));
        bytes.clear();
      });
    }
    commit.expireArchived(rows);
  }

  // Every change to a table's files also changes its definition. So if the definition is the same
  // once it is locked, the files that were read are still the range's.
  void publish() {
    const absl::Cleanup unlock = [&, mark = resources_.locks.mark()] {
      resources_.locks.releaseTo(mark);
    };
    if (!resources_.locks.tryAcquire(lock_keys::ofDefinition(table_->id), LockMode::Exclusive) ||
        manager_.current()->catalog.shareTable(table_->id) != table_)
      return;
    StandaloneChange change(resources_, [&](SchemaChange& draft) {
      Table table = *table_;
      Ranges ranges = *table.layout.ranges;
      ranges.find(range_)->archivedRows -= expiredRows_;
      table.setRanges(std::move(ranges));
      draft.replace(std::move(table));
    });
    if (isRangeInUse()) return;

    SortingSink changes(
        {manager_.storage().scratchDirectory(), resources_.budget, resources_.cancellation});
    deriveChanges(*manager_.current(), changes);
    StoreLoader loader(manager_.storage(), changes.stores());
    changes.addTo(loader, resources_.pool);

    // A new file may start with the same row as the one that it replaces, and so have the same
    // record.
    for (const FileRecord& record : replaced_) {
      if (std::ranges::count(written_, record.first, &FileRecord::first) == 0)
        change.batch().remove(store().keySpace(), record.key());
    }
    for (const FileRecord& record : written_)
      change.batch().put(store().keySpace(), record.key(), record.value());
    change.transaction().retireFiles(point_.first->stores.at(table_->layout.store), replaced_);
    store().files().add(*table_, written_);
    manager_.clock().store(Durability::Disk);
    files_.keep();
    point_.second = nullptr;
    loader.commit([&](Ingestion& rows) { change.publish(rows); });
  }

  const BuildResources& resources_;
  CatalogManager& manager_;
  std::pair<CatalogVersionPtr, SnapshotPtr> point_;
  TablePtr table_;
  RangeId range_;
  std::int64_t now_;
  NewFiles files_;
  std::vector<FileRecord> replaced_;
  std::vector<FileRecord> written_;
  std::uint64_t expiredRows_ = 0;
};

}  // namespace

void expireArchives(const BuildResources& resources, TableId table) {
  const TablePtr defined = resources.catalogManager.current()->catalog.shareTable(table);
  if (!defined || !files::isInstalled()) return;
  for (const Range& range : defined->layout.ranges->list) {
    if (range.isArchived) RangeExpiry(resources, table, range.id).run();
  }
}

}  // namespace bennu
