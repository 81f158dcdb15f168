// Tables over Parquet and Arrow, which declare the types of their columns.
#include <mutex>

#include "base/arrow/arrow_decoder.h"
#include "base/common/text.h"
#include "execution/suppliers/outside_table.h"
#include "storage/files/file_registry.h"
#include "storage/parquet/file_types.h"
#include "storage/parquet/inferred_types.h"

namespace bennu {
namespace {

std::vector<OutsideTable::Field> fieldsOf(const ArrowInput& input) {
  std::vector<OutsideTable::Field> fields;
  for (std::string& name : columnNamesOf(input))
    fields.push_back({std::move(name), decoderOfColumn(input.schema(), fields.size()).type()});
  return fields;
}

std::vector<std::string> foldedNamesOf(const ParquetFile& file) {
  std::vector<std::string> names;
  for (const files::Field& field : file.footer().fields()) {
    if (!field.name.starts_with(archive_columns::prefix))
      names.push_back(text::toUpperAscii(field.name));
  }
  return names;
}

}  // namespace

RowSupplierPtr openParquetTable(const NamedFiles& files, FileRegistry& registry,
                                const Cancellation& cancellation) {
  ParquetFilePtr first;
  std::vector<FoundFile> found;
  FieldTypes types(FieldTypes::Range::All);
  double rows = 0;
  for (const std::string& path : files.paths) {
    for (FoundFile& each : findFiles(path, cancellation)) {
      cancellation.check();
      const ParquetFilePtr file = registry.open({.location = {path, each.path}});
      if (!first) first = file;
      files.requireSameColumns(file->name(), foldedNamesOf(*file), foldedNamesOf(*first));
      types.add(*file);
      for (const std::uint64_t group : file->footer().groups()) rows += static_cast<double>(group);
      if (each.path.empty() && files.paths.front() != files.name) each.levels = levelsOf(path);
      found.push_back(std::move(each));
    }
  }
  if (!first) fail(ErrorCode::Io, "There are no files in {}.", files.name);

  const std::vector<std::string> folded = foldedNamesOf(*first);
  const auto uses = [&](const std::string& name) {
    return std::ranges::count(folded, text::toUpperAscii(name));
  };
  std::vector<OutsideTable::Field> fields;
  for (const files::Field& field : first->footer().fields()) {
    if (field.name.empty() ||
        std::ranges::count(fields, field.name, &OutsideTable::Field::name) > 0)
      fail(ErrorCode::DuplicateColumn, "{} has a column whose name is empty or repeated.",
           first->name());
    if (uses(field.name) > 0)
      fields.push_back({field.name, types.typeOf(field, /*ignoresCase=*/uses(field.name) == 1)});
  }
  for (const FoundFile::Level& level : found.front().levels) {
    if (uses(level.name) == 0) fields.push_back({level.name, typeOfLevel(found, level.name)});
  }
  const auto table = std::make_shared<OutsideTable>(
      files.name, fields, files.dialect,
      [paths = files.paths, &registry](const LoadTarget& target, const Cancellation& running) {
        return openParquetLoad(paths, registry, target, running);
      });
  table->estimatedRows = rows;
  return table;
}

RowSupplierPtr openArrowTable(const NamedFiles& files) {
  const ArrowInput first = openArrowFile(files.paths.front());
  std::vector<OutsideTable::Field> fields = fieldsOf(first);
  for (const std::string& path : std::span(files.paths).subspan(1)) {
    const ArrowInput other = openArrowFile(path);
    files.requireSameColumns(path, columnNamesOf(other), columnNamesOf(first));
    for (const auto& [name, type] : fieldsOf(other)) {
      DataType& known = std::ranges::find(fields, name, &OutsideTable::Field::name)->type;
      const std::optional<DataType> wider =
          known.isNull() || type.isNull() ? widerType(known, type) : widerFieldType(known, type);
      if (!wider || mayRound(known, *wider) || mayRound(type, *wider))
        fail(ErrorCode::TypeMismatch, "The column {:?} is {} in {}, and {} in the files before it.",
             name, type.toSql(), path, known.toSql());
      known = *wider;
    }
  }
  const auto table = std::make_shared<OutsideTable>(
      files.name, fields, files.dialect,
      [paths = files.paths](const LoadTarget& target, const Cancellation& running) {
        return openArrowLoad(openersOf(paths), target, running);
      });
  table->estimatedRows = files.estimateRows(fields.size());
  return table;
}

RowSupplierPtr openStreamTable(ArrowInput first, ArrowOpener again, Dialect dialect) {
  struct Streams {
    std::optional<ArrowInput> unread;
    ArrowOpener again;
    std::mutex mutex;
  };
  const std::vector<OutsideTable::Field> fields = fieldsOf(first);
  const std::string name = first.name();
  const ArrowOpener next = [streams =
                                std::make_shared<Streams>(std::move(first), std::move(again))] {
    const std::scoped_lock lock(streams->mutex);
    return streams->unread ? *std::exchange(streams->unread, std::nullopt) : streams->again();
  };
  return std::make_shared<OutsideTable>(
      name, fields, dialect, [next](const LoadTarget& target, const Cancellation& running) {
        return openArrowLoad({next}, target, running);
      });
}

}  // namespace bennu
