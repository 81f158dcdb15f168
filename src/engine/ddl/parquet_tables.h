// What DDL does for the tables that are STORED AS PARQUET.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

// Sets a new table's medium and folder, and refuses the clauses that do not go with them.
void chooseTableKind(const CommandContext& context, const ast::CreateTable& create, Table& table);
// Gives one that has its id its columns: `definitions`, or else those of its files.
void defineParquetTable(const CommandContext& context, const Catalog& catalog,
                        const ast::CreateTable& create,
                        std::vector<ast::ColumnDefinition> definitions, Table& table);
// Throws for what only the columns of other tables can have.
void requirePlainColumn(const Table& table, const ast::ColumnDefinition& definition);

// Stores the size of an external table, for the planner. A sample reads few footers, and never
// fails.
void countExternalRows(const CommandContext& context, const CatalogVersion& version,
                       const Table& table, bool isSample);

}  // namespace bennu
