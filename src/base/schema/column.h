#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/schema/names.h"
#include "base/schema/stored_expression.h"
#include "base/types/data_type.h"
#include "base/types/key_part.h"
#include "base/types/value.h"

namespace bennu {

// Every table has these two pseudo-columns, which are not in Table::columns. The first holds the
// values of all dynamic columns, and the second is the time at which the row was written.
inline constexpr ColumnId dynamicValuesColumn = 0;
inline constexpr ColumnId writeTimeColumn = UINT32_MAX;

// Says where the values of a dynamic column are stored. A dynamic column is one that a view or a
// statement declares, and that the base table lacks.
struct DynamicColumn {
  // The base table's column that holds the values: the dynamic columns field or, for a key column
  // of a view, a hidden key column.
  ColumnId host = dynamicValuesColumn;
  // The column's name within the dynamic columns field. No other column of a view ever has it.
  std::string name;
};

// The default that a statement writes into a new row. Column::defaultValue cannot serve if the
// default is an expression, or if it has changed since older rows were written.
struct WrittenDefault {
  Value constant;          // The default, if there is no expression.
  std::string expression;  // SQL text, which is evaluated for each new row.
  std::string schema;      // The schema of the unqualified names in the expression.
  Dialect dialect = Dialect::Phoenix;
};

// Describes a column that is GENERATED AS IDENTITY.
struct IdentityColumn {
  OwnedName sequence;     // The sequence is dropped with the column.
  bool isAlways = false;  // If set, a statement may not supply a value.
  // If set, the column only owns the sequence, as a SERIAL column does, and has an ordinary
  // default.
  bool isSerial = false;
};

// The definition of one column of a table or view.
struct Column {
  ColumnId id = 0;
  std::string name;
  std::string family;  // The SQL column family, which is empty for a key column.
  DataType type;
  bool isNullable = true;
  // Set for a column that SQL cannot name, such as a row id, a stored expression, or a key column
  // that is reserved for views.
  bool isHidden = false;
  Value defaultValue;       // The value that a row has if the column was never written to it.
  std::string defaultText;  // The current default as it was written, or empty if there is none.
  std::optional<WrittenDefault> writtenDefault;
  std::optional<IdentityColumn> identity;
  // Set if the column is computed. Its values are then stored only in the keys of indexes.
  std::optional<StoredExpression> storedExpression;
  std::optional<DynamicColumn> dynamic;  // Set if a view or a statement declares the column.
  std::string comment;

  [[nodiscard]] bool isKey() const { return family.empty(); }
  // Returns the default of a new row. Requires that the default is not an expression.
  [[nodiscard]] const Value& constantDefault() const {
    return writtenDefault ? writtenDefault->constant : defaultValue;
  }
  [[nodiscard]] bool hasDefaultExpression() const {
    return writtenDefault && !writtenDefault->expression.empty();
  }
  // Returns the name that the column has when an index is queried as a table.
  [[nodiscard]] std::string nameInIndex() const {
    return (storedExpression && !dynamic ? "" : family) + ':' + name;
  }
};

// Returns a string that distinguishes a view's column from all its others, whatever their names.
[[nodiscard]] inline std::string identityOf(const Column& column) {
  return column.dynamic ? column.dynamic->name : std::to_string(column.id);
}

}  // namespace bennu
