// The definitions of a table's CHECK constraints and foreign keys. A UNIQUE constraint is an index.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema/stored_expression.h"
#include "base/schema/table_kind.h"

namespace bennu {

struct CheckConstraint {
  std::string name;
  // The text is the condition as it was written. The bound expression is its negation, which is
  // TRUE for exactly the rows that the constraint rejects.
  StoredExpression violation;
  std::string comment;
};

// What happens to the rows that refer to a row when it is deleted, or when its key changes.
enum class ReferentialAction : std::uint8_t { NoAction, Restrict, Cascade, SetNull, SetDefault };

[[nodiscard]] inline std::string_view nameOf(ReferentialAction action) {
  switch (action) {
    case ReferentialAction::Restrict: return "RESTRICT";
    case ReferentialAction::Cascade: return "CASCADE";
    case ReferentialAction::SetNull: return "SET NULL";
    case ReferentialAction::SetDefault: return "SET DEFAULT";
    case ReferentialAction::NoAction: break;
  }
  return "NO ACTION";
}

enum class Deferral : std::uint8_t { NotDeferrable, InitiallyImmediate, InitiallyDeferred };

// The clauses of a foreign key that name no table or column.
struct ReferenceRules {
  ReferentialAction onDelete = ReferentialAction::NoAction;
  ReferentialAction onUpdate = ReferentialAction::NoAction;
  Deferral deferral = Deferral::NotDeferrable;
  bool matchesFull = false;  // If set, either all of the columns are NULL or none is.
};

// Requires that the values of some columns of a child table, unless one is NULL, are those of a row
// of the parent table. The child's definition holds it.
struct ForeignKey {
  std::uint32_t id = 0;  // The id comes from the same sequence as the ids of tables.
  std::string name;
  std::vector<ColumnId> columns;
  TableId parent = 0;
  std::vector<ColumnId> parentColumns;  // One for each of `columns`.
  ReferenceRules rules;
  std::string comment;
};

}  // namespace bennu
