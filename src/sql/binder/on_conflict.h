#pragma once

#include "sql/binder/table_scope.h"
#include "sql/parser/ast.h"
#include "storage/write_set/duplicate_key_action.h"

namespace bennu {

// Binds the ON CONFLICT clause of an INSERT. Its expressions read the existing row by the table's
// name, and the proposed row as EXCLUDED.
[[nodiscard]] OnConflict bindOnConflict(BindContext& context, const TableScope& table,
                                        const ast::OnConflict& clause);

}  // namespace bennu
