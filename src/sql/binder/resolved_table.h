// Resolves a name to a stored table as it appears under that name. The name may be that of the
// table itself, of a view that shares its rows, or of an index.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sql/binder/bind_context.h"
#include "storage/catalog/listing.h"

namespace bennu {

// The expressions here read stored columns, and the slot id of each column is its column id.
struct ResolvedTable {
  TablePtr stored;
  const Index* index = nullptr;  // If this is set, the rows are the entries of this index.
  // The stored table as it appears under this name. It keeps every stored column, though some may
  // be hidden, and adds the dynamic columns that the views or the statement declare.
  Table visible;
  std::vector<ColumnId> star;  // For an index, the columns that * expands to.
  std::vector<TableId> views;  // The views that the name goes through, from the table outwards.
  // The expressions for the columns of `visible` that are not stored directly.
  std::map<ColumnId, ExprPtr> computed;
  // The conditions that a row must pass to be visible. The tenant's condition comes first.
  std::vector<ExprPtr> conditions;
  // The constant values that those conditions require columns to have.
  std::map<ColumnId, ExprPtr> fixed;
  bool isWritable = false;

  // Returns the expression that reads any column of `visible`, whether stored or computed.
  [[nodiscard]] ExprPtr valueOf(const Column& column) const;
  // Adds a dynamic column to `visible`, and assigns its id. Requires that `column.dynamic` is set.
  const Column& addDynamicColumn(Column column);
  // Returns the position in the stored key of the last key column that a view added, or zero if no
  // view added one.
  [[nodiscard]] std::size_t lastViewKeyPosition() const;
};

// Returns whether the relation is a table, an index, or a view that shares a table's rows or maps
// another RocksDB. Any other view is just a query, and is bound by bindView().
[[nodiscard]] bool isResolvable(const Relation& relation);
// Resolves the relation as the context's tenant sees it. Requires isResolvable(relation).
[[nodiscard]] ResolvedTable resolveTable(BindContext& context, const Relation& relation);
[[nodiscard]] ResolvedTable resolveTable(BindContext& context, const TablePtr& tableOrView);

// Returns the table or view whose rows a view with this query would share, or null. The query must
// be SELECT * with at most a WHERE, from a base table or from a view that itself shares rows.
// `context` must be the view's context.
[[nodiscard]] TablePtr sharedSourceOf(const BindContext& context, const ast::Query& query);

// Adds the dynamic columns that a statement declares. Throws DuplicateColumn if a name is taken, or
// FamilyNotFound if a column family is unknown.
void addDynamicColumns(ResolvedTable& resolved, std::span<const ast::DynamicColumn> columns);
// Applies the hint CDC_INCLUDE if the table is a change stream.
void chooseChangeImages(const BindContext& context, ResolvedTable& resolved,
                        std::span<const ast::Hint> hints);

}  // namespace bennu
