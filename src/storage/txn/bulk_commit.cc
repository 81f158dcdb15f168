#include "storage/txn/bulk_commit.h"

#include <algorithm>
#include <map>

#include "base/common/bytes.h"
#include "base/common/hash.h"
#include "storage/constraints/row_constraints.h"
#include "storage/index/entry_sort.h"
#include "storage/index/unique_check.h"
#include "storage/txn/table_commit.h"
#include "storage/txn/table_sink.h"
#include "storage/write_set/upsert_rule.h"

namespace bennu {
namespace {

// One sort for each of a table's indexes, its history and its change stream. The table's own store
// has one for its tombstones and its late rows.
using IndexSorts = std::map<Store*, ExternalSort>;
using SortWriters = std::map<Store*, ExternalSort::Writer>;

bool enforcesUniqueness(const CatalogVersion& version, const Index& index) {
  return index.isUnique && maintenancePhaseOf(version, index) == IndexBuildState::Phase::Enforcing;
}

// `expired` has the keys of those entries in `changes` whose rows have expired.
void checkUniqueness(ExternalSort& changes, ExternalSort& expired, UniqueCheck check) {
  (void)changes.finish(1);
  (void)expired.finish(1);
  ExternalSort::Reader nextExpired(expired, {});
  bool moreExpired = nextExpired.next();
  for (ExternalSort::Reader reader(changes, {}); reader.next();) {
    const bool isExpired = moreExpired && nextExpired.key() == reader.key();
    check.add(reader.key(), isExpired || reader.value().empty());
    if (isExpired) moreExpired = nextExpired.next();
  }
  check.finish();
}

// Commits one range of the keys, on one thread. Rows arrive in order and go straight to a file, but
// index entries must be sorted first.
class PartCommit final : public RowSink {
 public:
  PartCommit(const Table& table, Store& store, StoreLoader& loader, IndexSorts& indexSorts,
             IndexSorts& expiredSorts, std::size_t bytesForIndexes)
      : table_(table), store_(store), rows_(loader, store) {
    // Only a table with a TTL has expired rows to sort.
    const std::size_t sortCount = indexSorts.size() + (table.ttl ? expiredSorts.size() : 0);
    for (auto& [index, sort] : indexSorts)
      entries_.try_emplace(index, sort, bytesForIndexes / sortCount);
    for (auto& [index, sort] : expiredSorts)
      expired_.try_emplace(index, sort, bytesForIndexes / sortCount);
  }

  void write(Store& store, std::string_view key, std::string_view value) override {
    const bool isInOrder =
        &store == &store_ && key.front() != tombstoneSpace && key.front() != lateSpace;
    isInOrder ? rows_.add(key, value) : entries_.at(&store).add(key, value);
  }

  void noteExpired(Store& index, std::string_view entryKey) override {
    if (const auto found = expired_.find(&index); found != expired_.end())
      found->second.add(entryKey, {});
  }

  // Returns the number of rows that were skipped because their ROW_TS was stale.
  std::int64_t run(ExternalSort::Reader& reader, TableCommit& commit, ProgressMeter& progress) {
    std::int64_t staleRows = 0;
    constexpr std::size_t maxGroupBytes = std::size_t{256} << 10;
    std::vector<PendingRow> group;
    Arena bytes;
    Arena::Mark beforeValue;
    std::size_t groupBytes = 0;
    while (reader.next()) {
      const bool isRepeat = !group.empty() && group.back().key == reader.key();
      if (!isRepeat && groupBytes >= maxGroupBytes) {
        commit.add(group);
        progress.advance(group.size());
        group.clear();
        bytes.clear();
        groupBytes = 0;
      }
      // Only the last Upsert to a key is kept, so that many Upserts to one key cannot exhaust
      // memory.
      if (isRepeat && group.back().kind == WriteKind::Upsert) {
        if (hasOlderRowTs(table_, decodePendingRow(reader.key(), reader.value()).value,
                          group.back().value)) {
          ++staleRows;
          continue;
        }
        bytes.rewind(beforeValue);
        group.back() = decodePendingRow(group.back().key, bytes.copy(reader.value()));
        continue;
      }
      groupBytes += reader.key().size() + reader.value().size();
      const std::string_view key = bytes.copy(reader.key());
      beforeValue = bytes.mark();
      const PendingRow row = decodePendingRow(key, bytes.copy(reader.value()));
      isRepeat ? combine(group.back(), row) : group.push_back(row);
    }
    commit.add(group);
    return staleRows + commit.staleRows();
  }

