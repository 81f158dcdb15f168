#include "storage/txn/read_set.h"

#include "base/common/error.h"

namespace bennu {

std::shared_ptr<StoreReads> ReadSet::of(const Table& table, const RowLayout& layout,
                                        const Snapshot& snapshot) {
  Entry& entry = stores_[layout.store];
  if (entry.reads) return entry.reads;
  const TableId writtenWith =
      table.is<StreamDefinition>() ? table.as<StreamDefinition>().source : table.id;
  entry = {table.id,          writtenWith, table.name,
           table.purgedUntil, &snapshot,   std::make_shared<StoreReads>()};
  if (!table.hasRowStore()) entry.reads->addEverything();
  return entry.reads;
}

std::vector<TableId> ReadSet::tables() const {
  std::vector<TableId> tables;
  for (const auto& [id, entry] : stores_) tables.push_back(entry.writtenWith);
  return tables;
}

void ReadSet::validate(const CatalogTransaction& catalog, const Cancellation& cancellation) const {
  if (empty()) return;
  const auto [published, now] = catalog.manager().pin();
  for (const auto& [id, entry] : stores_) {
    const Table* table = published->catalog.findTable(entry.table);
    const RowLayout* layout = table ? table->findLayout(id) : nullptr;
    const bool isChanged =
        !layout || table->purgedUntil > entry.purgedUntil ||
        (published->states.at(entry.writtenWith)->commits.hasChangedSince(*entry.snapshot) &&
         entry.reads->differ(published->store(*layout), *layout, *entry.snapshot, *now,
                             cancellation));
    if (!isChanged) continue;
    fail(ErrorCode::Conflict,
         "Another transaction changed what this one read from {}. This one is rolled back, and can "
         "be run again.",
         entry.name.toSql());
  }
}

}  // namespace bennu
