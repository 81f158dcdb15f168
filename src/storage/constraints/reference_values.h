// The values that a foreign key compares. They are encoded as a key in the widest type of each
// column's family, so a child and its parent have the same bytes even if their columns differ in
// width.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/schema/error_details.h"
#include "base/schema/table.h"
#include "storage/catalog/catalog.h"

namespace bennu {

// Returns the type in which a column is compared. A foreign key needs it to be the same on both
// sides.
[[nodiscard]] DataType comparedTypeOf(const DataType& type);

// The values that one row has in some columns.
struct ReferenceValues {
  std::string bytes;
  std::size_t nulls = 0;
};

// Reads the values from a stored row.
[[nodiscard]] ReferenceValues referenceValuesOf(const Table& table,
                                                std::span<const ColumnId> columns,
                                                std::string_view key, std::string_view value);
[[nodiscard]] std::vector<Value> decodeReferenceValues(const Table& table,
                                                       std::span<const ColumnId> columns,
                                                       std::string_view bytes);
// Formats the values for an error message, as in "(A, B) = (1, 'x')".
[[nodiscard]] std::string describeValues(const Table& table, std::span<const ColumnId> columns,
                                         std::span<const Value> values);
// Reads one column, which may be in the key, from a stored row.
[[nodiscard]] Value readColumn(const Table& table, ColumnId column, std::string_view key,
                               std::string_view value);

// Returns the message for a row of `child` whose values have no row in `parent`.
[[nodiscard]] std::string describeMissingParent(const Table& child, const ForeignKey& key,
                                                const Table& parent, std::string_view bytes);
// These two test and describe a row that has NULL in only some columns of a MATCH FULL key.
[[nodiscard]] bool breaksMatchFull(const Table& child, const ForeignKey& key,
                                   const ReferenceValues& values);
[[nodiscard]] std::string describePartlyNull(const Table& child, const ForeignKey& key,
                                             std::string_view bytes);

// Returns whether an insert or an upsert can break a foreign key. It can if the table has one, or
// if one refers to columns other than the table's primary key.
[[nodiscard]] bool upsertsAffectReferences(const Catalog& catalog, const Table& table);

[[nodiscard]] std::vector<ColumnValue> withColumns(const Table& table,
                                                   std::span<const ColumnId> columns,
                                                   std::span<const Value> values);

}  // namespace bennu
