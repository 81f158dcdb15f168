// What DDL owes to views.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

// Binds a view's query, and gives it the columns, sources and kind that follow from that.
[[nodiscard]] Table describeView(const CommandContext& context, const Catalog& catalog, Table view);

// The table whose rows a view shares, or else the table itself. Throws 505 for any other view.
[[nodiscard]] TablePtr storedTableOf(const Catalog& catalog, const TablePtr& tableOrView,
                                     Position at);

// Drops the views that read `source`, or without `cascades` throws 1010 if there are any.
void dropViewsOn(SchemaChange& change, const Table& source, bool cascades, Position at);
// With its indexes. Its rows stay.
void dropView(SchemaChange& change, const Table& view);

// Gives a view the columns and sources that its query has now. Throws 1010 if that breaks it, gives
// it other rows of a table that it shares, or changes sources that it should keep.
void refreshView(const CommandContext& context, SchemaChange& change, const TablePtr& view,
                 bool keepsSources);
// The same for the views that read `source`, after a change to it.
void refreshViewsOn(const CommandContext& context, SchemaChange& change, const Table& source);

// The names of the indexes on views of `table` whose text no longer means what it did.
[[nodiscard]] std::vector<std::string> brokenViewIndexes(const Catalog& catalog,
                                                         const Table& table);
// Throws 1010 if there are any.
void requireValidViewIndexes(const Catalog& catalog, const Table& table);

}  // namespace bennu
