#include "storage/tiers/range_moves.h"

#include <algorithm>
#include <functional>
#include <list>
#include <stdexcept>
#include <utility>

#include "storage/codec/row_history.h"
#include "storage/files/file_writer.h"
#include "storage/index/entry_sort.h"
#include "storage/scan/row_cursor.h"
#include "storage/table/range_deletion.h"
#include "storage/table/store_loader.h"
#include "storage/tiers/range_lock.h"

namespace bennu {
namespace {

// A range and its table in one catalog version.
struct ResolvedRange {
  ResolvedRange(CatalogVersionPtr holder, TableId tableId, RangeId rangeId)
      : version(std::move(holder)),
        table(version->catalog.findTable(tableId)),
        range(table ? table->layout.ranges->find(rangeId) : nullptr) {
    if (!range)
      fail(ErrorCode::TableChanged, "Another statement has dropped the range or its table.");
  }

  [[nodiscard]] Store& store() const { return version->store(table->layout); }
  [[nodiscard]] KeySpan bucket(std::size_t salt) const {
    const auto position = static_cast<int>(range - table->layout.ranges->list.data());
    return KeySpan().under(
        keyPrefix(table->layout, position * saltCount(table->layout) + static_cast<int>(salt)));
  }

  CatalogVersionPtr version;
  const Table* table;
  const Range* range;
};

// The keys that commits write to a range while it is being archived. Their rows become late rows.
class WrittenKeys {
 public:
  explicit WrittenKeys(const BuildResources& resources)
      : keys_(resources.forSorting()), writer_(keys_, bufferBytes) {}

  // An error here fails the archiving, not the commit.
  void record(std::string_view key) noexcept {
    try {
      if (isRecording_ && !error_) writer_.add(key, "");
    } catch (...) {
      error_ = std::current_exception();
    }
  }

  // Requires the table's latch, held exclusively.
  void copyToLateRows(StoreLoader& loader, Store& store) {
    if (error_) std::rethrow_exception(error_);
    writer_.finish();
    isRecording_ = false;
    if (keys_.finish(1).empty()) return;
    StoreLoader::Writer late(loader, store);
    std::string key;
    std::string value;
    for (ExternalSort::Reader reader(keys_, {}); reader.next();) {
      if (reader.key() == key) continue;
      key = reader.key();
      late.add(lateSpace + key, store.keySpace().get(key, nullptr, value) ? value : lateDeletion);
    }
    late.finish();
  }

 private:
  static constexpr std::size_t bufferBytes = std::size_t{1} << 20;

  ExternalSort keys_;
  ExternalSort::Writer writer_;
  bool isRecording_ = true;
  std::exception_ptr error_;
};

// One ARCHIVE or RESTORE operation. Only the first lets the range's rows change meanwhile.
class TierChange {
 public:
  TierChange(const BuildResources& resources, const ResolvedRange& first, bool archives)
      : resources_(resources),
        archives_(archives),
        written_(resources),
        rangeLock_(*first.version, *first.table, *first.range,
                   archives ? std::bind_front(&WrittenKeys::record, &written_)
                            : std::function<void(std::string_view)>()),
        point_(resources.catalogManager.pin()),
        start_(point_.first, first.table->id, first.range->id) {
    if (start_.range->isArchived != archives) return;
    fail(ErrorCode::ChangeNotAllowed, "The range {} of {} is {}.", start_.range->text,
         start_.table->name.toSql(), archives ? "archived already" : "not archived");
  }

  [[nodiscard]] const ResolvedRange& start() const { return start_; }
  [[nodiscard]] WrittenKeys& written() { return written_; }

  // Copies the range's rows in parallel. Each writer receives the rows of one or more whole salt
  // buckets, in key order. Returns the number of rows.
  template <typename MakeWriter, typename Finish>
  std::uint64_t copyRows(const MakeWriter& makeWriter, const Finish& finish) {
    const RowLayout& layout = start_.table->layout;
    std::atomic<std::uint64_t> total = 0;
    const std::uint64_t stored =
        start_.store().guideposts()->estimate(spanOfRange(start_.range->id)).rows;
    resources_.cancellation.progress().expect(ProgressMeter::Phase::Moving,
                                              archives_ ? stored : start_.range->archivedRows);
    // Buckets share writers, because many small files would stall the store that ingests them.
    const std::size_t salts = saltCount(layout);
    const std::size_t parts = std::min(salts, StoreLoader::maxParts(resources_.pool));
    resources_.pool.forEach(parts, [&](std::size_t part) {
      auto writer = makeWriter();
      RowCursor rows(start_.store(), layout, point_.second.get(), Direction::Forward,
                     /*fillsCache=*/false);
      std::uint64_t count = 0;
      for (std::size_t salt = part * salts / parts; salt < (part + 1) * salts / parts; ++salt) {
        for (bool more = rows.start(start_.bucket(salt)); more; more = rows.step()) {
          writer->add(rows.key(), rows.value());
          if (++count % batchRows != 0) continue;
          resources_.cancellation.progress().advance(batchRows);
          resources_.cancellation.check();
        }
      }
      finish(*writer);
      total += count;
    });
    resources_.cancellation.check();
    return total;
  }

