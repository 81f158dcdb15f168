// Binds UPSERT, INSERT, UPDATE, DELETE and loads.
#pragma once

#include "sql/binder/bind_context.h"
#include "sql/logical/logical.h"

namespace bennu {

[[nodiscard]] BoundWrite bindWrite(BindContext& context, const ast::Insert& insert);
[[nodiscard]] BoundWrite bindWrite(BindContext& context, const ast::Update& update);
[[nodiscard]] BoundWrite bindWrite(BindContext& context, const ast::Delete& remove);

// Binds an insert of an already bound query into the given columns of `table`, or into its first
// columns if none are given.
[[nodiscard]] BoundWrite bindInsertSelect(BindContext& context, const TablePtr& table,
                                          BoundQuery query,
                                          std::span<const ast::ColumnName> columns = {});

// Returns a table or view as a load sees it. Throws ReadOnlyTable if it is not writable.
[[nodiscard]] Table tableToLoad(BindContext& context, const ast::TableName& name);
// Binds an upsert of SuppliedRows or, in PostgreSQL's dialect, an insert. `columns` are the columns
// of tableToLoad() that the rows have. Throws TableChanged if one of them has since been dropped or
// has changed its type.
[[nodiscard]] BoundWrite bindLoad(BindContext& context, const ast::TableName& name,
                                  std::span<const Column> columns);

// Binds a copy of the rows of `from` into `to`, which is a new definition of the same table. A
// column takes its expression in `conversions` if it has one, or else its old value, or else its
// default.
[[nodiscard]] BoundWrite bindRewrite(BindContext& context, const TablePtr& from, const TablePtr& to,
                                     const std::map<ColumnId, const ast::Expression*>& conversions);

// Returns whether a rewrite converts values as CAST does, although a write would refuse them.
// Anything can become text, and a fraction is rounded to an integer. Other conversions of that kind
// need USING.
[[nodiscard]] bool convertsByCast(const DataType& from, const DataType& to);

}  // namespace bennu
