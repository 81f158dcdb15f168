#include "engine/ddl/external_columns.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <map>

#include "base/common/text.h"
#include "base/types/calendar.h"
#include "storage/parquet/column_source.h"
#include "storage/parquet/file_types.h"

namespace bennu {
namespace {

// Converts a name to upper case if SQL can then refer to it without quotes, in any letter case.
std::string folded(const std::string& name, Position at) {
  if (name.empty() || !text::isValidUtf8(name))
    failAt(at, ErrorCode::IllegalData,
           "A column of the files has a name that is empty, or is not UTF-8.");
  const std::string upper = text::toUpper(name);
  return quoteIfNeeded(upper) == upper ? upper : name;
}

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

std::optional<DataType> columnTypeOf(const ParquetFile& file, const files::Field& field) {
  if (!field.isTimestamp) return typeOfField(file, field);
  return field.type.isArray() ? DataType::arrayOf(TypeId::Timestamp) : TypeId::Timestamp;
}

// The widest type that each field has in the files.
class FieldTypes {
 public:
  // A field of another kind than before is ignored here. A query fails when it reaches that file.
  void add(const ParquetFile& file) {
    for (const files::Field& field : file.footer().fields()) {
      const std::optional<DataType> type = columnTypeOf(file, field);
      if (!type || !text::isValidUtf8(field.name)) continue;
      widen(byName_, field.name, *type);
      widen(byFoldedName_, text::toUpper(field.name), *type);
    }
  }

  // With `ignoresCase`, fields whose names differ only in letter case are the same field.
  [[nodiscard]] DataType typeOf(const files::Field& field, bool ignoresCase) const {
    const Types& types = ignoresCase ? byFoldedName_ : byName_;
    const auto found = types.find(ignoresCase ? text::toUpper(field.name) : field.name);
    return found == types.end() ? field.type : found->second;
  }

 private:
  using Types = std::map<std::string, DataType>;

  static void widen(Types& types, const std::string& name, const DataType& type) {
    DataType& known = types.try_emplace(name, type).first->second;
    known = widerFieldType(known, type).value_or(known);
  }

  Types byName_;
  Types byFoldedName_;
};

FieldTypes typesIn(const CommandContext& context, const std::string& folder,
                   std::span<const FoundFile> files) {
  FieldTypes types;
  for (const FoundFile& file : files) {
    context.cancellation.check();
    try {
      types.add(*context.session.engine().catalogManager().files().open(
          {.location = {folder, file.path}}));
    } catch (const SQLException& error) {
      // A damaged file fails only the queries that reach it.
      if (!hasCode(error, ErrorCode::Corruption)) throw;
    }
  }
  return types;
}

}  // namespace

std::vector<ast::Storage::PartitionColumn> inferPartitionColumns(
    std::span<const FoundFile> files, std::vector<ast::Storage::PartitionColumn> written,
    Position at) {
  if (written.empty() && !files.empty()) {
    for (const FoundFile::Level& level : files.front().levels)
      written.push_back({{folded(level.name, at), at}});
  }
  for (auto& [name, type] : written) {
    if (!type) type = typeOfLevel(files, name.text);
  }
  return written;
}

std::vector<ast::ColumnDefinition> inferColumns(
    const CommandContext& context, const std::string& folder, std::span<const FoundFile> files,
    std::span<const ast::Storage::PartitionColumn> partitionColumns, Position at) {
  if (files.empty())
    failAt(at, ErrorCode::Io, "{} has no files to take the columns from. List the columns.",
           folder);
  const ParquetFilePtr file = context.session.engine().catalogManager().files().open(
      {.location = {folder, files.front().path}});
  const FieldTypes types = typesIn(context, folder, files);
  std::map<std::string, int> uses;
  for (const files::Field& field : file->footer().fields()) ++uses[folded(field.name, at)];

  std::vector<ast::ColumnDefinition> definitions;
  for (const files::Field& field : file->footer().fields()) {
    const bool isUnique = uses[folded(field.name, at)] == 1;
    const std::string name = isUnique ? folded(field.name, at) : field.name;
    const auto isSame = [&](const ast::Storage::PartitionColumn& each) {
      return each.name.text == name;
    };
    if (std::ranges::any_of(partitionColumns, isSame) ||
        field.name.starts_with(archive_columns::prefix))
      continue;
    definitions.push_back({.column = {.name = {name, at}}, .type = types.typeOf(field, isUnique)});
  }
  return definitions;
}

}  // namespace bennu
