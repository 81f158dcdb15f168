#include "storage/parquet/inferred_types.h"

#include <absl/strings/numbers.h>

#include "base/common/text.h"
#include "base/types/calendar.h"
#include "storage/parquet/column_source.h"
#include "storage/parquet/file_types.h"

namespace bennu {
namespace {

std::optional<DataType> columnTypeOf(const ParquetFile& file, const files::Field& field,
                                     FieldTypes::Range range) {
  std::optional<TypeId> type = range == FieldTypes::Range::All ? field.declaredType : std::nullopt;
  if (!type && field.isTimestamp) type = TypeId::Timestamp;
  if (!type) return typeOfField(file, field);
  return field.type.isArray() ? DataType::arrayOf(*type) : *type;
}

void widenField(std::map<std::string, DataType>& types, const std::string& name,
                const DataType& type) {
  DataType& known = types.try_emplace(name, type).first->second;
  known = widerFieldType(known, type).value_or(known);
}

}  // namespace

DataType typeOfLevel(std::span<const FoundFile> files, const std::string& name) {
  constexpr std::size_t dayLength = std::string_view("2024-03-01").size();
  bool hasValue = false;
  bool isExact = true;
  bool areDays = true;
  for (const FoundFile& file : files) {
    for (const auto& [level, value] : file.levels) {
      if (!value || !text::equalsIgnoringCase(level, name)) continue;
      std::int64_t number = 0;
      hasValue = true;
      isExact &= absl::SimpleAtoi(*value, &number) && std::to_string(number) == *value;
      areDays &= value->size() == dayLength && calendar::tryParse(*value);
    }
  }
  if (hasValue && isExact) return TypeId::BigInt;
  return hasValue && areDays ? TypeId::Date : TypeId::Varchar;
}

void FieldTypes::add(const ParquetFile& file) {
  for (const files::Field& field : file.footer().fields()) {
    const std::optional<DataType> type = columnTypeOf(file, field, range_);
    if (!type || !text::isValidUtf8(field.name)) continue;
    widenField(byName_, field.name, *type);
    widenField(byFoldedName_, text::toUpper(field.name), *type);
  }
}

DataType FieldTypes::typeOf(const files::Field& field, bool ignoresCase) const {
  const std::map<std::string, DataType>& types = ignoresCase ? byFoldedName_ : byName_;
  const auto found = types.find(ignoresCase ? text::toUpper(field.name) : field.name);
  return found == types.end() ? field.type : found->second;
}

}  // namespace bennu
