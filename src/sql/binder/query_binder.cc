#include "sql/binder/query_binder.h"

#include <absl/cleanup/cleanup.h>

#include "base/common/limits.h"
#include "base/common/stack_guard.h"
#include "sql/binder/common_tables.h"
#include "sql/binder/hints.h"
#include "sql/binder/select_binder.h"
#include "sql/binder/set_operations.h"
#include "sql/binder/typing.h"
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
  if (query.locking)
    failAt(query.locking->position, ErrorCode::NotSupported,
           "Only a SELECT can lock rows, and not a set operation or VALUES.");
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

BoundSource bindTargetRows(BindContext& context, const TableScope& table, const ast::Query& query,
                           OuterScopes outerScopes) {
  BoundSource target{table.rows(context, scanHintsFor(query.hints, table.name())),
                     Scope(table, outerScopes)};
  if (query.from) {
    if (query.hasOrderOrLimit())
      fail(ErrorCode::NotSupported, "A write that joins other tables takes no ORDER BY or LIMIT.");
    BoundSource others = bindSource(context, *query.from, query.hints, outerScopes);
    target.scope.add(std::move(others.scope));
    target.rows = logical::makeNode(
        logical::Join{.left = target.rows, .right = others.rows, .condition = makeAnd({})});
  }
  target.rows = bindChosenRows(context, target, query);
  if (!query.from) return target;

  // A row that has several matches is changed once, with any one of them.
  std::vector<SlotId> key;
  for (const KeyPart& part : table.resolved().stored->layout.key)
    key.push_back(slotOf(table.slots(), part.column));
  target.rows = firstOfEach(context, target.rows, key, {});
  return target;
}

ExprPtr asResult(BindContext& context, const ExprPtr& value) {
  if (value->type.domain == Domain::Record)
    fail(ErrorCode::NotSupported,
         "A row value cannot be a column of a result. Convert it with ROW_TO_JSON.");
  return value->type.isUnknown() || (value->type.namesObject() && !value->type.isArray())
             ? Typing(context, {}).widen(value, TypeId::Varchar)
             : value;
}

BoundQuery withResultTypes(BindContext& context, BoundQuery query) {
  std::vector<Computed> converted;
  for (std::size_t i = 0; i < query.slots.size(); ++i) {
    ResultColumn& column = query.columns[i];
    const ExprPtr read = logical::readOf({query.slots[i], column.type.settled()}, column.label);
    const ExprPtr result = asResult(context, read);
    column.type = result->type;
    if (result == read) continue;
    query.slots[i] = converted.emplace_back(context.newSlot(), result).slot;
    query.fixedValues[i] = nullptr;
  }
  query.root = logical::extended(std::move(query.root), converted);
  return query;
}

}  // namespace bennu
