#pragma once

#include "sql/binder/bind_context.h"
#include "sql/logical/logical.h"

namespace bennu {

[[nodiscard]] BoundWrite bindWrite(BindContext& context, const ast::Insert& insert);
[[nodiscard]] BoundWrite bindWrite(BindContext& context, const ast::Update& update);
[[nodiscard]] BoundWrite bindWrite(BindContext& context, const ast::Delete& remove);

// Writes a query that is already bound into these columns of `table`, or else into its first.
[[nodiscard]] BoundWrite bindInsertSelect(BindContext& context, const TablePtr& table,
                                          BoundQuery query,
                                          std::span<const ast::ColumnName> columns = {});

// A table or view as a load sees it, once that is known to take writes.
[[nodiscard]] Table tableToLoad(BindContext& context, const ast::TableName& name);
// Upserts the rows of a Feed, which has these columns of that.
[[nodiscard]] BoundWrite bindLoad(BindContext& context, const ast::TableName& name,
                                  std::span<const Column> columns);

}  // namespace bennu
