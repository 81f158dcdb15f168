#include "binder/query_binder.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "binder/hints.h"
#include "binder/key_offset.h"
#include "expr/expr_text.h"

namespace bennu {
namespace {

using logical::makeNode;
using logical::NodePtr;

struct OrderItem {
  ExprPtr expression;
  bool isDescending = false;
  bool nullsLast = false;
  Position position;
};

NodePtr filtered(NodePtr input, ExprPtr condition) {
  if (conjunctsOf(condition).empty()) return input;
  return makeNode(logical::Filter{std::move(input), std::move(condition)});
}

ExprPtr readOf(const Computed& computed) {
  return makeExpr(expr::Column{computed.slot, describeExpr(*computed.expression)},
                  computed.expression->type);
}

const Computed* findComputed(const std::vector<Computed>& list, const Expr& expression) {
  const auto found = std::ranges::find_if(
      list, [&](const Computed& each) { return isSameExpr(*each.expression, expression); });
  return found == list.end() ? nullptr : &*found;
}

// Binds one SELECT. Its tree is, from the bottom: the source, WHERE, GROUP BY, HAVING, the select
// list with any further sort keys, ORDER BY, and LIMIT.
class QueryBinder {
 public:
  QueryBinder(BindContext& context, const Scope& scope, const ast::Query& query)
      : context_(context), scope_(scope), query_(query) {}

  BoundQuery bindSelect() {
    items_ = binderFor({"The select list", &calls_}).bindItems(query_.items);
    bindGroupKeys();
    if (query_.having) {
      having_ = binderFor({.name = "HAVING", .aggregates = &calls_, .aliases = items_})
                    .bindCondition(*query_.having);
    }
    bindOrder(&calls_);
    const bool isGrouped = !keys_.empty() || !calls_.empty() || having_;
    NodePtr root = bindSource(isGrouped || query_.isDistinct);
    if (isGrouped) root = group(std::move(root));

    BoundQuery bound;
    for (const SelectedItem& item : items_) {
      bound.slots.push_back(outputFor(item.expression));
      bound.columns.push_back(item.column);
      bound.fixedValues.push_back(item.expression->isFixed() ? item.expression : nullptr);
    }
    bound.root = finish(std::move(root));
    return bound;
  }

  NodePtr bindTargetRows() {
    bindOrder(nullptr);
    for (const Column& column : scope_.table()->columns) outputFor(scope_.read(column));
    return finish(bindSource(false));
  }

 private:
  [[nodiscard]] ExpressionBinder binderFor(const Clause& clause) const {
    return {context_, scope_, clause};
  }

  // The select item that a whole-number literal in GROUP BY or ORDER BY stands for.
  [[nodiscard]] ExprPtr itemAtPosition(const ast::Expression& expression) const {
    const auto* literal = expression.as<ast::Literal>();
    if (!literal || !literal->value.type.isWhole()) return nullptr;
    const auto position = literal->value.value.as<std::int64_t>();
    if (position < 1 || position > std::ssize(items_)) {
      failAt(expression.position, ErrorCode::PositionOutOfRange,
             "There is no item {} in the select list, which has {}.", position, items_.size());
    }
    return items_[position - 1].expression;
  }

  void bindGroupKeys() {
    const Clause clause{"GROUP BY", nullptr, ErrorCode::AggregateInGroupBy, items_};
    for (const ast::Expression& written : query_.groupBy) {
      ExprPtr key = itemAtPosition(written);
      if (!key) key = binderFor(clause).bind(written);
      if (scope_.readsOtherSlots(*key)) {
        failAt(written.position, clause.aggregateError, "GROUP BY cannot hold an aggregate.");
      }
      if (!findComputed(keys_, *key)) keys_.push_back({context_.newSlot(), std::move(key)});
    }
  }

  void bindOrder(std::vector<AggregateCall>* aggregates) {
    const Clause clause{
        .name = "ORDER BY", .aggregates = aggregates, .aliases = items_, .prefersAliases = true};
    for (const ast::SortKey& written : query_.orderBy) {
      ExprPtr key = itemAtPosition(written.expression);
      if (!key) key = binderFor(clause).bind(written.expression);
      order_.push_back({key, written.isDescending, written.nullsLast, written.expression.position});
    }
  }

  NodePtr bindSource(bool mergesRows) {
    std::vector<ExprPtr> conditions;
    if (query_.where) conditions.push_back(binderFor({"WHERE"}).bindCondition(*query_.where));
    if (query_.keyOffset) conditions.push_back(bindKeyOffsetCondition(mergesRows));
    if (!query_.from) return filtered(makeNode(logical::Values{.rows = {{}}}), makeAnd(conditions));
    const std::string& name =
        query_.from->alias ? *query_.from->alias : query_.from->name.name.text;
    return filtered(makeNode(scope_.source(scanHintsFor(query_.hints, name))), makeAnd(conditions));
  }

