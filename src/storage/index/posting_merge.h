#pragma once

#include "storage/table/catalog_manager.h"

namespace bennu {

// The list of all rows is worth merging more often than the others, because every score reads all
// of its changes.
enum class MergeScope : std::uint8_t { ListOfAllRows, AllLists };

// Merges the changes that commits have written to a complete full-text or inverted index into its
// blocks, a few thousand at a time. Each step is atomic, and holds up the table's commits only
// while it is stored. No search gives another result because of it.
void mergePostings(CatalogManager& catalogManager, const CatalogVersion& version,
                   const Table& table, const Index& index, MergeScope scope,
                   const Cancellation& cancellation);

}  // namespace bennu
