#include "sql/binder/query_binder.h"

#include <absl/cleanup/cleanup.h>

#include "base/common/limits.h"
#include "base/common/stack_guard.h"
#include "sql/binder/common_tables.h"
#include "sql/binder/hints.h"
#include "sql/binder/select_binder.h"
#include "sql/binder/set_operations.h"
#include "sql/logical/logical_tree.h"

namespace bennu {

BoundQuery bindQuery(BindContext& context, const ast::Query& query, OuterScopes outerScopes) {
  checkStackDepth();
  const absl::Cleanup leave = [&] { --context.queryNesting; };
  if (++context.queryNesting > limits::queryNesting) {
    fail(ErrorCode::LimitExceeded, "Queries and views are nested more than {} deep.",
         limits::queryNesting);
  }
  std::deque<CommonTableName> names;
  outerScopes = defineCommonTables(query, outerScopes, names);

  if (!query.items.empty()) {
    return bindSelect(context,
                      query.from ? bindSource(context, *query.from, query.hints, outerScopes)
                                 : BoundSource{logical::oneRow(), Scope(outerScopes)},
                      query);
  }
  BoundQuery body = query.rows.empty()
                        ? bindSetOperation(context, query.operands, query.operators, outerScopes)
                        : bindValuesQuery(context, query.rows, outerScopes);
  return query.hasOrderOrLimit()
             ? bindOrderAndLimit(context, asSource(body, {}, outerScopes), query)
             : body;
}

BoundQuery bindOutermostQuery(BindContext& context, const ast::Query& query) {
  context.outermostQuery = &query;
  return bindQuery(context, query);
}

logical::NodePtr bindTargetRows(BindContext& context, const TableScope& table,
                                const ast::Query& query) {
  return bindChosenRows(
      context, {table.rows(context, scanHintsFor(query.hints, table.name())), Scope(table)}, query);
}

}  // namespace bennu
