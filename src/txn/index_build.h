#pragma once

#include "common/cancellation.h"
#include "storage/storage.h"
#include "table/edition.h"

namespace bennu {

// Fills the empty store of an index from its table's rows, durably. Requires that commits to the
// table are stopped.
void buildIndex(Storage& storage, const Edition& edition, const Table& table, const Index& index,
                const Cancellation& cancellation);

}  // namespace bennu