  void finish() {
    rows_.finish();
    for (auto& [index, writer] : entries_) writer.finish();
    for (auto& [index, writer] : expired_) writer.finish();
  }

 private:
  // Combines the Delete of a row that moves away from a key with the Replace of a row that moves to
  // it. Two writes of the same kind are a duplicate key error.
  void combine(PendingRow& held, const PendingRow& other) const {
    if (held.kind == other.kind) RowConstraints(table_).failDuplicateKey(held.key);
    const PendingRow arriving = held.kind == WriteKind::Replace ? held : other;
    if (held.kind == WriteKind::Replace) held = other;
    held.kind = WriteKind::Replace;
    held.value = arriving.value;
  }

  const Table& table_;
  Store& store_;
  StoreLoader::Writer rows_;
  SortWriters entries_;
  SortWriters expired_;
};

}  // namespace

std::vector<Store*> bulk_commit::storesOf(const CatalogVersion& version, const Table& table) {
  std::vector<Store*> stores = ChangeRecorder::storesOf(version, table);
  std::ranges::copy(IndexMaintainer::storesOf(version, table), std::back_inserter(stores));
  stores.push_back(&version.store(table.layout));
  return stores;
}

std::int64_t bulk_commit::load(const BuildResources& resources, const CatalogVersion& version,
                               const Table& table, const BulkRows& rows,
                               const CommitOptions& options, StoreLoader& loader, NewFiles& files) {
  const ExternalSort::Resources sorting = resources.forSorting();
  Store& store = version.store(table.layout);
  IndexSorts indexSorts;
  for (Store* written : storesOf(version, table)) {
    if (written != &store || table.rowTsColumn != 0 || table.layout.ranges)
      indexSorts.try_emplace(written, sorting);
  }
  IndexSorts expiredSorts;
  for (const Index& index : table.indexes) {
    if (enforcesUniqueness(version, index))
      expiredSorts.try_emplace(&version.store(index.layout), sorting);
  }
  for (const RowLayout* layout : table.completeLayouts()) {
    if (table.hasRowStore()) loader.sampleKeysIfEmpty(version.store(*layout), *layout);
  }

  ProgressMeter& progress = resources.cancellation.progress();
  progress.expect(ProgressMeter::Phase::Storing, rows.size());
  const std::vector<ExternalSort::Part>& parts = rows.parts();
  std::atomic<std::int64_t> staleRows = 0;
  resources.pool.forEach(parts.size(), [&](std::size_t part) {
    PartCommit sink(table, store, loader, indexSorts, expiredSorts,
                    bulkSortBytes(resources.budget) / parts.size());
    TableSink tableSink(table, sink, files, resources.budget, options.time);
    TableCommit commit(version, table, options, tableSink);
    commit.expectFewStoredRows();
    ExternalSort::Reader reader(rows.sort(), parts[part]);
    staleRows += sink.run(reader, commit, progress);
    tableSink.finish(store);
    sink.finish();
  });

  for (const Index& index : table.indexes) {
    if (!enforcesUniqueness(version, index)) continue;
    Store& entries = version.store(index.layout);
    checkUniqueness(indexSorts.at(&entries), expiredSorts.at(&entries),
                    UniqueCheck(table, index, store, &entries.keySpace()));
  }
  for (const Index& index : table.indexes) {
    if (auto sort = indexSorts.extract(&version.store(index.layout)))
      loadEntries(loader, *sort.key(), index, sort.mapped(), resources.pool);
  }
  for (auto& [other, sort] : indexSorts) loader.addAll(*other, sort, resources.pool);
  return staleRows;
}

}  // namespace bennu
