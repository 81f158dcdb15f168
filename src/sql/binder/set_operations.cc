#include "sql/binder/set_operations.h"

#include <algorithm>

#include "sql/binder/expression_binder.h"
#include "sql/binder/query_binder.h"
#include "sql/binder/subquery_joins.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

using logical::makeNode;
using logical::readOf;
using SetKind = ast::SetOperator::Kind;

void widenColumn(ResultColumn& column, const DataType& type, std::size_t index, Position at) {
  const std::optional<DataType> wider = widerType(column.type, type);
  if (!wider) {
    failAt(at, ErrorCode::UnionColumnTypes, "Column {} cannot be both {} and {} without a CAST.",
           index + 1, column.type.name(), type.name());
  }
  column.type = *wider;
}

void requireSameCount(std::size_t first, std::size_t other, Position at) {
  if (first != other)
    failAt(at, ErrorCode::UnionColumnCounts, "The first part has {} columns, and another has {}.",
           first, other);
}

BoundQuery unionAll(BindContext& context, std::vector<BoundQuery> queries, Position at) {
  if (queries.size() == 1) return queries.front();
  unifyColumns(context, queries, at);
  logical::Union all{logical::freshSlots(context.ids, queries.front().root->output)};
  for (const BoundQuery& query : queries) all.inputs.push_back({query.root, query.slots});

  BoundQuery result = queries.front();
  result.slots = logical::idsOf(all.slots);
  result.root = makeNode(std::move(all));
  return result;
}

void makeDistinct(BindContext& context, BoundQuery& query, Position at) {
  for (const ResultColumn& column : query.columns)
    Typing(context, at).requireComparable(column.type);
  query.root = logical::distinctRows({query.root, query.slots});
}

// Builds INTERSECT as a Semi join and EXCEPT as an Anti join. With ALL, the duplicates of each row
// are numbered, so that each matches at most one row of the other side.
BoundQuery intersectOrExcept(BindContext& context, std::array<BoundQuery, 2> sides,
                             const ast::SetOperator& operation) {
  unifyColumns(context, sides, operation.position);
  if (operation.isAll) {
    for (BoundQuery& side : sides)
      side.root = logical::numbered(side.root, side.slots, {}, context.newSlot());
  } else {
    makeDistinct(context, sides[0], operation.position);
  }

  const Typing typing(context, operation.position);
  std::vector<ExprPtr> terms;
  for (std::size_t i = 0; i < sides[0].root->output.size(); ++i) {
    const std::string name = i < sides[0].columns.size() ? sides[0].columns[i].label : "COPY";
    typing.requireComparable(sides[0].root->output[i].type);
    terms.push_back(typing.same(readOf(sides[0].root->output[i], name),
                                readOf(sides[1].root->output[i], name)));
  }
  sides[0].root =
      makeNode(logical::Join{operation.kind == SetKind::Except ? JoinKind::Anti : JoinKind::Semi,
                             sides[0].root, sides[1].root, makeAnd(std::move(terms))});
  return sides[0];
}

}  // namespace

void unifyColumns(BindContext& context, std::span<BoundQuery> queries, Position at) {
  std::vector<ResultColumn> columns = queries.front().columns;
  for (const BoundQuery& query : queries) {
    requireSameCount(columns.size(), query.columns.size(), at);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      widenColumn(columns[i], query.columns[i].type, i, at);
      columns[i].isNullable |= query.columns[i].isNullable;
    }
  }

  for (ResultColumn& column : columns) column.type = column.type.settled();
  for (BoundQuery& query : queries) {
    logical::Project project{query.root};
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const ResultColumn& own = query.columns[i];
      ExprPtr value =
          Typing(context, at).widen(readOf({query.slots[i], own.type}, own.label), columns[i].type);
      if (value->type != columns[i].type)
        value = makeExpr(expr::Convert{{value->type, columns[i].type, CastMode::Widening}},
                         columns[i].type, {value});
      project.outputs.push_back({query.slots[i] = context.newSlot(), value});
    }
    query = {makeNode(std::move(project)), query.slots, columns,
             std::vector<ExprPtr>(columns.size())};
  }
}