  [[nodiscard]] ChosenTypes chooseTypes() const {
    ArchiveTypes types(*start_.table);
    RowCursor rows(start_.store(), start_.table->layout, point_.second.get(), Direction::Forward,
                   /*fillsCache=*/false);
    std::uint64_t count = 0;
    for (bool more = rows.start(spanOfRange(start_.range->id)); more; more = rows.step()) {
      if (++count % batchRows == 0) resources_.cancellation.check();
      types.add(rows.key(), rows.value());
    }
    return types.finish();
  }

  // The snapshot would keep the rows or the files that the change removes.
  void releaseSnapshot() { point_.second = nullptr; }

  // Records the range's new tier in `change`.
  void record(SchemaChange& change, std::uint64_t rows) const {
    Table table = *ResolvedRange(change.draft(), start_.table->id, start_.range->id).table;
    if (table.layout.store != start_.table->layout.store)
      fail(ErrorCode::TableChanged, "Another statement has emptied {}.", table.name.toSql());
    Ranges ranges = *table.layout.ranges;
    Range& range = *ranges.find(start_.range->id);
    range.isArchived = archives_;
    range.archivedRows = archives_ ? rows : 0;
    table.setRanges(std::move(ranges));
    change.put(std::move(table));
  }

 private:
  const BuildResources& resources_;
  bool archives_;
  WrittenKeys written_;
  RangeLock rangeLock_;
  std::pair<CatalogVersionPtr, SnapshotPtr> point_;
  ResolvedRange start_;
};

}  // namespace

void removeRange(SchemaChange& change, Table& table, RangeId range) {
  for (Index& index : table.indexes) {
    if (index.state == IndexState::Building) index.layout.store = change.newStore(table);
  }
  Ranges ranges = *table.layout.ranges;
  std::erase_if(ranges.list, [&](const Range& each) { return each.id == range; });
  table.setRanges(std::move(ranges));
  table.purgedUntil = change.now();
}

void dropRange(const BuildResources& resources, TableId table, RangeId range) {
  CatalogManager& catalogManager = resources.catalogManager;
  std::optional<RangeLock> hold;
  DroppedRange dropped{.range = range};
  // An index that is not partitioned needs its entries for the range found one by one. That is done
  // before the table is latched, so that writers need not wait for it.
  std::list<std::pair<Store*, ExternalSort>> removals;
  StandaloneChange standalone(resources, [&](SchemaChange& change) {
    hold.reset();
    removals.clear();
    const ResolvedRange start(change.draft(), table, range);
    change.lockTable(*start.table);
    if (change.catalog().isReferenced(table)) {
      fail(ErrorCode::Conflict,
           "Another transaction added a foreign key to {} while this waited. It can be run again.",
           start.table->name.toSql());
    }
    hold.emplace(*start.version, *start.table, *start.range);
    const SnapshotPtr snapshot = catalogManager.storage().snapshot();
    for (const Index& index : start.table->indexes) {
      if (!index.isComplete() || index.layout.ranges) continue;
      const ExternalSort::Resources sorting = resources.forSorting();
      sortEntries(*start.version, *snapshot, *start.table, index,
                  removals.emplace_back(&start.version->store(index.layout), sorting).second,
                  resources.pool, resources.budget,
                  [&](std::size_t /*rows*/) { resources.cancellation.check(); },
                  {.rows = spanOfRange(range), .areRemovals = true});
    }
    dropped.table = change.catalog().shareTable(table);
    Table changed = *dropped.table;
    removeRange(change, changed, range);
    change.put(std::move(changed));
  });

  const RangeDeletion deletion(standalone.transaction().latest(), dropped);
  std::vector<Store*> stores = deletion.stores();
  for (const auto& [store, sort] : removals) stores.push_back(store);
  StoreLoader loader(catalogManager.storage(), stores);
  for (auto& [store, sort] : removals) loader.addAll(*store, sort, resources.pool);
  deletion.addTo(loader, standalone.batch(), standalone.transaction());
  loader.commit([&](Ingestion& rows) { standalone.publish(rows); });
  deletion.noteDeleted(catalogManager);
}

std::uint64_t archiveRange(const BuildResources& resources, TableId table, RangeId range) {
  (void)files::library();
  CatalogManager& catalogManager = resources.catalogManager;
  TierChange move(resources, ResolvedRange(catalogManager.current(), table, range),
                  /*archives=*/true);
  const ResolvedRange& start = move.start();
  std::optional<NewFiles> files;
  std::mutex recordsMutex;
  std::vector<FileRecord> records;
  const auto writeFiles = [&](const ChosenTypes& types) {
    files.emplace(catalogManager.files());
    records.clear();
    return move.copyRows(
        [&] {
          return std::make_unique<FileWriter>(*start.table, *files, resources.budget,
                                              catalogManager.clock().now(), types);
        },
        [&](FileWriter& writer) {
          std::vector<FileRecord> written = writer.finish();
          const std::scoped_lock lock(recordsMutex);
          std::ranges::move(written, std::back_inserter(records));
        });
  };

  // Nearly all values fit the usual types, so the rows are read an extra time only if some do not.
  std::uint64_t rows = 0;
  try {
    rows = writeFiles({});
  } catch (const SQLException& error) {
    if (!hasCode(error, ErrorCode::ValueTooLarge)) throw;
    rows = writeFiles(move.chooseTypes());
  }
  move.releaseSnapshot();

  StandaloneChange change(resources, [&](SchemaChange& draft) { move.record(draft, rows); });
  Store* const store = &start.store();
  StoreLoader loader(catalogManager.storage(), {&store, 1});
  loader.retireChunks(*store, spanOfRange(range));
  store->files().noteArchived(range);
  move.written().copyToLateRows(loader, *store);
  change.batch().deleteRange(store->keySpace(), spanOfRange(range));
  for (const FileRecord& record : records)
    change.batch().put(store->keySpace(), record.key(), record.value());
  store->files().add(*start.table, records);
  files->keep();
  loader.commit([&](Ingestion& none) { change.publish(none); });
  noteRangeDeleted(catalogManager, *start.version, start.table->layout, spanOfRange(range));
  return rows;
}

std::uint64_t restoreRange(const BuildResources& resources, TableId table, RangeId range) {
  CatalogManager& catalogManager = resources.catalogManager;
  TierChange move(resources, ResolvedRange(catalogManager.current(), table, range),
                  /*archives=*/false);
  Store& store = move.start().store();
  // An archived range has no chunks, so its rows need no StoreLoader.
  Ingestion ingestion(catalogManager.storage());
  const std::uint64_t rows = move.copyRows(
      [&] { return std::make_unique<Ingestion::Writer>(ingestion, store.keySpace()); },
      [](Ingestion::Writer& writer) { writer.finish(); });
  move.releaseSnapshot();
  const std::uint64_t bytes = ingestion.bytesAdded();

  StandaloneChange change(resources, [&](SchemaChange& draft) { move.record(draft, rows); });
  std::vector<FileRecord> archive = listFiles(store.keySpace(), nullptr, spanOfRange(range));
  for (const FileRecord& record : archive) change.batch().remove(store.keySpace(), record.key());
  change.batch().deleteRange(store.keySpace(), spanOfRange(range).under({lateSpace}));
  change.transaction().retireFiles(
      move.start().version->stores.at(move.start().table->layout.store), std::move(archive));
  change.publish(ingestion);
  store.changedBytes() += bytes;
  store.chunks().backlog().written += rows;
  return rows;
}

void reclaimSpace(CatalogManager& catalogManager, Store& store, const Cancellation& cancellation) {
  if (!store.deletedRanges().reclaim(catalogManager.storage(), store.keySpace(), cancellation))
    return;
  store.chunks().reclaimSpace(cancellation, /*isAtOnce=*/true);

  // The write-ahead log also holds the rows, until every key space with data in it is flushed.
  const CatalogVersionPtr version = catalogManager.current();
  for (const auto& [id, other] : version->stores) {
    for (const KeySpacePtr& keySpace : other->keySpaces()) keySpace->family().flush();
  }
  catalogManager.storage().metadata().family().flush();
}

}  // namespace bennu
