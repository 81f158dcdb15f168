#pragma once

#include <vector>

#include "binder/expression_binder.h"

namespace bennu {

[[nodiscard]] BoundQuery bindQuery(BindContext& context, const ast::Query& query);

// The rows that an UPDATE or DELETE chooses, by the WHERE, ORDER BY and LIMIT of `query`. They have
// the slots of `scope`.
[[nodiscard]] logical::NodePtr bindTargetRows(BindContext& context, const Scope& scope,
                                              const ast::Query& query);

}  // namespace bennu
