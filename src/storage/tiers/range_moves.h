// Drops, archives and restores a table's range partitions. Each operation takes effect in one
// atomic step, and runs concurrently with readers and with the writers of other ranges. Archiving
// also runs beside the writers of its own.
#pragma once

#include "storage/index/index_build.h"
#include "storage/table/schema_change.h"

namespace bennu {

// Removes a range from a copy of its table's definition. An index that is being built starts again.
void removeRange(SchemaChange& change, Table& table, RangeId range);

// Drops a range with its files and its index entries, in a change of its own.
void dropRange(const BuildResources& resources, TableId table, RangeId range);

// archiveRange() moves a range's rows to Parquet files, and restoreRange() moves them back. Both
// return the number of rows. They do not block other DDL while they copy. They throw TableChanged
// if other DDL removes the range in the meantime, and ChangeNotAllowed if the range is already in
// the target tier.
std::uint64_t archiveRange(const BuildResources& resources, TableId table, RangeId range);
std::uint64_t restoreRange(const BuildResources& resources, TableId table, RangeId range);

// Reclaims the disk space of the ranges that have left a store and that no reader can still see.
void reclaimSpace(CatalogManager& catalogManager, Store& store, const Cancellation& cancellation);

}  // namespace bennu
