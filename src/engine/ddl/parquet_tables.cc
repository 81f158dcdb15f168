#include "engine/ddl/parquet_tables.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/common/clock.h"
#include "engine/ddl/column_definition.h"
#include "engine/ddl/external_columns.h"
#include "sql/binder/name_resolution.h"
#include "storage/bucket/paths.h"
#include "storage/codec/key_navigation.h"
#include "storage/columnar/chunk_header.h"
#include "storage/parquet/hive_layout.h"
#include "storage/scan/file_walk.h"

namespace bennu {
namespace {

namespace fs = std::filesystem;
using Definitions = std::vector<ast::ColumnDefinition>;

// Returns the definitions of the partition columns. A partition column that is written without a
// type must be in `definitions`, and is moved out of it.
Definitions takePartitionColumns(std::span<const ast::Storage::PartitionColumn> written,
                                 Definitions& definitions) {
  Definitions columns;
  for (const auto& [name, type] : written) {
    if (type) {
      columns.push_back({.column = {.name = name}, .type = *type});
      continue;
    }
    const auto found =
        std::ranges::find(definitions, name.text,
                          [](const ast::ColumnDefinition& each) { return each.column.name.text; });
    if (found == definitions.end())
      failAt(name.position, ErrorCode::ColumnNotFound, "The partition column {} needs a type.",
             quoteIfNeeded(name.text));
    columns.push_back(std::move(*found));
    definitions.erase(found);
  }
  return columns;
}

bool isWithin(const fs::path& inner, const fs::path& outer) {
  return std::ranges::mismatch(inner, outer).in2 == outer.end();
}

// Requires that the folder has no files and overlaps no other Parquet table's folder, because other
// programs read every file in a table's folder as rows of that table.
void requireOwnFolder(const CommandContext& context, const Catalog& catalog, const Table& table,
                      Position at) {
  const std::string& folder = table.folder.root;
  for (const auto& [name, other] : catalog.tables()) {
    if (!other->is<ParquetTable>() || other->folder.root.empty()) continue;
    if (isWithin(folder, other->folder.root) || isWithin(other->folder.root, folder))
      failAt(at, ErrorCode::ChangeNotAllowed, "{} overlaps the folder of {}.", folder,
             name.toSql());
  }
  if (inspectPath(folder).exists() && !findFiles(folder, context.cancellation).empty()) {
    failAt(at, ErrorCode::ChangeNotAllowed,
           "{} has files already. CREATE EXTERNAL TABLE reads those.", folder);
  }
}

}  // namespace

void chooseTableKind(const CommandContext& context, const ast::CreateTable& create, Table& table) {
  const ast::Storage& storage = create.storage;
  const Position at = storage.format ? storage.format->position : create.table.name.position;
  const auto refuseIf = [&](bool isWrong, std::string_view reason) {
    if (isWrong) failAt(at, ErrorCode::NotSupported, "{}.", reason);
  };
  const std::string format = storage.format ? storage.format->text : "KUDU";
  refuseIf(format != "KUDU" && format != "PARQUET",
           "A table is STORED AS PARQUET or, as it is by default, AS KUDU");
  if (format == "KUDU") {
    refuseIf(storage.isExternal || storage.location || !storage.partitionColumns.empty(),
             "EXTERNAL, LOCATION and PARTITIONED BY need STORED AS PARQUET. Other tables take "
             "PARTITION BY");
    return;
  }
  refuseIf(storage.rangeLevel || !storage.hashLevels.empty(),
           "A Parquet table takes PARTITIONED BY, not PARTITION BY");
  refuseIf(!create.primaryKeys.empty() || !create.splitPoints.empty(),
           "A Parquet table has no key");
  refuseIf(!create.constraints.empty(), "A Parquet table takes no constraints");
  refuseIf(storage.isExternal && !storage.location, "An external table needs a LOCATION");
  refuseIf(storage.isExternal && create.query,
           "An external table has the rows of its files, and takes no query");
  (void)files::library();
  table.kind = storage.isExternal ? TableKind(ExternalTable()) : TableKind(ParquetTable());
  table.options.compression = "SNAPPY";
  if (storage.location) table.folder.root = context.evaluatePath(*storage.location, "LOCATION");
}

void requirePlainColumn(const Table& table, const ast::ColumnDefinition& definition) {
  const Position at = definition.column.name.position;
  requireNoConstraints(definition, "a Parquet table");
  if (definition.isKey || definition.isRowTs || !definition.column.qualifiers.empty())
    failAt(at, ErrorCode::NotSupported, "A Parquet table has no key, ROW_TS or families.");
  if (table.is<ExternalTable>() &&
      (definition.defaultValue || !definition.isNullable.value_or(true)))
    failAt(at, ErrorCode::NotSupported,
           "An external table has what its files have, and takes no DEFAULT or NOT NULL.");
}

void defineParquetTable(const CommandContext& context, const Catalog& catalog,
                        const ast::CreateTable& create, Definitions definitions, Table& table) {
  const Position at = create.table.name.position;
  std::vector<ast::Storage::PartitionColumn> partitionedBy = create.storage.partitionColumns;
  if (table.is<ExternalTable>()) {
    const std::vector<FoundFile> files = findFiles(table.folder.root, context.cancellation);
    table.kind = ExternalTable{.hasDeclaredColumns = !definitions.empty()};
    if (definitions.empty()) {
      partitionedBy = inferPartitionColumns(files, std::move(partitionedBy), at);
      definitions = inferColumns(context, table.folder.root, files, partitionedBy, at);
    }
  } else if (table.folder.root.empty()) {
    table.folder.path = folderNameOf(table);
  } else {
    requireOwnFolder(context, catalog, table, at);
  }

  const Definitions partitionColumns = takePartitionColumns(partitionedBy, definitions);
  if (definitions.empty())
    failAt(at, ErrorCode::NotSupported,
           "A Parquet table needs a column besides those that it is PARTITIONED BY.");
  for (const ast::ColumnDefinition& definition : definitions) {
    requirePlainColumn(table, definition);
    addColumn(context, table, definition, /*isKey=*/false);
  }
  for (const ast::ColumnDefinition& definition : partitionColumns) {
    const ast::Name& name = definition.column.name;
    if (definition.type.id > TypeId::Varchar && !definition.type.isLocal() &&
        definition.type.id != TypeId::Uuid) {
      failAt(name.position, ErrorCode::BadKeyColumn,
             "The partition column {} is {}, which cannot name a folder.", quoteIfNeeded(name.text),
             definition.type.name());
    }
    requirePlainColumn(table, definition);
    appendKeyColumn(table.layout, addColumn(context, table, definition, /*isKey=*/true), false,
                    name.position);
  }
  addRowId(table);
}

void countExternalRows(CatalogManager& catalogManager, const Cancellation& cancellation,
                       const CatalogVersion& version, const Table& table, bool isSample) {
  constexpr std::size_t sampledFiles = 8;
  try {
    const std::vector<FileRecord> records = listExternalFiles(table, cancellation);
    const std::size_t stride = isSample ? records.size() / sampledFiles + 1 : 1;
    DataSize total;
    for (std::size_t i = 0; i < records.size(); ++i) {
      cancellation.check();
      total.bytes += records[i].bytes;
      if (i % stride == 0)
        total.rows +=
            catalogManager.files().open(records[i])->rows() * std::min(stride, records.size() - i);
    }
    catalogManager.storeGuideposts(version, table.layout, Guideposts::ofSize(total));
  } catch (const SQLException&) {
    if (!isSample) throw;
  }
}

}  // namespace bennu