  // Also makes the order that of the key.
  ExprPtr bindKeyOffsetCondition(bool mergesRows) {
    const Position at = query_.keyOffset->position;
    if (mergesRows || !query_.from) {
      failAt(at, ErrorCode::OffsetNotAllowed,
             "OFFSET with a key needs the rows of one table, with no aggregate or DISTINCT.");
    }
    const KeyOffset offset = bindKeyOffset(context_, scope_, *query_.keyOffset);
    for (std::size_t i = 0; i < offset.key.size(); ++i) {
      const KeyPart& part = offset.key[i];
      const ExprPtr column = scope_.read(scope_.table()->column(part.column));
      if (i == order_.size()) order_.push_back({column, part.isDescending, false, at});
      const OrderItem& written = order_[i];
      if (!isSameExpr(*written.expression, *column) || written.isDescending != part.isDescending ||
          (written.nullsLast && part.isNullable)) {
        failAt(written.position, ErrorCode::OffsetNotKey,
               "With a key in OFFSET, ORDER BY must be the order of that key.");
      }
    }
    return offset.condition;
  }

  // The same expression, over the output of GROUP BY.
  [[nodiscard]] ExprPtr overGroups(const ExprPtr& expression, Position at) const {
    return rewrite(expression, [&](const ExprPtr& part) -> ExprPtr {
      if (part->isFixed()) return part;
      if (const Computed* key = findComputed(keys_, *part)) return readOf(*key);
      if (const Column* column = scope_.columnOf(*part)) {
        failAt(at, ErrorCode::ColumnNotGrouped, "{} must be in GROUP BY, or inside an aggregate.",
               quoteIfNeeded(column->name));
      }
      return nullptr;
    });
  }

  NodePtr group(NodePtr input) {
    for (SelectedItem& item : items_) {
      item.expression = overGroups(item.expression, item.position);
      const auto* column = item.expression->as<expr::Column>();
      for (const AggregateCall& call : calls_) {
        if (column && column->slot == call.slot) item.column.isNullable = !call.function->isCount;
      }
    }
    for (OrderItem& item : order_) item.expression = overGroups(item.expression, item.position);
    if (having_) having_ = overGroups(having_, query_.having->position);
    return filtered(makeNode(logical::Aggregate{std::move(input), keys_, calls_}), having_);
  }

  // The slot that holds an expression above the projection. A plain column keeps its own.
  SlotId outputFor(const ExprPtr& expression) {
    if (expression->dependence != Dependence::Chance) {
      if (const Computed* known = findComputed(outputs_, *expression)) return known->slot;
    }
    const auto* column = expression->as<expr::Column>();
    outputs_.push_back({column ? column->slot : context_.newSlot(), expression});
    return outputs_.back().slot;
  }

  SlotId sortSlotFor(const OrderItem& item) {
    if (const Computed* known = findComputed(outputs_, *item.expression)) return known->slot;
    if (query_.isDistinct) {
      failAt(item.position, ErrorCode::OrderByNotInDistinct,
             "With DISTINCT, {} must be in the select list to be in ORDER BY.",
             describeExpr(*item.expression));
    }
    return outputFor(item.expression);
  }

  [[nodiscard]] ExprPtr bindCount(const std::optional<ast::Expression>& count,
                                  std::string_view clause) const {
    if (!count) return nullptr;
    const Column target{.name = std::string(clause), .type = TypeId::BigInt};
    const ExprPtr value = binderFor({clause}).bind(*count);
    if (!value->type.isNumber() && !value->type.isNull()) {
      failAt(count->position, ErrorCode::TypeMismatch, "{} needs a whole number, not {}.", clause,
             value->type.name());
    }
    return Typing(context_, count->position).assign(value, target);
  }

  NodePtr finish(NodePtr root) {
    std::vector<SortKey> sortKeys;
    for (const OrderItem& item : order_) {
      if (item.expression->isFixed()) continue;
      sortKeys.push_back(
          {sortSlotFor(item), item.isDescending, item.nullsLast, describeExpr(*item.expression)});
    }
    root = query_.isDistinct ? makeNode(logical::Aggregate{std::move(root), outputs_})
                             : makeNode(logical::Project{std::move(root), outputs_});
    if (!sortKeys.empty()) root = makeNode(logical::Sort{std::move(root), std::move(sortKeys)});
    if (!query_.limit && !query_.offset) return root;
    return makeNode(logical::Limit{std::move(root), bindCount(query_.limit, "LIMIT"),
                                   bindCount(query_.offset, "OFFSET")});
  }

  BindContext& context_;
  const Scope& scope_;
  const ast::Query& query_;
  std::vector<SelectedItem> items_;
  std::vector<Computed> keys_;
  std::vector<AggregateCall> calls_;
  ExprPtr having_;
  std::vector<OrderItem> order_;
  std::vector<Computed> outputs_;
};

}  // namespace

BoundQuery bindQuery(BindContext& context, const ast::Query& query) {
  const Scope scope = query.from ? Scope(context, *query.from) : Scope();
  return QueryBinder(context, scope, query).bindSelect();
}

NodePtr bindTargetRows(BindContext& context, const Scope& scope, const ast::Query& query) {
  return QueryBinder(context, scope, query).bindTargetRows();
}

}  // namespace bennu
