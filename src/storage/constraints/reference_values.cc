#include "storage/constraints/reference_values.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "base/types/key_codec.h"
#include "base/types/value_text.h"
#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"

namespace bennu {
namespace {

KeyPart comparedPartOf(const Column& column) {
  return {.type = comparedTypeOf(column.type), .isNullable = true};
}

}  // namespace

DataType comparedTypeOf(const DataType& type) {
  if (type.isArray()) return DataType::arrayOf(comparedTypeOf(type.elementType()));
  if (type.isIntegral()) return TypeId::BigInt;
  if (type.isText()) return TypeId::Varchar;
  return type.isBinary() ? TypeId::Varbinary : type.id;
}

Value readColumn(const Table& table, ColumnId column, std::string_view key,
                 std::string_view value) {
  if (!table.column(column).isKey()) return readField(fieldsOf(value), table.column(column));
  key.remove_prefix(keyPrefixSize(table.layout));
  auto part = table.layout.key.begin();
  for (; part->column != column; ++part) takeKeyPart(key, *part);
  return readKeyPart(key, *part);
}

ReferenceValues referenceValuesOf(const Table& table, std::span<const ColumnId> columns,
                                  std::string_view key, std::string_view value) {
  ReferenceValues values;
  for (const ColumnId column : columns) {
    const Value read = readColumn(table, column, key, value);
    values.nulls += read.isNull();
    appendKeyPart(values.bytes, comparedPartOf(table.column(column)), read);
  }
  return values;
}

std::vector<Value> decodeReferenceValues(const Table& table, std::span<const ColumnId> columns,
                                         std::string_view bytes) {
  std::vector<Value> values;
  for (const ColumnId column : columns)
    values.push_back(readKeyPart(bytes, comparedPartOf(table.column(column))));
  return values;
}

std::vector<ColumnValue> withColumns(const Table& table, std::span<const ColumnId> columns,
                                     std::span<const Value> values) {
  std::vector<ColumnValue> paired;
  for (std::size_t i = 0; i < columns.size(); ++i)
    paired.push_back({&table.column(columns[i]), values[i]});
  return paired;
}

std::string describeValues(const Table& table, std::span<const ColumnId> columns,
                           std::span<const Value> values) {
  return describeColumnValues(withColumns(table, columns, values));
}

std::string describeMissingParent(const Table& child, const ForeignKey& key, const Table& parent,
                                  std::string_view bytes) {
  return fmt::format(
      "The foreign key {} of {} rejects {}, because {} has no such row.", quoteIfNeeded(key.name),
      child.name.toSql(),
      describeValues(child, key.columns, decodeReferenceValues(child, key.columns, bytes)),
      parent.name.toSql());
}

// The tenant column is never NULL, and does not count.
bool breaksMatchFull(const Table& child, const ForeignKey& key, const ReferenceValues& values) {
  const auto ownColumns = std::ranges::count_if(
      key.columns, [&](ColumnId column) { return column != child.tenantColumn(); });
  return key.rules.matchesFull && values.nulls > 0 && std::cmp_less(values.nulls, ownColumns);
}

std::string describePartlyNull(const Table& child, const ForeignKey& key, std::string_view bytes) {
  return fmt::format(
      "The foreign key {} of {} is MATCH FULL, and rejects {}, which is only partly NULL.",
      quoteIfNeeded(key.name), child.name.toSql(),
      describeValues(child, key.columns, decodeReferenceValues(child, key.columns, bytes)));
}

bool upsertsAffectReferences(const Catalog& catalog, const Table& table) {
  return !table.foreignKeys.empty() ||
         std::ranges::any_of(catalog.referencesTo(table.id), [&](const Catalog::Reference& each) {
           return !table.isPrimaryKey(each.key->parentColumns);
         });
}

}  // namespace bennu
