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
// Binds an upsert of SuppliedRows. `columns` are the columns of tableToLoad() that the rows have.
// Throws TableChanged if one of them has since been dropped or has changed its type.
[[nodiscard]] BoundWrite bindLoad(BindContext& context, const ast::TableName& name,
                                  std::span<const Column> columns);

}  // namespace bennu
