#include "engine/ddl/external_columns.h"

#include <algorithm>
#include <map>

#include "base/common/text.h"
#include "storage/parquet/inferred_types.h"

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

FieldTypes typesIn(const CommandContext& context, const std::string& folder,
                   std::span<const FoundFile> files) {
  FieldTypes types(context.session.isPostgres() ? FieldTypes::Range::All
                                                : FieldTypes::Range::OfPhoenix);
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
