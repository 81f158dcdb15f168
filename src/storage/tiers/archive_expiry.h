#pragma once

#include "storage/table/standalone_change.h"

namespace bennu {

// Rewrites the files of a table's archived ranges that have expired rows, without those rows. For
// each range, one atomic step replaces the files and removes the rows' index entries. A range that
// another statement is using is left for a later call, and so is everything if Parquet support is
// not enabled.
void expireArchives(const BuildResources& resources, TableId table);

}  // namespace bennu
