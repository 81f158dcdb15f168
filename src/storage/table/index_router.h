#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <memory>
#include <string>
#include <vector>

#include "base/schema/table.h"

namespace bennu {

// Says which of a table's indexes can have an entry for a row, from the row's key alone. The index
// of a tenant's view holds only rows whose first key column is that tenant's id, so a write need
// not even look at the indexes of other tenants. The same goes for any partial index whose
// condition fixes that column. It is immutable.
class IndexRouter {
 public:
  using Indexes = absl::InlinedVector<const Index*, 8>;

  explicit IndexRouter(TablePtr table);

  [[nodiscard]] const Table& table() const { return *table_; }

  // Returns each index that may hold one of `rows`, in the table's order. An element of `rows` has
  // a stored key as its member `key`, which is empty if there is no row.
  template <typename Rows>
  [[nodiscard]] Indexes indexesFor(const Rows& rows) const {
    Indexes indexes = ofAllRows_;
    if (byFirstColumn_.empty()) return indexes;
    std::string_view previous;
    for (const auto& row : rows) {
      if (!row.key.empty()) addIndexesOf(row.key, previous, indexes);
    }
    return indexes;
  }

 private:
  // `previous` is the first column of the last key, for which the work is already done.
  void addIndexesOf(std::string_view key, std::string_view& previous, Indexes& indexes) const;

  TablePtr table_;
  Indexes ofAllRows_;
  absl::flat_hash_map<std::string, Indexes> byFirstColumn_;
};

}  // namespace bennu
