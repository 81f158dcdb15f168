#pragma once

#include "sql/binder/table_scope.h"

namespace bennu {

[[nodiscard]] OnDuplicate bindOnDuplicate(BindContext& context, const TableScope& table,
                                          const ast::OnDuplicate& clause);

}  // namespace bennu
