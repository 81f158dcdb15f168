// What DDL owes to views.
#pragma once

#include "commands/definitions.h"

namespace bennu {

// Binds a view's query, and gives it the columns, sources and kind that follow from that.
[[nodiscard]] Table describeView(const DefinitionContext& context, const Catalog& catalog,
                                 Table view);

// The table whose rows a view shares, or else the table itself. Throws 505 for any other view.
[[nodiscard]] TablePtr storedTableOf(const Catalog& catalog, const TablePtr& tableOrView,
                                     Position at);

// Drops the views that read `source`, or without `cascades` throws 1010 if there are any.
void dropViewsOn(SchemaChange& change, const Table& source, bool cascades, Position at);
// With its indexes. Its rows stay.
void dropView(SchemaChange& change, const Table& view);

// After a change to `source`: gives the views that read it their new columns. Throws 1010 if one of
// them would break, or would have other rows.
void refreshViewsOn(const DefinitionContext& context, SchemaChange& change, const Table& source);

// The names of the indexes on views of `table` whose text no longer means what it did.
[[nodiscard]] std::vector<std::string> brokenViewIndexes(const Catalog& catalog,
                                                         const Table& table);
// Throws 1010 if there are any.
void requireWholeViewIndexes(const Catalog& catalog, const Table& table);

}  // namespace bennu
