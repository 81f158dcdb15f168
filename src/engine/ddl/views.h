// Keeps views consistent with DDL on the tables and views that they read.
#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

// Binds a view's query, and returns the view with the columns, sources and kind that result.
[[nodiscard]] Table describeView(const CommandContext& context, const Catalog& catalog, Table view);

// Returns a table unchanged, and for a view returns the table whose rows it shares. Throws
// ReadOnlyTable for a view that shares no table's rows.
[[nodiscard]] TablePtr storedTableOf(const Catalog& catalog, const TablePtr& tableOrView,
                                     Position at);

// Drops the views that read `source`. Throws ChangeNotAllowed if there are any and `cascades` is
// false.
void dropViewsOn(SchemaChange& change, const Table& source, bool cascades, Position at);
// Drops a view and its indexes. The rows stay in the underlying table.
void dropView(SchemaChange& change, const Table& view);

struct ViewRefresh {
  bool allowsOtherSources = false;
  bool cascades = false;  // Whether a broken view is dropped, with the views that read it.
};

// Binds a view's query again, and updates the view's columns and sources. The view is broken if the
// query no longer binds, or would have another meaning. That throws ChangeNotAllowed.
void refreshView(const CommandContext& context, SchemaChange& change, const TablePtr& view,
                 const ViewRefresh& refresh);
// Calls refreshView() for each view that reads `source`, after a change to `source`.
void refreshViewsOn(const CommandContext& context, SchemaChange& change, const Table& source,
                    const ViewRefresh& refresh = {});

// Returns the names of the indexes on views of `table` whose key or condition no longer binds to
// the same expression.
[[nodiscard]] std::vector<std::string> brokenViewIndexes(const Catalog& catalog,
                                                         const Table& table);
// Throws ChangeNotAllowed if brokenViewIndexes() finds any index.
void requireValidViewIndexes(const Catalog& catalog, const Table& table);

}  // namespace bennu
