#pragma once

#include <optional>

#include "base/common/persistent_map.h"
#include "base/schema/constraints.h"
#include "storage/write_set/spilling_map.h"

namespace bennu {

// Says which deferrable foreign keys are deferred, as SET CONSTRAINTS has chosen.
struct ConstraintModes {
  std::optional<bool> defersAll;
  PersistentMap<std::uint32_t, bool> defers;  // The choices for single keys, by their ids.

  [[nodiscard]] bool areDefault() const { return !defersAll && defers.empty(); }
  [[nodiscard]] bool isDeferred(const ForeignKey& key) const {
    if (key.rules.deferral == Deferral::NotDeferrable) return false;
    const bool* chosen = defers.find(key.id);
    return chosen ? *chosen : defersAll.value_or(key.rules.deferral == Deferral::InitiallyDeferred);
  }
};

// The checks of foreign keys that wait for the commit. A check tests the rows as they are when it
// runs, so one that outlives a rollback to a savepoint does no harm.
struct DeferredChecks {
  ConstraintModes modes;
  std::optional<SpillingMap> queue;
};

}  // namespace bennu