BoundQuery bindSetOperation(BindContext& context, std::span<const ast::Query> operands,
                            std::span<const ast::SetOperator> operators, OuterScopes outerScopes) {
  std::size_t next = 0;
  const auto bindIntersection = [&] {
    BoundQuery result = bindQuery(context, operands[next++], outerScopes);
    for (; next < operands.size() && operators[next - 1].kind == SetKind::Intersect; ++next) {
      result = intersectOrExcept(context, {result, bindQuery(context, operands[next], outerScopes)},
                                 operators[next - 1]);
    }
    return result;
  };

  // Consecutive UNIONs become one node. Duplicates are removed from the first `distinctParts`
  // parts.
  std::vector<BoundQuery> parts{bindIntersection()};
  std::size_t distinctParts = 0;
  Position at;
  const auto uniteParts = [&] {
    if (const auto count = static_cast<std::ptrdiff_t>(std::exchange(distinctParts, 0))) {
      parts[0] = unionAll(context, {parts.begin(), parts.begin() + count}, at);
      makeDistinct(context, parts[0], at);
      parts.erase(parts.begin() + 1, parts.begin() + count);
    }
    return unionAll(context, std::exchange(parts, {}), at);
  };
  while (next < operands.size()) {
    const ast::SetOperator& operation = operators[next - 1];
    at = operation.position;
    if (operation.kind == SetKind::Except) {
      const BoundQuery left = uniteParts();
      parts.push_back(intersectOrExcept(context, {left, bindIntersection()}, operation));
    } else {
      parts.push_back(bindIntersection());
      if (!operation.isAll) distinctParts = parts.size();
    }
  }
  return uniteParts();
}

BoundQuery bindValuesQuery(BindContext& context, std::span<const ast::ValuesRow> rows,
                           OuterScopes outerScopes) {
  const Scope scope(outerScopes);
  std::vector<ResultColumn> columns;
  for (std::size_t i = 1; i <= rows.front().values.size(); ++i)
    columns.push_back({fmt::format("COLUMN{}", i), fmt::format("COLUMN{}", i)});

  logical::Values values;
  std::vector<std::vector<SubqueryJoin>> subqueryJoins(rows.size());
  bool readsColumns = false;
  for (const ast::ValuesRow& row : rows) {
    requireSameCount(columns.size(), row.values.size(), row.position);
    const ExpressionBinder binder(
        context, scope, {.name = "VALUES", .subqueryJoins = &subqueryJoins[values.rows.size()]});
    std::vector<ExprPtr>& cells = values.rows.emplace_back();
    for (const ast::Expression& value : row.values) {
      const std::size_t index = cells.size();
      widenColumn(columns[index], cells.emplace_back(binder.bind(value))->type, index,
                  value.position);
      readsColumns |= !logical::readsOnly(*cells.back(), {});
    }
  }
  for (ResultColumn& column : columns)
    values.slots.push_back({context.newSlot(), column.type = column.type.settled()});

  // A row that reads an outer query, or a subquery, is a SELECT of its own.
  logical::Union selects{values.slots};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::vector<Computed> outputs;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      ExprPtr& cell = values.rows[row][i];
      cell = Typing(context, rows[row].position).widen(cell, columns[i].type);
      if (readsColumns) outputs.push_back({context.newSlot(), cell});
    }
    if (readsColumns)
      selects.inputs.push_back(logical::allColumnsOf(makeNode(
          logical::Project{joinSubqueries(logical::oneRow(), subqueryJoins[row]), outputs})));
  }
  const std::vector<SlotId> slots = logical::idsOf(values.slots);
  return {readsColumns ? makeNode(std::move(selects)) : makeNode(std::move(values)), slots, columns,
          std::vector<ExprPtr>(columns.size())};
}

}  // namespace bennu
