// A table as one name shows it: its own, that of a view that shares its rows, or an index's.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sql/binder/bind_context.h"
#include "storage/catalog/listing.h"

namespace bennu {

// Its expressions read the stored columns, each from the slot that is its id.
struct ResolvedTable {
  TablePtr stored;
  const Index* index = nullptr;  // Set if the entries of this index are the rows.
  // The stored table under this name. It keeps every column, though it may hide some, and adds
  // those that the views or the statement declare.
  Table visible;
  std::vector<ColumnId> star;            // For an index, the columns of *.
  std::vector<TableId> views;            // Those that lead to it, from the table outwards.
  std::map<ColumnId, ExprPtr> computed;  // The columns of `visible` that are not stored as such.
  std::vector<ExprPtr> conditions;       // What a row must pass to show, the tenant's first.
  std::map<ColumnId, ExprPtr> fixed;     // The constants that those conditions put in columns.
  bool isWritable = false;

  // Of any column of `visible`.
  [[nodiscard]] ExprPtr valueOf(const Column& column) const;
  // Gives a column that has a lodging its place in `visible`.
  const Column& addDynamicColumn(Column column);
  // Where the last key column that a view has added lies in the stored key, or else zero.
  [[nodiscard]] std::size_t lastViewKeyPosition() const;
};

// Whether it is a table, an index, or a view that is not just a query.
[[nodiscard]] bool isResolvable(const Relation& relation);
// As the context's tenant sees it. Requires that it is showable.
[[nodiscard]] ResolvedTable resolveTable(BindContext& context, const Relation& relation);
[[nodiscard]] ResolvedTable resolveTable(BindContext& context, const TablePtr& tableOrView);

// What a view's query names, if that is all of the rows and columns of something whose rows a view
// can share, but for a WHERE. The context must be that of the view.
[[nodiscard]] TablePtr sharedSourceOf(const BindContext& context, const ast::Query& query);

// Throws 514 or 1001.
void addDynamicColumns(ResolvedTable& resolved, std::span<const ast::DynamicColumn> columns);
// Follows the hint CDC_INCLUDE, if it is a change stream.
void chooseChangeImages(const BindContext& context, ResolvedTable& resolved,
                        std::span<const ast::Hint> hints);

}  // namespace bennu
