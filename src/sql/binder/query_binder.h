#pragma once

#include "sql/binder/scope.h"
#include "sql/binder/source_binder.h"

namespace bennu {

// Binds a SELECT, a VALUES list or a set operation, with its WITH, ORDER BY and LIMIT.
[[nodiscard]] BoundQuery bindQuery(BindContext& context, const ast::Query& query,
                                   OuterScopes outerScopes = {});

// Binds the top-level query of a statement, which is the only query that may call sequences.
[[nodiscard]] BoundQuery bindOutermostQuery(BindContext& context, const ast::Query& query);

// Binds the rows that an UPDATE or DELETE selects with the WHERE, ORDER BY and LIMIT of `query`.
// The result has the slots of `table`, and those of any tables that the statement joins to it.
[[nodiscard]] BoundSource bindTargetRows(BindContext& context, const TableScope& table,
                                         const ast::Query& query, OuterScopes outerScopes);

// Converts a column of a result to what a client is given: the OID of an object becomes its name.
[[nodiscard]] ExprPtr asResult(BindContext& context, const ExprPtr& value);

// Applies asResult() to each column.
[[nodiscard]] BoundQuery withResultTypes(BindContext& context, BoundQuery query);

}  // namespace bennu
