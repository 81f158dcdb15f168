#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/schema/stored_expression.h"
#include "base/types/data_type.h"
#include "base/types/key_part.h"
#include "base/types/value.h"

namespace bennu {

// Every table has these two, though they are not among its columns. The first holds the values of
// the columns that only a view or a statement declares, and the second is when the row was written.
inline constexpr ColumnId dynamicValuesColumn = 0;
inline constexpr ColumnId writeTimeColumn = UINT32_MAX;

// Where a column that its table does not have keeps its values.
struct DynamicColumn {
  ColumnId host = dynamicValuesColumn;  // Or else a hidden column of the table's key.
  std::string name;                     // Among the extras. No other column of a view ever has it.
};

struct Column {
  ColumnId id = 0;
  std::string name;
  std::string family;  // Empty for a key column.
  DataType type;
  bool isNullable = true;
  bool isHidden = false;  // A row id, a formula, or a key column that is kept for views.
  Value defaultValue;     // What a row shows if the column was never written to it.
  std::string defaultText;
  std::optional<StoredExpression>
      storedExpression;  // If set, it is computed, and only the keys of indexes hold it.
  std::optional<DynamicColumn> dynamic;  // For a view's own column, or a dynamic one.

  [[nodiscard]] bool isKey() const { return family.empty(); }
  // What it is called when an index is seen as a table.
  [[nodiscard]] std::string nameInIndex() const {
    return (storedExpression && !dynamic ? "" : family) + ':' + name;
  }
};

// What tells a column of a view from every other, whatever it is called.
[[nodiscard]] inline std::string identityOf(const Column& column) {
  return column.dynamic ? column.dynamic->name : std::to_string(column.id);
}

}  // namespace bennu
