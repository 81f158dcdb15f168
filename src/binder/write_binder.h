#pragma once

#include "binder/bind_context.h"
#include "binder/logical.h"

namespace bennu {

[[nodiscard]] BoundWrite bindWrite(BindContext& context, const ast::Insert& insert);
[[nodiscard]] BoundWrite bindWrite(BindContext& context, const ast::Update& update);
[[nodiscard]] BoundWrite bindWrite(BindContext& context, const ast::Delete& remove);

// Writes a query that is already bound into the first columns of `table`.
[[nodiscard]] BoundWrite bindFill(BindContext& context, const TablePtr& table, BoundQuery query);

}  // namespace bennu
