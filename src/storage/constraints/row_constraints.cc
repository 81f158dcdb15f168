#include "storage/constraints/row_constraints.h"

#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"

namespace bennu {

void failNull(const Table& table, const Column& column) {
  fail(ErrorCode::ConstraintViolated, "Column {} of {} needs a value: it cannot be NULL.",
       quoteIfNeeded(column.name), table.name.toSql());
}

void failDuplicate(const Table& table, std::string_view storedKey) {
  fail(ErrorCode::ConstraintViolated, "Table {} already has a row with the key {}.",
       table.name.toSql(), describeKey(table, storedKey));
}

void checkRequiredColumns(const Table& table, std::string_view value) {
  std::string_view fields = fieldsOf(value);
  StoredField field;
  for (const Column& column : table.columns) {
    if (!isRequired(column)) continue;
    while (field.column < column.id && !fields.empty()) field = takeField(fields);
    if (field.column != column.id || field.isNull) failNull(table, column);
  }
}

}  // namespace bennu
