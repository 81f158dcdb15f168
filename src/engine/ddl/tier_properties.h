// The table properties PARTITION_INTERVAL, ARCHIVE_AFTER and DROP_AFTER.
#pragma once

#include "engine/statement/property.h"

namespace bennu {

// Returns false if the property is none of those.
[[nodiscard]] bool applyTierProperty(const Property& property, TierPolicy& policy);

// Throws unless the table can follow its policy, and adds the ranges that are due.
void finishTierPolicy(const SchemaChange& change, Table& table);

}  // namespace bennu
