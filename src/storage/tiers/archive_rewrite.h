#pragma once

#include "storage/table/standalone_change.h"

namespace bennu {

enum class RewriteCause : std::uint8_t { LateRows, LateOrExpiredRows };

// Rewrites the files of a table's archived ranges that have late rows or expired ones, with the
// former and without the latter. For each range, one atomic step replaces the files and removes the
// expired rows' index entries. Writes go on meanwhile.
//
// A range that another statement is using is left for a later call, and so is everything if Parquet
// support is not enabled.
void rewriteArchives(const BuildResources& resources, TableId table, RewriteCause cause);

}  // namespace bennu
