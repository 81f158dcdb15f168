#pragma once

#include "sql/binder/table_scope.h"

namespace bennu {

// Binds the ON DUPLICATE KEY clause of an UPSERT. Its expressions read the existing row.
[[nodiscard]] OnDuplicate bindOnDuplicate(BindContext& context, const TableScope& table,
                                          const ast::OnDuplicate& clause);

}  // namespace bennu
