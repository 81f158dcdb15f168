#pragma once

#include "storage/table/standalone_change.h"

namespace bennu {

// Copies those of a table's stores that should have a column family of their own, and share one,
// into new stores. A store should if it is large, or if its table has a compression of its own. The
// table's writers wait while it is copied. Nothing happens if the table has writers already, or
// lists files.
void moveToOwnFamilies(const BuildResources& resources, TableId table);

}  // namespace bennu
