#include "storage/tiers/own_family.h"

#include <algorithm>
#include <array>

#include "storage/kv/cursor.h"

namespace bennu {
namespace {

bool shouldMove(const CatalogVersion& version, const Table& table, const RowLayout& layout) {
  const Store& store = version.store(layout);
  const Index* index = table.findIndex(layout.store);
  return table.hasRowStore() && !table.mayListFiles() && store.keySpace().isShared() &&
         (!index || index->isComplete()) &&
         (table.options.compression != TableOptions().compression || store.isLarge());
}

void moveStore(const BuildResources& resources, SchemaChange& change, const Table& table,
               RowLayout& layout) {
  if (!shouldMove(*change.draft(), table, layout)) return;
  const Store& from = change.draft()->store(layout);
  layout.store = change.newStore(table, Placement::Own);
  Store& to = change.draft()->store(layout);

  Ingestion ingestion(resources.catalogManager.storage());
  Ingestion::Writer writer(ingestion, to.keySpace());
  Cursor cursor(from.keySpace(), nullptr, Direction::Forward, /*fillsCache=*/false);
  std::uint64_t rows = 0;
  for (bool more = cursor.start({}); more; more = cursor.step()) {
    if (++rows % batchRows == 0) resources.cancellation.check();
    writer.add(cursor.key(), cursor.value());
  }
  writer.finish();
  ingestion.commit();
  to.copiedAt() = resources.catalogManager.storage().latestSequence();
  to.changedBytes() += ingestion.bytesAdded();
  to.chunks().backlog().written += rows;
}

}  // namespace

void moveToOwnFamilies(const BuildResources& resources, TableId table) {
  const CatalogVersionPtr version = resources.catalogManager.current();
  const Table* named = version->catalog.findTable(table);
  if (!named || std::ranges::none_of(named->layouts(), [&](const RowLayout* layout) {
        return shouldMove(*version, *named, *layout);
      }))
    return;

  const LockOwner::Scope lockScope(resources.locks);
  const std::array locks{lock_keys::ofWriters(table), lock_keys::ofDefinition(table)};
  if (!resources.locks.tryAcquireAll(locks, LockMode::Exclusive)) return;
  StandaloneChange(resources, [&](SchemaChange& change) {
    const Table* current = change.catalog().findTable(table);
    if (!current) return;
    Table moved = *current;
    moveStore(resources, change, *current, moved.layout);
    for (Index& index : moved.indexes) moveStore(resources, change, *current, index.layout);
    if (moved.history) moveStore(resources, change, *current, moved.history->layout);
    change.replace(std::move(moved));
  }).publish();
}

}  // namespace bennu
