#include "base/expr/expr.h"

#include <algorithm>

#include "base/common/error.h"
#include "base/common/limits.h"
#include "base/common/overloaded.h"
#include "base/functions/registry.h"
#include "base/types/postgres_casts.h"
#include "base/types/postgres_text.h"

namespace bennu {
namespace {

Dependence ownDependence(const Expr::Node& node) {
  if (std::holds_alternative<expr::Column>(node)) return Dependence::Row;
  if (std::holds_alternative<expr::InRuntimeFilter>(node)) return Dependence::Row;
  if (std::holds_alternative<expr::LetValue>(node)) return Dependence::Volatile;
  if (std::holds_alternative<expr::Parameter>(node)) return Dependence::Run;
  if (std::holds_alternative<expr::StatementTime>(node)) return Dependence::Run;
  const auto* call = std::get_if<expr::Call>(&node);
  const bool isRandom = call && call->function->info.volatility == Volatility::PerRow;
  return isRandom ? Dependence::Volatile : Dependence::Nothing;
}

std::optional<SlotId> soleSlotOf(const Expr::Node& node, std::span<const ExprPtr> arguments) {
  if (const auto* column = std::get_if<expr::Column>(&node)) return column->slot;
  std::optional<SlotId> slot;
  for (const ExprPtr& argument : arguments) {
    if (argument->isFixed()) continue;
    if (!argument->soleSlot || (slot && slot != argument->soleSlot)) return std::nullopt;
    slot = argument->soleSlot;
  }
  return slot;
}

template <typename Connective>
ExprPtr makeConnective(std::vector<ExprPtr> conditions, bool neutral) {
  std::vector<ExprPtr> terms;
  for (ExprPtr& condition : conditions) {
    if (condition->as<Connective>()) {
      terms.insert(terms.end(), condition->arguments.begin(), condition->arguments.end());
      continue;
    }
    const auto* constant = condition->as<expr::Constant>();
    if (constant && constant->value.isIdenticalTo(Value::boolean(!neutral))) return condition;
    if (!constant || constant->value.isNull()) terms.push_back(std::move(condition));
  }
  if (terms.empty()) return makeConstant(Value::boolean(neutral), TypeId::Boolean);
  if (terms.size() == 1) return terms.front();
  return makeExpr(Connective(), TypeId::Boolean, std::move(terms));
}

bool isSameNode(const Expr& left, const Expr& right) {
  return std::visit(
      Overloaded{
          [&](const expr::Constant& node) {
            return node.value.isIdenticalTo(right.as<expr::Constant>()->value);
          },
          [&](const expr::Column& node) { return node.slot == right.as<expr::Column>()->slot; },
          [&](const expr::Parameter& node) {
            return node.index == right.as<expr::Parameter>()->index;
          },
          [&](const expr::Convert& node) {
            const Cast& other = right.as<expr::Convert>()->cast;
            const auto zoneOf = [](const Cast& cast) {
              return cast.style && (cast.from.scalarType().isInstant() ||
                                    cast.to.scalarType().isInstant())
                         ? cast.style->zoneName
                         : "";
            };
            return node.cast.mode == other.mode &&
                   postgres::isOwnConversion(node.cast) == postgres::isOwnConversion(other) &&
                   zoneOf(node.cast) == zoneOf(other);
          },
          [&](const expr::Call& node) {
            const expr::Call& other = *right.as<expr::Call>();
            return node.function == other.function ||
                   (node.owner && other.owner && node.owner->info.name == other.owner->info.name);
          },
          [&](const expr::Compare& node) {
            return node.comparison == right.as<expr::Compare>()->comparison;
          },
          [&](const expr::InRuntimeFilter& node) {
            return node.index == right.as<expr::InRuntimeFilter>()->index;
          },
          [&](const expr::LetValue& node) {
            return node.index == right.as<expr::LetValue>()->index;
          },
          []<typename Kind>(const Kind&) {
            static_assert(std::is_empty_v<Kind>, "Compare the fields of this kind of node");
            return true;
          }},
      left.node);
}

}  // namespace

Comparison mirrored(Comparison comparison) {
  switch (comparison) {
    case Comparison::Less: return Comparison::Greater;
    case Comparison::LessOrEqual: return Comparison::GreaterOrEqual;
    case Comparison::Greater: return Comparison::Less;
    case Comparison::GreaterOrEqual: return Comparison::LessOrEqual;
    default: return comparison;
  }
}

Comparison negated(Comparison comparison) {
  switch (comparison) {
    case Comparison::Equal: return Comparison::NotEqual;
    case Comparison::NotEqual: return Comparison::Equal;
    case Comparison::Less: return Comparison::GreaterOrEqual;
    case Comparison::LessOrEqual: return Comparison::Greater;
    case Comparison::Greater: return Comparison::LessOrEqual;
    case Comparison::GreaterOrEqual: break;
  }
  return Comparison::Less;
}

ExprPtr makeExpr(Expr::Node node, const DataType& type, std::vector<ExprPtr> arguments) {
  Dependence dependence = ownDependence(node);
  std::size_t nodeCount = 1;
  for (const ExprPtr& argument : arguments) {
    dependence = std::max(dependence, argument->dependence);
    nodeCount += argument->nodeCount;
  }
  // BETWEEN and similar forms repeat an operand, so nesting them doubles the tree at each level.
  if (nodeCount > limits::statementTokens) {
    fail(ErrorCode::LimitExceeded, "The expression expands to more than {} operations.",
         limits::statementTokens);
  }
  const auto soleSlot = dependence == Dependence::Row ? soleSlotOf(node, arguments) : std::nullopt;
  return std::make_shared<const Expr>(
      Expr{std::move(node), type, std::move(arguments), dependence, nodeCount, soleSlot});
}

ExprPtr makeConstant(Value value, const DataType& type) {
  return makeExpr(expr::Constant{std::move(value)}, type);
}

ExprPtr makeComparison(Comparison comparison, ExprPtr left, ExprPtr right) {
  return makeExpr(expr::Compare{comparison}, TypeId::Boolean, {std::move(left), std::move(right)});
}

ExprPtr makeNot(ExprPtr condition) {
  if (condition->as<expr::Not>()) return condition->arguments[0];
  if (const auto* compare = condition->as<expr::Compare>()) {
    return makeExpr(expr::Compare{negated(compare->comparison)}, TypeId::Boolean,
                    condition->arguments);
  }
  // Pushing NOT down leaves comparisons that key ranges and filters can use.
  const bool isAnd = condition->as<expr::And>() != nullptr;
  if (isAnd || condition->as<expr::Or>()) {
    std::vector<ExprPtr> terms;
    terms.reserve(condition->arguments.size());
    for (const ExprPtr& term : condition->arguments) terms.push_back(makeNot(term));
    return isAnd ? makeOr(std::move(terms)) : makeAnd(std::move(terms));
  }
  return makeExpr(expr::Not(), TypeId::Boolean, {std::move(condition)});
}

ExprPtr makeAnd(std::vector<ExprPtr> conditions) {
  return makeConnective<expr::And>(std::move(conditions), true);
}

ExprPtr makeOr(std::vector<ExprPtr> conditions) {
  return makeConnective<expr::Or>(std::move(conditions), false);
}

std::vector<ExprPtr> conjunctsOf(const ExprPtr& condition) {
  if (!condition) return {};
  if (condition->as<expr::And>()) return condition->arguments;
  const auto* constant = condition->as<expr::Constant>();
  if (constant && constant->value.isIdenticalTo(Value::boolean(true))) return {};
  return {condition};
}

bool isSameExpr(const Expr& left, const Expr& right) {
  if (&left == &right) return true;
  return left.node.index() == right.node.index() && left.type == right.type &&
         isSameNode(left, right) && areSameExprs(left.arguments, right.arguments);
}

bool areSameExprs(std::span<const ExprPtr> left, std::span<const ExprPtr> right) {
  return std::ranges::equal(left, right, [](const ExprPtr& one, const ExprPtr& other) {
    return isSameExpr(*one, *other);
  });
}

bool containsExpr(std::span<const ExprPtr> list, const Expr& wanted) {
  return std::ranges::any_of(list, [&](const ExprPtr& each) { return isSameExpr(*each, wanted); });
}

bool dependsOnRowAlone(const Expr& root) {
  if (root.dependence != Dependence::Row) return root.dependence == Dependence::Nothing;
  return std::ranges::all_of(root.arguments,
                             [](const ExprPtr& each) { return dependsOnRowAlone(*each); });
}

bool isRepeatable(const Expr& root) {
  const auto* call = root.as<expr::Call>();
  if (call &&
      std::ranges::none_of(FunctionRegistry::builtIn().findScalar(call->function->info.name),
                           [&](const ScalarFunction& each) { return &each == call->function; }))
    return false;
  return root.dependence != Dependence::Volatile &&
         std::ranges::all_of(root.arguments,
                             [](const ExprPtr& each) { return isRepeatable(*each); });
}

void forEachColumn(const Expr& root, const std::function<void(const expr::Column&)>& visit) {
  if (root.isFixed()) return;
  if (const auto* column = root.as<expr::Column>()) visit(*column);
  for (const ExprPtr& argument : root.arguments) forEachColumn(*argument, visit);
}

ExprPtr rewrite(const ExprPtr& root, const std::function<ExprPtr(const ExprPtr&)>& replace) {
  if (ExprPtr replacement = replace(root)) return replacement;
  std::vector<ExprPtr> arguments;
  arguments.reserve(root->arguments.size());
  for (const ExprPtr& argument : root->arguments) arguments.push_back(rewrite(argument, replace));
  if (arguments == root->arguments) return root;
  return makeExpr(root->node, root->type, std::move(arguments));
}

std::optional<SlotId> comparedSlot(const Expr& expression) {
  if (const auto* column = expression.as<expr::Column>()) return column->slot;
  const auto* convert = expression.as<expr::Convert>();
  if (!convert || convert->cast.mode != CastMode::Widening) return std::nullopt;
  const Cast& cast = convert->cast;
  const bool isLossless =
      isIdentity(cast) || (cast.from.isIntegral() && cast.to.id == TypeId::Decimal) ||
      (cast.from.isTemporal() && cast.to.physical() == Physical::Timestamp && !shiftsByZone(cast));
  const auto* column = expression.arguments[0]->as<expr::Column>();
  return isLossless && column ? std::optional(column->slot) : std::nullopt;
}

}  // namespace bennu
