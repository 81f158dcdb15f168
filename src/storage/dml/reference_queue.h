#pragma once

#include <absl/functional/function_ref.h>
#include <string>
#include <vector>

#include "base/schema/table.h"
#include "storage/write_set/spilling_map.h"

// The work that changed rows leave for foreign keys to do. It is kept in a SpillingMap, so it can
// be of any size, and the same work is never listed twice.
namespace bennu::reference_queue {

enum class Event : std::uint8_t {
  ParentDeleted,  // The key's ON DELETE action is due.
  ParentUpdated,  // The key's ON UPDATE action is due.
  ParentRemoved,  // No child may be left with the values, unless another parent has them now.
  ChildAdded,     // A parent must have the values.
};

// Events of one kind for one foreign key.
struct Group {
  TableId child = 0;
  std::uint32_t foreignKey = 0;
  Event event = Event::ChildAdded;
  bool continuesLast = false;       // Whether the group before this one had the same key and kind.
  std::vector<std::string> values;  // The bytes of ReferenceValues, in ascending order.
  std::vector<std::string> newValues;  // For ParentUpdated, what each of `values` has become.
};

void add(SpillingMap& queue, TableId child, const ForeignKey& key, Event event,
         std::string_view values, std::string_view newValues = "");

// Calls `visit` for groups of bounded size, which together hold all the events.
void forEachGroup(const PendingView& queue, const MemoryBudget& budget,
                  absl::FunctionRef<void(const Group&)> visit);

}  // namespace bennu::reference_queue
