#include "storage/constraints/row_constraints.h"

#include <algorithm>
#include <set>

#include "base/common/limits.h"
#include "base/schema/error_details.h"
#include "base/types/key_codec.h"
#include "base/types/value_text.h"
#include "storage/codec/row_value.h"
#include "storage/constraints/reference_values.h"
#include "storage/parquet/parquet_values.h"

namespace bennu {
namespace {

bool hasNull(const Vector& values, std::size_t count) {
  for (std::size_t row = 0; values.nulls && row < count; ++row) {
    if (values.isNull(row)) return true;
  }
  return false;
}

void requireOpenRanges(const Table& table, const Column& column, const Vector& values,
                       std::size_t count) {
  const Ranges& ranges = *table.layout.ranges;
  std::string key;
  for (std::size_t row = 0; row < count; ++row) {
    key.clear();
    appendKeyPart(key, boundsPartOf(column.type), values, row);
    const auto range = ranges.firstEndingAbove(key);
    if (range == ranges.list.end() || key < range->low) {
      failWith(aboutConstraint(states::checkViolation, table.name, ""),
               ErrorCode::ConstraintViolated, "No range of {} holds {}. {}", table.name.toSql(),
               describeValue(values.valueAt(row), column.type), ranges.describeNear(key));
    }
  }
}

}  // namespace

RowConstraints::RowConstraints(const Table& table, TableState& state) : table_(table) {
  if (!table.layout.ranges) return;
  const std::scoped_lock lock(state.movingRangesMutex);
  for (const auto& [id, record] : state.movingRanges) {
    if (!record) lockedRanges_.push_back(id);
  }
}

void RowConstraints::checkValues(const Column& column, const Vector& values, std::size_t count,
                                 bool allowsNull) const {
  checkStorable(column, values, count);
  if (!column.isNullable && !allowsNull && hasNull(values, count)) failNull(column);
}

void RowConstraints::checkLoadedValues(const Column& column, const Vector& values,
                                       std::size_t count) const {
  if (!column.isNullable && hasNull(values, count))
    failWith(aboutNullIn(table_.name, column.name), ErrorCode::ConstraintViolated,
             "It has no value, and cannot be NULL.");
  checkStorable(column, values, count);
  if (table_.layout.ranges && table_.layout.ranges->column == column.id)
    requireOpenRanges(table_, column, values, count);
}

void RowConstraints::checkStorable(const Column& column, const Vector& values,
                                   std::size_t count) const {
  if (!table_.is<ParquetTable>() || column.isKey()) return;
  // This call throws if the Parquet library is missing. The commit would find that out too late.
  (void)files::library();
  requireFitForParquet(column, values, count);
}

void RowConstraints::checkWrite(std::string_view storedKey, std::string_view value) {
  // A stored key leaves out its trailing NULLs.
  if (storedKey.size() == keyPrefixSize(table_.layout)) {
    fail(ErrorCode::ConstraintViolated, "The key of {} cannot be NULL in every column.",
         table_.name.toSql());
  }
  if (storedKey.size() > limits::keyBytes) {
    fail(ErrorCode::LimitExceeded, "A key of {} takes {} bytes, and the limit is {}.",
         table_.name.toSql(), storedKey.size(), limits::keyBytes);
  }
  if (value.size() > limits::rowBytes) {
    fail(ErrorCode::LimitExceeded, "A row of {} takes more than the limit of {} MB.",
         table_.name.toSql(), limits::rowBytes >> 20);
  }
  if (!isInOpenRange(storedKey)) failClosedRange(storedKey);
}

void RowConstraints::checkRow(std::string_view storedKey, std::string_view value) {
  std::string_view fields = fieldsOf(value);
  StoredField field;
  for (const Column& column : table_.columns) {
    if (column.isNullable || column.isKey()) continue;
    while (field.column < column.id && !fields.empty()) field = takeField(fields);
    if (field.column == column.id ? field.isNull : column.defaultValue.isNull()) failNull(column);
  }
  if (!table_.checks.empty()) checkConditions(storedKey, value);
}

void RowConstraints::checkConditions(std::string_view storedKey, std::string_view value) {
  if (!conditions_) {
    // The conditions depend on the row alone. This is never destroyed, because a connection in a
    // static variable may outlive any other static object.
    static const auto* const noValues = new RunValues();
    std::set<ColumnId> read;
    for (const CheckConstraint& check : table_.checks)
      read.insert(check.violation.columns.begin(), check.violation.columns.end());
    const std::vector columns(read.begin(), read.end());
    conditions_ = std::make_unique<Conditions>(RowDecoder(table_, table_.layout, columns));
    for (const CheckConstraint& check : table_.checks)
      conditions_->violations.push_back(check.violation.compile(columns, *noValues));
  }
  auto& [decoder, violations, row] = *conditions_;
  decoder.clear();
  decoder.add(storedKey, value);
  decoder.decode(row);
  for (std::size_t i = 0; i < violations.size(); ++i) {
    if (violations[i]->filter(row, allRows(1)).empty()) continue;
    const std::string& name = table_.checks[i].name;
    const StoredExpression& violation = table_.checks[i].violation;
    std::vector<Value> values;
    for (const ColumnId column : violation.columns)
      values.push_back(readColumn(table_, column, storedKey, value));
    failWith(aboutConstraint(states::checkViolation, table_.name, name),
             ErrorCode::ConstraintViolated, "The check constraint {} of {} rejects {}.",
             quoteIfNeeded(name), table_.name.toSql(),
             values.empty() ? "every row" : describeValues(table_, violation.columns, values));
  }
}

bool RowConstraints::isRangeOpen(RangeId id) {
  const auto position = std::ranges::lower_bound(openRanges_, id);
  if (position != openRanges_.end() && *position == id) return true;
  const Range* range = table_.layout.ranges->find(id);
  if (!range || std::ranges::count(lockedRanges_, id) > 0) return false;
  openRanges_.insert(position, id);
  return true;
}

void RowConstraints::failClosedRange(std::string_view storedKey) const {
  const Ranges& ranges = *table_.layout.ranges;
  const Column& column = table_.column(ranges.column);
  const std::string encoded = ascendingPartOf(table_.layout, column.id, storedKey);
  std::string_view bytes = encoded;
  const std::string value =
      fmt::format("{} = {}", quoteIfNeeded(column.name),
                  describeValue(readKeyPart(bytes, boundsPartOf(column.type)), column.type));
  const std::string table = table_.name.toSql();
  const RangeId id = rangeIdOf(storedKey);
  if (id == noRange)
    failWith(aboutConstraint(states::checkViolation, table_.name, ""),
             ErrorCode::ConstraintViolated, "No range of {} holds {}. {}", table, value,
             ranges.describeNear(encoded));
  const Range* range = ranges.find(id);
  if (!range) {
    fail(ErrorCode::TableChanged,
         "The range of {} that held {} was dropped while this transaction wrote to it. The "
         "transaction is rolled back.",
         table, value);
  }
  fail(ErrorCode::ReadOnlyTable,
       "The range of {} that holds {} is being restored or dropped, and takes no writes meanwhile.",
       table, value);
}

void RowConstraints::failDuplicateKey(std::string_view storedKey) const {
  failWith(aboutConstraint(states::uniqueViolation, table_.name, table_.primaryKeyName(),
                           detailOfDuplicate(valuesOfKey(table_, table_.layout,
                                                         table_.layout.key.size(), storedKey))),
           ErrorCode::ConstraintViolated, "Table {} already has a row with the key {}.",
           table_.name.toSql(), describeKey(table_, storedKey));
}

void RowConstraints::failNull(const Column& column) const {
  failWith(aboutNullIn(table_.name, column.name), ErrorCode::ConstraintViolated,
           "Column {} of {} needs a value: it cannot be NULL.", quoteIfNeeded(column.name),
           table_.name.toSql());
}

}  // namespace bennu
