#include "storage/files/archive_types.h"

#include <algorithm>

#include "base/types/array_value.h"
#include "base/types/decimal_math.h"
#include "storage/parquet/parquet_values.h"

namespace bennu {
namespace {

std::vector<ColumnId> columnsToChoose(const Table& table) {
  std::vector<ColumnId> columns;
  for (const Column& column : table.columns) {
    if (!column.storedExpression && mayHaveResidual(column.type)) columns.push_back(column.id);
  }
  return columns;
}

}  // namespace

ArchiveTypes::ArchiveTypes(const Table& table)
    : columns_(columnsToChoose(table)), decoder_(table, table.layout, columns_) {
  for (const ColumnId column : columns_) needs_.push_back({table.column(column).type});
}

void ArchiveTypes::Needs::add(const Vector& values, std::size_t count) {
  for (std::size_t row = 0; row < count; ++row) {
    if (values.isNull(row)) continue;
    if (values.physical == Physical::Timestamp) {
      isOutOfRange |= !fitsInMicroseconds(values.at<Timestamp>(row));
    } else if (values.physical == Physical::Decimal) {
      const Decimal number = decimal::withoutTrailingZeros(values.at<Decimal>(row));
      integerDigits =
          std::max(integerDigits, decimal::digitCount(number.unscaled()) - number.scale());
      scale = std::max(scale, number.scale());
    } else {
      const VectorBuffer elements = arrays::decode(values.at<std::string_view>(row), type);
      for (std::size_t i = 0; i < elements.size(); ++i) add(elements.view(i), 1);
    }
  }
}

DataType ArchiveTypes::Needs::chosenType() const {
  DataType chosen = parquetTypeOf(type.scalarType());
  if (isOutOfRange || integerDigits + scale > decimal::maxDigits) {
    chosen = TypeId::Varchar;
  } else if (chosen.id == TypeId::Decimal) {
    chosen =
        DataType::decimal(decimal::maxDigits,
                          std::clamp<int>(chosen.scale, scale, decimal::maxDigits - integerDigits));
  }
  return type.isArray() ? DataType::arrayOf(chosen) : chosen;
}

void ArchiveTypes::add(std::string_view key, std::string_view value) {
  if (columns_.empty()) return;
  decoder_.add(key, value);
  if (decoder_.isFull()) decodeRows();
}

void ArchiveTypes::decodeRows() {
  decoder_.decode(batch_);
  for (std::size_t i = 0; i < needs_.size(); ++i) needs_[i].add(batch_.columns[i], batch_.size);
  decoder_.clear();
}

ChosenTypes ArchiveTypes::finish() {
  decodeRows();
  ChosenTypes types;
  for (std::size_t i = 0; i < needs_.size(); ++i) types[columns_[i]] = needs_[i].chosenType();
  return types;
}

}  // namespace bennu
