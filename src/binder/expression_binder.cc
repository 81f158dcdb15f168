#include "binder/expression_binder.h"

#include <algorithm>
#include <array>

#include "common/limits.h"
#include "common/overloaded.h"
#include "expr/expr_text.h"
#include "functions/operator_names.h"

namespace bennu {
namespace {

constexpr auto forms = std::to_array<SpecialForm>({
    {"COALESCE", "The first argument that is not NULL."},
    {"IFNULL", "COALESCE of two arguments."},
    {"NULLIF", "NULL if the two arguments are equal, and else the first."},
});

const ast::ColumnName* findColumnName(const ast::Expression& expression) {
  if (const auto* name = expression.as<ast::ColumnName>()) return name;
  for (const ast::Expression& argument : expression.arguments) {
    if (const ast::ColumnName* name = findColumnName(argument)) return name;
  }
  return nullptr;
}

// x = 1 OR x = 2 OR ... becomes an IN, whose cost for each row does not grow with its length.
ExprPtr makeOrOrIn(std::vector<ExprPtr> terms) {
  const auto isEquality = [](const ExprPtr& term) {
    const auto* compare = term->as<expr::Compare>();
    return compare && compare->comparison == Comparison::Equal && term->arguments[1]->isFixed() &&
           term->arguments[0]->dependence == Dependence::Row;
  };
  const auto first = std::ranges::find_if(terms, isEquality);
  if (first == terms.end()) return makeOr(std::move(terms));
  std::vector<ExprPtr> operands{(*first)->arguments[0]};
  std::vector<ExprPtr> others;
  for (const ExprPtr& term : terms) {
    const bool joins = isEquality(term) && isSameExpr(*term->arguments[0], *operands[0]);
    (joins ? operands : others).push_back(joins ? term->arguments[1] : term);
  }
  if (operands.size() < 3) return makeOr(std::move(terms));
  others.insert(others.begin(), makeExpr(expr::In(), TypeId::Boolean, std::move(operands)));
  return makeOr(std::move(others));
}

bool isSameCall(const AggregateCall& left, const AggregateCall& right) {
  return left.function == right.function && left.isDistinct == right.isDistinct &&
         std::ranges::equal(
             left.arguments, right.arguments,
             [](const ExprPtr& one, const ExprPtr& other) { return isSameExpr(*one, *other); });
}

}  // namespace

std::span<const SpecialForm> specialForms() { return forms; }

ExprPtr bindRowless(BindContext& context, const ast::Expression& expression, ErrorCode code,
                    std::string_view what) {
  if (const ast::ColumnName* name = findColumnName(expression)) {
    failAt(name->name.position, code, "{} must be constant, and cannot name the column {}.{}", what,
           quoteIfNeeded(name->name.text),
           name->name.isQuoted ? " Text goes in single quotes." : "");
  }
  return ExpressionBinder(context, Scope(), {.name = what, .aggregateError = code})
      .bind(expression);
}

ExprPtr ExpressionBinder::bind(const ast::Expression& expression) const {
  const Operands operands = expression.arguments;
  const Typing typing = typingAt(expression);
  return std::visit(
      Overloaded{
          [&](const ast::Literal& node) { return makeConstant(node.value.value, node.value.type); },
          [&](const ast::Bind& node) {
            return makeExpr(expr::Parameter{node.index}, context_.parameterTypes[node.index]);
          },
          [&](const ast::ColumnName& node) { return bindColumn(node); },
          [&](const ast::Operator& node) { return bindOperator(node, expression); },
          [&](const ast::Compare& node) {
            const std::vector<ExprPtr> left = bindFields(operands[0]);
            return compareRows(node.comparison, left, bindFields(operands[1]), expression.position);
          },
          [&](const ast::And&) { return folded(makeAnd(bindConditions(operands, "AND"))); },
          [&](const ast::Or&) { return folded(makeOrOrIn(bindConditions(operands, "OR"))); },
          [&](const ast::Not&) { return folded(makeNot(bindConditions(operands, "NOT")[0])); },
          [&](const ast::IsNull&) { return Typing::isNull(bind(operands[0])); },
          [&](const ast::IsTruth& node) {
            const ExprPtr condition = bindConditions(operands, "IS TRUE or IS FALSE")[0];
            return typing.coalesce({node.truth ? condition : makeNot(condition),
                                    makeConstant(Value::boolean(false), TypeId::Boolean)});
          },
          [&](const ast::IsDistinct&) {
            const std::vector<ExprPtr> both = bindAll(operands);
            return folded(makeNot(typing.isNotDistinct(both[0], both[1])));
          },
          [&](const ast::Like& node) { return bindLike(node, expression); },
          [&](const ast::Between&) { return bindBetween(expression); },
          [&](const ast::In&) { return bindIn(expression); },
          [&](const ast::Row&) -> ExprPtr {
            failAt(expression.position, ErrorCode::TypeMismatch,
                   "A row value can only be compared with another.");
          },
          [&](const ast::CastTo& node) { return typing.cast(bind(operands[0]), node.type); },
          [&](const ast::Case& node) { return bindCase(node, expression); },
          [&](const ast::Call& node) { return bindCall(node, expression); }},
      expression.node);
}

ExprPtr ExpressionBinder::bindCondition(const ast::Expression& expression) const {
  return typingAt(expression).condition(bind(expression), clause_.name);
}

std::vector<SelectedItem> ExpressionBinder::bindItems(
    std::span<const ast::SelectItem> items) const {
  std::vector<SelectedItem> selected;
  for (const ast::SelectItem& item : items) {
    if (!item.expression) {
      for (const Column* column : scope_.expandStar(item)) {
        const ResultColumn result{column->name, column->name, column->type, column->isNullable};
        selected.push_back({scope_.read(*column), result, false, item.position});
      }
    } else {
      ExprPtr expression = bind(*item.expression);
      const Column* column =
          item.expression->as<ast::ColumnName>() ? scope_.columnOf(*expression) : nullptr;
      const std::string label = item.alias.value_or(column ? column->name : item.text);
      const ResultColumn result{label, column ? column->name : label, expression->type,
                                !column || column->isNullable};
      selected.push_back({std::move(expression), result, item.alias.has_value(), item.position});
    }
    if (selected.size() > limits::columns) {
      failAt(item.position, ErrorCode::LimitExceeded, "A result has at most {} columns.",
             limits::columns);
    }
  }
  return selected;
}

std::vector<ExprPtr> ExpressionBinder::bindAll(Operands operands) const {
  std::vector<ExprPtr> bound;
  bound.reserve(operands.size());
  for (const ast::Expression& operand : operands) bound.push_back(bind(operand));
  return bound;
}

std::vector<ExprPtr> ExpressionBinder::bindFields(const ast::Expression& operand) const {
  return bindAll(operand.as<ast::Row>() ? Operands(operand.arguments) : Operands(&operand, 1));
}

std::vector<ExprPtr> ExpressionBinder::bindConditions(Operands operands,
                                                      std::string_view user) const {
  std::vector<ExprPtr> conditions;
  conditions.reserve(operands.size());
  for (const ast::Expression& operand : operands) {
    conditions.push_back(typingAt(operand).condition(bind(operand), user));
  }
  return conditions;
}

ExprPtr ExpressionBinder::bindColumn(const ast::ColumnName& name) const {
  ExprPtr aliased;
  if (name.qualifiers.empty() && (clause_.prefersAliases || !scope_.has(name))) {
    for (const SelectedItem& item : clause_.aliases) {
      if (!item.hasAlias || item.column.label != name.name.text) continue;
      if (aliased && !isSameExpr(*aliased, *item.expression)) {
        failAt(name.name.position, ErrorCode::AmbiguousColumn, "Two items have the alias {}.",
               quoteIfNeeded(name.name.text));
      }
      aliased = item.expression;
    }
  }
  if (!aliased) return scope_.read(scope_.resolve(name));
  if (!clause_.aggregates && scope_.readsOtherSlots(*aliased)) {
    failAt(name.name.position, clause_.aggregateError, "{} cannot hold the aggregate {}.",
           clause_.name, quoteIfNeeded(name.name.text));
  }
  return aliased;
}

ExprPtr ExpressionBinder::bindOperator(const ast::Operator& node,
                                       const ast::Expression& whole) const {
  std::vector<ExprPtr> operands = bindAll(whole.arguments);
  if (node.symbol == operators::concatenate)
    return typingAt(whole).concatenate(std::move(operands));
  if (node.symbol != "+" || operands.size() > 1) {
    return typingAt(whole).call(node.symbol, std::move(operands));
  }
  if (!operands[0]->type.isNumber() && !operands[0]->type.isNull()) {
    failAt(whole.position, ErrorCode::TypeMismatch, "+ does not take {}.",
           operands[0]->type.name());
  }
  return operands[0];
}

ExprPtr ExpressionBinder::bindLike(const ast::Like& node, const ast::Expression& whole) const {
  const Typing typing = typingAt(whole);
  std::vector<ExprPtr> operands = bindAll(whole.arguments);
  if (operands.size() == 3) {
    operands = {operands[0], typing.call(operators::likeEscape, {operands[1], operands[2]})};
  }
  for (ExprPtr& operand : operands) {
    if (node.ignoresCase && operand->type.isText())
      operand = typing.call(operators::lower, {operand});
  }
  return typing.call(operators::like, std::move(operands));
}

ExprPtr ExpressionBinder::compareRows(Comparison comparison, std::span<const ExprPtr> left,
                                      std::span<const ExprPtr> right, Position at) const {
  if (left.size() != right.size()) {
    failAt(at, ErrorCode::TypeMismatch, "A row of {} values cannot be compared with one of {}.",
           left.size(), right.size());
  }
  const Typing typing(context_, at);
  if (left.size() == 1) return typing.compare(comparison, left[0], right[0]);
  if (comparison == Comparison::Equal || comparison == Comparison::NotEqual) {
    std::vector<ExprPtr> terms;
    for (std::size_t i = 0; i < left.size(); ++i) {
      terms.push_back(typing.compare(comparison, left[i], right[i]));
    }
    return comparison == Comparison::Equal ? makeAnd(std::move(terms)) : makeOr(std::move(terms));
  }
  if (left.size() > limits::keyColumns) {
    failAt(at, ErrorCode::LimitExceeded,
           "Rows of more than {} values can be compared only by = and <>.", limits::keyColumns);
  }
  const bool isLess = comparison == Comparison::Less || comparison == Comparison::LessOrEqual;
  return makeOr({typing.compare(isLess ? Comparison::Less : Comparison::Greater, left[0], right[0]),
                 makeAnd({typing.compare(Comparison::Equal, left[0], right[0]),
                          compareRows(comparison, left.subspan(1), right.subspan(1), at)})});
}

ExprPtr ExpressionBinder::bindBetween(const ast::Expression& whole) const {
  const std::vector<ExprPtr> value = bindFields(whole.arguments[0]);
  const Position at = whole.position;
  return makeAnd(
      {compareRows(Comparison::GreaterOrEqual, value, bindFields(whole.arguments[1]), at),
       compareRows(Comparison::LessOrEqual, value, bindFields(whole.arguments[2]), at)});
}

ExprPtr ExpressionBinder::bindIn(const ast::Expression& whole) const {
  if (!whole.arguments[0].as<ast::Row>()) return typingAt(whole).in(bindAll(whole.arguments));
  const std::vector<ExprPtr> value = bindFields(whole.arguments[0]);
  std::vector<ExprPtr> matches;
  for (const ast::Expression& item : Operands(whole.arguments).subspan(1)) {
    matches.push_back(compareRows(Comparison::Equal, value, bindFields(item), item.position));
  }
  return makeOr(std::move(matches));
}

ExprPtr ExpressionBinder::bindCase(const ast::Case& node, const ast::Expression& whole) const {
  std::vector<ExprPtr> arms = bindAll(whole.arguments);
  if (node.hasSubject) {
    for (std::size_t i = 1; i + 1 < arms.size(); i += 2) {
      arms[i] = typingAt(whole.arguments[i]).compare(Comparison::Equal, arms[0], arms[i]);
    }
    arms.erase(arms.begin());
  }
  return typingAt(whole).choose(std::move(arms));
}

ExprPtr ExpressionBinder::bindCall(const ast::Call& node, const ast::Expression& whole) const {
  if (const AggregateFunction* aggregate = context_.functions.findAggregate(node.name)) {
    return bindAggregate(*aggregate, node, whole);
  }
  const bool isSpecial = std::ranges::count(forms, node.name, &SpecialForm::name) > 0;
  const bool exists = isSpecial || !context_.functions.findScalar(node.name).empty();
  if (exists && (node.isDistinct || node.hasStar)) {
    failAt(whole.position, ErrorCode::Syntax, "{} is no aggregate, and takes no {}.", node.name,
           node.hasStar ? "*" : "DISTINCT");
  }
  const Typing typing = typingAt(whole);
  std::vector<ExprPtr> arguments = bindAll(whole.arguments);
  if (!isSpecial) return typing.call(node.name, std::move(arguments));

  if (node.name == "COALESCE" ? arguments.empty() : arguments.size() != 2) {
    failAt(whole.position, ErrorCode::FunctionNotFound, "{} does not take {} arguments.", node.name,
           arguments.size());
  }
  if (node.name != "NULLIF") return typing.coalesce(std::move(arguments));
  return typing.choose({typing.compare(Comparison::Equal, arguments[0], arguments[1]),
                        makeConstant({}, {}), arguments[0]});
}

ExprPtr ExpressionBinder::bindAggregate(const AggregateFunction& function, const ast::Call& node,
                                        const ast::Expression& whole) const {
  const Position at = whole.position;
  if (!clause_.aggregates) {
    failAt(at, clause_.aggregateError, "{} cannot hold the aggregate {}.", clause_.name, node.name);
  }
  if (node.hasStar ? !function.isCount : whole.arguments.size() != function.argumentCount) {
    failAt(at, ErrorCode::FunctionNotFound, "{} takes {} argument{}{}.", node.name,
           function.argumentCount, function.argumentCount == 1 ? "" : "s",
           node.hasStar ? ", not *" : "");
  }
  const ExpressionBinder inside(context_, scope_,
                                {.name = "An aggregate", .aliases = clause_.aliases});
  AggregateCall call{.function = &function,
                     .arguments = inside.bindAll(whole.arguments),
                     .isDistinct = node.isDistinct && !function.ignoresDuplicates};
  std::vector<DataType> types;
  std::string text;
  for (const ExprPtr& argument : call.arguments) {
    types.push_back(argument->type);
    text += (text.empty() ? "" : ", ") + describeExpr(*argument);
  }
  std::optional<AggregateImplementation> implementation = function.implement(types);
  if (!implementation) {
    failAt(at, ErrorCode::TypeMismatch, "{} does not take {}.", node.name, types[0].name());
  }
  call.implementation = std::move(*implementation);

  std::vector<AggregateCall>& calls = *clause_.aggregates;
  auto same =
      std::ranges::find_if(calls, [&](const auto& other) { return isSameCall(other, call); });
  if (same == calls.end()) {
    call.slot = context_.newSlot();
    same = calls.insert(calls.end(), std::move(call));
  }
  const std::string name = fmt::format("{}({}{})", node.name, node.isDistinct ? "DISTINCT " : "",
                                       node.hasStar ? "*" : text);
  return makeExpr(expr::Column{same->slot, name}, same->implementation.result);
}

}  // namespace bennu
