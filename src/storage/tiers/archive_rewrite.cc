#include "storage/tiers/archive_rewrite.h"

#include <absl/cleanup/cleanup.h>
#include <algorithm>
#include <map>

#include "base/common/external_sort.h"
#include "storage/codec/row_key.h"
#include "storage/files/archived_rows.h"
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

// The rewriting of one archived range.
class RangeRewrite {
 public:
  RangeRewrite(const BuildResources& resources, TableId table, RangeId range)
      : resources_(resources),
        manager_(resources.catalogManager),
        point_(manager_.pin()),
        table_(point_.first->catalog.shareTable(table)),
        range_(range),
        now_(manager_.clock().now()),
        files_(manager_.files()) {}

  void run(RewriteCause cause) {
    const Range* range = table_ ? table_->layout.ranges->find(range_) : nullptr;
    if (!range || !range->isArchived) return;
    const int salts = saltCount(table_->layout);
    const int firstBucket = static_cast<int>(range - table_->layout.ranges->list.data()) * salts;
    const bool seeksExpired = table_->ttl && cause == RewriteCause::LateOrExpiredRows;
    for (int bucket = firstBucket; bucket < firstBucket + salts; ++bucket) {
      for (Piece& piece : piecesOf(KeySpan().under(keyPrefix(table_->layout, bucket)))) {
        piece.hasLateRows = hasLateRows(store().keySpace(), point_.second.get(), piece.span);
        if (piece.hasLateRows ||
            (seeksExpired && std::ranges::any_of(piece.files, [&](const FileRecord& each) {
               return mayHaveExpiredRows(each);
             })))
          rewrite(std::move(piece));
      }
    }
    if (!replaced_.empty()) publish();
  }

 private:
  // One file, or none if its bucket has none, with the span of the keys that belong in it.
  struct Piece {
    KeySpan span;
    std::vector<FileRecord> files;
    bool hasLateRows = false;
    std::uint64_t expiredRows = 0;
  };

  [[nodiscard]] Store& store() const { return point_.first->store(table_->layout); }

  [[nodiscard]] std::vector<Piece> piecesOf(const KeySpan& bucket) const {
    std::vector<Piece> pieces{{bucket}};
    for (FileRecord& record : listFiles(store().keySpace(), point_.second.get(), bucket)) {
      if (!pieces.back().files.empty()) {
        pieces.back().span.high = record.first;
        pieces.push_back({{record.first, bucket.high}});
      }
      pieces.back().files.push_back(std::move(record));
    }
    return pieces;
  }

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

  // Calls visit(key, value, hasExpired) for each row of a piece.
  template <typename Visit>
  void forEachRow(const Piece& piece, const Visit& visit) const {
    TtlCheck ttlCheck(*table_, now_);
    ArchivedRows cursor(manager_.files(), table_->layout, piece.files, Direction::Forward);
    cursor.addLateRows(store().keySpace(), point_.second.get());
    std::size_t count = 0;
    for (bool more = cursor.start(piece.span); more; more = cursor.step()) {
      if (++count % batchRows == 0) resources_.cancellation.check();
      const std::string_view value = cursor.value();
      visit(cursor.key(), value, table_->ttl && ttlCheck.hasExpired(cursor.key(), value));
    }
  }

  void rewrite(Piece piece) {
    ArchiveTypes types(*table_);
    forEachRow(piece, [&](std::string_view key, std::string_view value, bool hasExpired) {
      if (hasExpired) {
        ++piece.expiredRows;
      } else {
        types.add(key, value);
      }
    });
    if (piece.expiredRows == 0 && !piece.hasLateRows) return;

    FileWriter writer(*table_, files_, resources_.budget,
                      piece.hasLateRows ? now_ : piece.files.front().writtenAt, types.finish());
    forEachRow(piece, [&](std::string_view key, std::string_view value, bool hasExpired) {
      if (!hasExpired) writer.add(key, value);
    });
    std::ranges::move(writer.finish(), std::back_inserter(written_));
    std::ranges::copy(piece.files, std::back_inserter(replacedFiles_));
    replaced_.push_back(std::move(piece));
  }

  // Requires the table's latch, without which a RESTORE or a DROP of the range cannot start.
  [[nodiscard]] bool isRangeInUse() const {
    TableState& state = point_.first->state(*table_);
    const std::scoped_lock lock(state.movingRangesMutex);
    return std::ranges::count(state.movingRanges, range_, &TableState::MovingRange::id) > 0;
  }

