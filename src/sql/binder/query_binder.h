#pragma once

#include "sql/binder/scope.h"

namespace bennu {

[[nodiscard]] BoundQuery bindQuery(BindContext& context, const ast::Query& query,
                                   OuterScopes outerScopes = {});

// For the one that gives a statement its rows.
[[nodiscard]] BoundQuery bindOutermostQuery(BindContext& context, const ast::Query& query);

// The rows that an UPDATE or DELETE chooses, by the WHERE, ORDER BY and LIMIT of `query`. They have
// the slots of `table`.
[[nodiscard]] logical::NodePtr bindTargetRows(BindContext& context, const TableScope& table,
                                              const ast::Query& query);

}  // namespace bennu
