#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/common/postgres_states.h"
#include "base/schema/column.h"
#include "base/schema/names.h"

namespace bennu {

// Returns the details of an error about a constraint of a table, or about one of its columns.
[[nodiscard]] inline ErrorDetails aboutConstraint(std::string_view state,
                                                  const QualifiedName& table,
                                                  std::string constraint, std::string detail = "") {
  return {.postgresState = std::string(state),
          .schema = table.schema,
          .table = table.name,
          .constraint = std::move(constraint),
          .detail = std::move(detail)};
}

[[nodiscard]] inline ErrorDetails aboutNullIn(const QualifiedName& table, std::string column) {
  return {.postgresState = std::string(states::notNullViolation),
          .schema = table.schema,
          .table = table.name,
          .column = std::move(column)};
}

struct ColumnValue {
  const Column* column = nullptr;
  Value value;
};

// Formats values for a message, as in (A, B) = (1, 'x').
[[nodiscard]] std::string describeColumnValues(std::span<const ColumnValue> values);

// These return PostgreSQL's DETAIL, which ORMs read the columns and the values from. `other` is the
// table at the other end of the foreign key.
[[nodiscard]] std::string detailOfDuplicate(std::span<const ColumnValue> key);
[[nodiscard]] std::string detailOfReference(std::span<const ColumnValue> key,
                                            const QualifiedName& other, bool isParentMissing);

}  // namespace bennu