  // A row that has been written since the snapshot keeps its late row, and its commit has seen to
  // the indexes.
  [[nodiscard]] bool isUnchanged(std::string_view lateKey) const {
    std::string then;
    std::string now;
    const KeySpace& rows = store().keySpace();
    return rows.get(lateKey, point_.second.get(), then) == rows.get(lateKey, nullptr, now) &&
           then == now;
  }

  void removeExpiredRows(const Piece& piece, TableCommit& commit) const {
    constexpr std::size_t groupRows = 256;
    Arena bytes;
    std::vector<RowImage> rows;
    forEachRow(piece, [&](std::string_view key, std::string_view value, bool hasExpired) {
      if (hasExpired && isUnchanged(std::string{lateSpace}.append(key)))
        rows.push_back({bytes.copy(key), bytes.copy(value)});
      if (rows.size() < groupRows) return;
      commit.expireArchived(std::exchange(rows, {}));
      bytes.clear();
    });
    commit.expireArchived(rows);
  }

  void deriveChanges(const CatalogVersion& version, RowSink& sink) const {
    TableCommit commit(version, *table_, {.time = manager_.clock().now()}, sink);
    Cursor late(store().keySpace(), point_.second.get(), Direction::Forward, /*fillsCache=*/false);
    for (const Piece& piece : replaced_) {
      if (piece.expiredRows > 0) removeExpiredRows(piece, commit);
      for (bool more = late.start(piece.span.under({lateSpace})); more; more = late.step()) {
        if (isUnchanged(late.key())) sink.write(store(), late.key(), {});
      }
    }
  }

  // Every change to a table's files also changes its definition. So if the definition is the same
  // once it is locked, the files that were read are still the range's.
  void publish() {
    const LockOwner::Scope lockScope(resources_.locks);
    if (!resources_.locks.tryAcquire(lock_keys::ofDefinition(table_->id), LockMode::Exclusive) ||
        manager_.current()->catalog.shareTable(table_->id) != table_)
      return;
    StandaloneChange change(resources_, [&](SchemaChange& draft) {
      Table table = *table_;
      Ranges ranges = *table.layout.ranges;
      std::uint64_t& rows = ranges.find(range_)->archivedRows;
      for (const FileRecord& record : written_) rows += record.rows;
      for (const FileRecord& record : replacedFiles_) rows -= record.rows;
      table.setRanges(std::move(ranges));
      draft.replace(std::move(table));
    });
    if (isRangeInUse()) return;

    SortingSink changes(resources_.forSorting());
    deriveChanges(*manager_.current(), changes);
    StoreLoader loader(manager_.storage(), changes.stores());
    changes.addTo(loader, resources_.pool);

    // A new file may start with the same row as the one that it replaces, and so have the same
    // record.
    for (const FileRecord& record : replacedFiles_) {
      if (std::ranges::count(written_, record.first, &FileRecord::first) == 0)
        change.batch().remove(store().keySpace(), record.key());
    }
    for (const FileRecord& record : written_)
      change.batch().put(store().keySpace(), record.key(), record.value());
    change.transaction().retireFiles(point_.first->stores.at(table_->layout.store), replacedFiles_);
    store().files().add(*table_, written_);
    manager_.clock().store(Durability::Disk);
    files_.keep();
    point_.second = nullptr;
    loader.commit([&](Ingestion& rows) { change.publish(rows); });
    if (std::ranges::any_of(replaced_, &Piece::hasLateRows))
      store().deletedRanges().add(manager_.storage(), spanOfRange(range_).under({lateSpace}));
  }

  const BuildResources& resources_;
  CatalogManager& manager_;
  std::pair<CatalogVersionPtr, SnapshotPtr> point_;
  TablePtr table_;
  RangeId range_;
  std::int64_t now_;
  NewFiles files_;
  std::vector<Piece> replaced_;
  std::vector<FileRecord> replacedFiles_;
  std::vector<FileRecord> written_;
};

}  // namespace

void rewriteArchives(const BuildResources& resources, TableId table, RewriteCause cause) {
  const CatalogVersionPtr version = resources.catalogManager.current();
  const Table* defined = version->catalog.findTable(table);
  if (!defined || !defined->layout.ranges || !files::isInstalled()) return;
  const KeySpace& rows = version->store(defined->layout).keySpace();
  for (const Range& range : defined->layout.ranges->list) {
    if (range.isArchived && ((defined->ttl && cause == RewriteCause::LateOrExpiredRows) ||
                             hasLateRows(rows, nullptr, spanOfRange(range.id))))
      RangeRewrite(resources, table, range.id).run(cause);
  }
}

}  // namespace bennu
