#pragma once

#include <optional>
#include <string_view>

#include "base/schema/constraints.h"
#include "storage/write_set/spilling_map.h"

namespace bennu {

// The child rows to which a statement has given new values of a foreign key, directly or by the
// action of another key. Such a row names its parent by the parent's new values. So the key's own
// ON UPDATE action must leave it alone, even if those are the old values of another parent.
class ReassignedRows {
 public:
  // `space` must outlive this object.
  explicit ReassignedRows(const SpillSpace& space) : space_(space) {}

  // `values` are the row's ReferenceValues for the key.
  void add(const ForeignKey& key, std::string_view rowKey, std::string_view values);
  [[nodiscard]] bool contains(const ForeignKey& key, std::string_view rowKey,
                              std::string_view values);

 private:
  const SpillSpace& space_;
  std::optional<SpillingMap> rows_;
};

}  // namespace bennu
