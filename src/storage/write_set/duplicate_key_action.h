#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/expr/expr.h"
#include "base/schema/column_slot.h"

namespace bennu {

// A bound ON DUPLICATE KEY clause: what an upsert does instead of writing its values when the row
// already exists.
struct OnDuplicate {
  // Whether the upsert writes its own values when the row does not exist.
  bool inserts = true;
  // The columns of the existing row that the expressions read.
  std::vector<ColumnSlot> inputs;
  // The assignments to the existing row, in ascending order of column id.
  std::vector<std::pair<ColumnId, ExprPtr>> values;
  // If this condition is TRUE for the existing row, nothing is written. It may be null.
  ExprPtr skipCondition;
};

// The unique keys on which an INSERT ... ON CONFLICT looks for an existing row.
struct Arbiters {
  bool includesPrimaryKey = false;
  std::vector<std::string> indexes;  // The names of unique indexes.
};

// A bound ON CONFLICT clause: what an insert does with a row that conflicts with an existing one.
struct OnConflict {
  Arbiters arbiters;
  // The assignments to the existing row, by column id. There are none for DO NOTHING. If one is to
  // a key column, there is one to every key column.
  std::map<ColumnId, ExprPtr> values;
  ExprPtr condition;  // If this is set, the row is updated only where it is TRUE.
  // The columns that the expressions read from the existing row and from the proposed row.
  std::vector<ColumnSlot> existing;
  std::vector<ColumnSlot> proposed;
};

}  // namespace bennu
