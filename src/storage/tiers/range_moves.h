// Takes one range of a table out of its store, or back into it. Each of these is one atomic step,
// beside readers and beside the writers of other ranges.
#pragma once

#include "storage/index/index_build.h"
#include "storage/table/schema_change.h"

namespace bennu {

// With its files and its index entries. It publishes `change`. An index that is being built starts
// again, in the background.
void dropRange(const BuildResources& resources, SchemaChange& change, Table table, RangeId range);

// These two return the number of rows. They hold up no other DDL, and throw 301 if that takes the
// range away meanwhile, or 1010 if it is in that tier already.
std::uint64_t archiveRange(const BuildResources& resources, TableId table, RangeId range);
std::uint64_t restoreRange(const BuildResources& resources, TableId table, RangeId range);

// Gives back the space of the ranges that have left a store and that no reader still sees.
void reclaimSpace(CatalogManager& catalogManager, Store& store, const Cancellation& cancellation);

}  // namespace bennu
