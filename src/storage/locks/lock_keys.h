// The things that a transaction can lock. A lock is named by a hash, so a collision can cause a
// needless wait but never a missed one.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/common/hash.h"
#include "base/schema/names.h"
#include "base/schema/table_kind.h"

namespace bennu {

using LockKey = std::uint64_t;

enum class LockMode : std::uint8_t { Shared, Exclusive };

// What a query does about a row that another transaction has locked.
enum class LockWait : std::uint8_t { Wait, Fail, Skip };

namespace lock_keys {

// Keys of rows and values are odd. There can be any number of them, so they may be spilled to disk.
[[nodiscard]] inline bool isOfData(LockKey key) { return (key & 1) != 0; }

[[nodiscard]] inline LockKey ofRow(TableId table, std::string_view storedKey) {
  return hashBytes(storedKey, table) | 1;
}

// A writer holds this exclusively for each value that it adds to a unique index or removes from it.
[[nodiscard]] inline LockKey ofUniqueValue(StoreId index, std::string_view value) {
  return hashBytes(value, index) | 1;
}

// A transaction holds this in shared mode if it relies on the parent row that has these values, and
// exclusively if it relies on there being no child row that has them.
[[nodiscard]] inline LockKey ofReference(std::uint32_t foreignKey, std::string_view values) {
  return hashBytes(values, foreignKey) | 1;
}

// Every writer of a table holds this in shared mode, and DDL that must be alone holds it
// exclusively.
[[nodiscard]] inline LockKey ofWriters(TableId table) { return LockKey{table} << 3; }

// DDL holds this exclusively for a table or view that it changes, and in shared mode for one that a
// new view reads.
[[nodiscard]] inline LockKey ofDefinition(TableId table) { return LockKey{table} << 3 | 2; }

enum class Namespace : std::uint8_t {
  Relations,
  Sequences,
  Schemas,
  Functions,
  Folders,
  Pipelines
};

// DDL holds this exclusively for a name that it takes or frees.
[[nodiscard]] inline LockKey ofName(Namespace space, const OwnedName& name) {
  auto hash = static_cast<std::uint64_t>(space);
  for (const std::string& part : {name.tenant, name.name.schema, name.name.name})
    hash = hashBytes(part, hash);
  return hash << 3 | 4;
}

}  // namespace lock_keys

}  // namespace bennu
