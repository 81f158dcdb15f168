// DDL for tables that are STORED AS PARQUET.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

// Sets a new table's kind and folder, and rejects the clauses that do not apply to that kind.
void chooseTableKind(const CommandContext& context, const ast::CreateTable& create, Table& table);
// Defines the columns of a new Parquet table, which must already have its id. If `definitions` is
// empty, an external table takes its columns from its files.
void defineParquetTable(const CommandContext& context, const Catalog& catalog,
                        const ast::CreateTable& create,
                        std::vector<ast::ColumnDefinition> definitions, Table& table);
// Throws NotSupported if the column uses a feature that this kind of Parquet table lacks.
void requirePlainColumn(const Table& table, const ast::ColumnDefinition& definition);

// Stores the size of an external table for the planner. With `isSample`, it reads only a few file
// footers and ignores errors.
void countExternalRows(CatalogManager& catalogManager, const Cancellation& cancellation,
                       const CatalogVersion& version, const Table& table, bool isSample);

}  // namespace bennu
