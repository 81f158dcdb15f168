#include "sql/binder/expression_binder.h"

#include <algorithm>
#include <array>

#include "base/common/limits.h"
#include "base/common/overloaded.h"
#include "base/common/stack_guard.h"
#include "base/expr/expr_text.h"
#include "base/functions/operator_names.h"
#include "sql/binder/repeated_operands.h"
#include "sql/binder/user_calls.h"

namespace bennu {
namespace {

constexpr auto forms = std::to_array<SpecialForm>({
    {"COALESCE", "The first argument that is not NULL."},
    {"CONCAT", "The arguments joined as by `||`."},
    {"DATE_TRUNC", "TRUNC of a date, with the unit first: `DATE_TRUNC('MONTH', d)`."},
    {"GROUPING",
     "A bit for each argument, a key of GROUP BY, which is 1 where the row's grouping set lacks "
     "that key. The last argument has the lowest bit."},
    {"IFNULL", "COALESCE of two arguments."},
    {"NULLIF", "NULL if the two arguments are equal, and else the first."},
    {"PHOENIX_ROW_TIMESTAMP", "When the row was last written, as a DATE. It takes no argument."},
});

// Returns whether a name is one of the standard's functions that are written without brackets.
bool isClockWord(const ast::ColumnName& name) {
  constexpr auto words = std::to_array<std::string_view>(
      {"CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP"});
  return name.qualifiers.empty() && !name.name.isQuoted &&
         std::ranges::count(words, name.name.text) > 0;
}

// The standard's CURRENT_DATE is the start of the day, whereas Phoenix's CURRENT_DATE() is an
// instant.
ExprPtr readClock(const Typing& typing, std::string_view word) {
  if (word == "CURRENT_DATE")
    return typing.call("TRUNC",
                       {typing.call("NOW", {}), makeConstant(Value("DAY"), TypeId::Varchar)});
  return typing.call(word.ends_with("TIME") ? "CURRENT_TIME" : "CURRENT_TIMESTAMP", {});
}

const ast::ColumnName* findColumnName(const ast::Expression& expression) {
  if (const auto* name = expression.as<ast::ColumnName>())
    return isClockWord(*name) ? nullptr : name;
  for (const ast::Expression& argument : expression.arguments) {
    if (const ast::ColumnName* name = findColumnName(argument)) return name;
  }
  return nullptr;
}

bool isNotOffered(std::string_view function) {
  constexpr auto names = std::to_array<std::string_view>(
      {"COLLATION_KEY", "ROW_SIZE", "RAW_ROW_SIZE", "PARTITION_ID", "SCAN_START_KEY",
       "SCAN_END_KEY", "TOTAL_SEGMENTS", "DECODE_VIEW_INDEX_ID", "ROWKEY_BYTES_STRING",
       "TRANSACTIONPROVIDERNAME"});
  return function.starts_with("BSON_") || std::ranges::count(names, function) > 0;
}

// Concatenates the operands by splitting them in halves, so that the tree stays shallow.
ExprPtr concatenated(const Typing& typing, std::span<const ExprPtr> operands) {
  if (operands.size() <= 2)
    return typing.concatenate(
        {operands[0], operands.size() == 2 ? operands[1] : makeConstant({}, {})});
  const std::size_t half = operands.size() / 2;
  return typing.concatenate(
      {concatenated(typing, operands.first(half)), concatenated(typing, operands.subspan(half))});
}

// Builds an OR, but turns x = 1 OR x = 2 OR ... into an IN, whose cost per row does not grow with
// the length of the list.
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

}  // namespace

std::span<const SpecialForm> specialForms() { return forms; }

ExprPtr bindRowless(BindContext& context, const ast::Expression& expression, ErrorCode code,
                    std::string_view what, SequenceCalls* sequenceCalls) {
  if (const ast::ColumnName* name = findColumnName(expression)) {
    failAt(name->name.position, code, "{} cannot name the column {}.{}", what,
           quoteIfNeeded(name->name.text),
           name->name.isQuoted ? " Text goes in single quotes." : "");
  }
  return ExpressionBinder(context, Scope(),
                          {.name = what, .aggregateError = code, .sequenceCalls = sequenceCalls})
      .bind(expression);
}

ExprPtr ExpressionBinder::bind(const ast::Expression& expression) const {
  checkStackDepth();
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
            const std::vector<ExprPtr> right = bindFields(operands[1]);
            if (left.size() != right.size() &&
                (operands[0].as<ast::Subquery>() || operands[1].as<ast::Subquery>())) {
              failAt(expression.position, ErrorCode::SubqueryColumns,
                     "{} values cannot be compared with {}.", left.size(), right.size());
            }
            if (left.size() == 1) return typing.compareRows(node.comparison, left, right);
            RepeatedOperands once;
            return once.around(typing.compareRows(node.comparison, once.placeholders(left),
                                                  once.placeholders(right)));
          },
          [&](const ast::And&) { return folded(makeAnd(bindConditions(operands, "AND"))); },
          [&](const ast::Or&) { return folded(makeOrOrIn(bindConditions(operands, "OR"))); },
          [&](const ast::Not&) { return folded(makeNot(bindConditions(operands, "NOT")[0])); },
          [&](const ast::IsNull& node) { return bindIsNull(node, operands[0]); },
          [&](const ast::IsTruth& node) {
            const ExprPtr condition = bindConditions(operands, "IS TRUE, FALSE or UNKNOWN")[0];
            if (!node.truth) return Typing::isNull(condition);
            return typing.coalesce(
                {*node.truth ? condition : makeNot(condition), makeBoolean(false)});
          },
          [&](const ast::IsDistinct&) { return bindIsDistinct(expression); },
          [&](const ast::Like& node) { return bindLike(node, expression); },
          [&](const ast::Between&) { return bindBetween(expression); },
          [&](const ast::In&) { return bindIn(expression); },
          [&](const ast::Row&) -> ExprPtr {
            failAt(expression.position, ErrorCode::TypeMismatch,
                   "A row value can only be compared with another.");
          },
          [&](const ast::CastTo& node) { return typing.cast(bind(operands[0]), node.type); },
          [&](const ast::Case& node) { return bindCase(node, expression); },
          [&](const ast::Array&) { return typing.call(operators::makeArray, bindAll(operands)); },
          [&](const ast::Interval&) -> ExprPtr {
            failAt(expression.position, ErrorCode::TypeMismatch,
                   "An INTERVAL can only be added to a date, or taken from one.");
          },
          [&](const ast::Subquery& node) {
            const std::vector<ExprPtr> row = bindSubquery(node, expression.position);
            if (row.size() == 1) return row.front();
            failAt(expression.position, ErrorCode::SubqueryColumns,
                   "The subquery must give one column, and gives {}.", row.size());
          },
          [&](const ast::Any& node) { return bindAny(node, expression, /*onlyKeepsRows=*/false); },
          [&](const ast::SequenceValue& node) { return bindSequenceValue(node, expression); },
          [&](const ast::Call& node) { return bindCall(node, expression); }},
      expression.node);
}

ExprPtr ExpressionBinder::bindCondition(const ast::Expression& expression) const {
  return typingAt(expression).condition(bind(expression), clause_.name);
}

ExprPtr ExpressionBinder::bindFilter(const ast::Expression& expression) const {
  if (expression.as<ast::And>()) {
    std::vector<ExprPtr> terms;
    for (const ast::Expression& term : expression.arguments) terms.push_back(bindFilter(term));
    return folded(makeAnd(std::move(terms)));
  }
  if (const auto* any = expression.as<ast::Any>())
    return bindAny(*any, expression, /*onlyKeepsRows=*/true);

  const bool isNegated = expression.as<ast::Not>() != nullptr;
  const auto* subquery = (isNegated ? expression.arguments[0] : expression).as<ast::Subquery>();
  if (!subquery || !subquery->isExists) return bindCondition(expression);
  return bindExistsFilter(*subquery, isNegated ? JoinKind::Anti : JoinKind::Semi,
                          expression.position);
}

std::vector<SelectedItem> ExpressionBinder::bindItems(
    std::span<const ast::SelectItem> items) const {
  std::vector<SelectedItem> selected;
  for (const ast::SelectItem& item : items) {
    if (!item.expression) {
      for (const Field& field : scope_.expandStar(item)) {
        selected.push_back({field.value,
                            {field.name, field.name, field.value->type, field.isNullable},
                            false,
                            item.position});
      }
    } else {
      const auto* name = item.expression->as<ast::ColumnName>();
      const bool isColumn = name && (!isClockWord(*name) || scope_.has(*name));
      const Field field = isColumn ? scope_.resolve(*name)
                                   : Field{item.alias.value_or(item.text), bind(*item.expression)};
      const ResultColumn result{item.alias.value_or(field.name), field.name, field.value->type,
                                field.isNullable};
      selected.push_back({field.value, result, item.alias.has_value(), item.position, item.text});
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
  const auto* subquery = operand.as<ast::Subquery>();
  return subquery ? bindSubquery(*subquery, operand.position)
                  : bindAll(operand.as<ast::Row>() ? Operands(operand.arguments)
                                                   : Operands(&operand, 1));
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

bool ExpressionBinder::prefersAliasFor(const ast::ColumnName& name) const {
  if (!clause_.prefersAlias) return !scope_.has(name);
  try {
    return !scope_.has(name) || clause_.prefersAlias(scope_.resolve(name).value.get());
  } catch (const SQLException& error) {
    if (!hasCode(error, ErrorCode::AmbiguousColumn)) throw;
    return clause_.prefersAlias(nullptr);
  }
}

ExprPtr ExpressionBinder::bindColumn(const ast::ColumnName& name) const {
  ExprPtr aliased;
  if (name.qualifiers.empty() && prefersAliasFor(name)) {
    for (const SelectedItem& item : clause_.aliases) {
      if (item.column.label != name.name.text) continue;
      if (!item.hasAlias && !(clause_.prefersAlias && scope_.isJoin())) continue;
      if (aliased && !isSameExpr(*aliased, *item.expression)) {
        if (!item.hasAlias) return scope_.resolve(name).value;
        failAt(name.name.position, ErrorCode::AmbiguousColumn, "Two items have the alias {}.",
               quoteIfNeeded(name.name.text));
      }
      aliased = item.expression;
    }
  }
  if (!aliased && isClockWord(name) && !scope_.has(name))
    return readClock(Typing(context_, name.name.position), name.name.text);
  if (!aliased) return scope_.resolve(name).value;
  if (!clause_.aggregates && clause_.aggregateError != ErrorCode::AggregateInGroupBy &&
      scope_.readsOtherSlots(*aliased)) {
    failAt(name.name.position, clause_.aggregateError, "{} cannot hold the aggregate {}.",
           clause_.name, quoteIfNeeded(name.name.text));
  }
  return aliased;
}

ExprPtr ExpressionBinder::bindOperator(const ast::Operator& node,
                                       const ast::Expression& whole) const {
  for (std::size_t side = 0; whole.arguments.size() == 2 && side < 2; ++side) {
    const auto* interval = whole.arguments[side].as<ast::Interval>();
    if (!interval || (node.symbol != "+" && (node.symbol != "-" || side == 0))) continue;
    return typingAt(whole).addInterval(bind(whole.arguments[1 - side]), node.symbol == "+" ? 1 : -1,
                                       bind(whole.arguments[side].arguments[0]), interval->unit);
  }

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

ExprPtr ExpressionBinder::bindIsNull(const ast::IsNull& node,
                                     const ast::Expression& operand) const {
  std::vector<ExprPtr> tests = bindFields(operand);
  for (ExprPtr& test : tests) {
    test = Typing::isNull(test);
    if (node.isNegated) test = folded(makeNot(test));
  }
  return makeAnd(std::move(tests));
}

ExprPtr ExpressionBinder::bindIsDistinct(const ast::Expression& whole) const {
  RepeatedOperands once;
  const std::vector<ExprPtr> left = once.placeholders(bindFields(whole.arguments[0]));
  const std::vector<ExprPtr> right = once.placeholders(bindFields(whole.arguments[1]));
  return once.around(folded(makeNot(typingAt(whole).areNotDistinct(left, right))));
}

ExprPtr ExpressionBinder::bindBetween(const ast::Expression& whole) const {
  RepeatedOperands once;
  const std::vector<ExprPtr> value = once.placeholders(bindFields(whole.arguments[0]));
  const std::vector<ExprPtr> low = once.placeholders(bindFields(whole.arguments[1]));
  const std::vector<ExprPtr> high = once.placeholders(bindFields(whole.arguments[2]));
  const Typing typing = typingAt(whole);
  return once.around(makeAnd({typing.compareRows(Comparison::GreaterOrEqual, value, low),
                              typing.compareRows(Comparison::LessOrEqual, value, high)}));
}

ExprPtr ExpressionBinder::bindIn(const ast::Expression& whole) const {
  RepeatedOperands once;
  if (!whole.arguments[0].as<ast::Row>()) {
    return once.around(typingAt(whole).in(once.placeholders(bindAll(whole.arguments))));
  }
  const std::vector<ExprPtr> value = once.placeholders(bindFields(whole.arguments[0]));
  std::vector<ExprPtr> matches;
  for (const ast::Expression& item : Operands(whole.arguments).subspan(1)) {
    matches.push_back(typingAt(item).compareRows(Comparison::Equal, value, bindFields(item)));
  }
  return once.around(makeOr(std::move(matches)));
}

ExprPtr ExpressionBinder::bindCase(const ast::Case& node, const ast::Expression& whole) const {
  std::vector<ExprPtr> arms = bindAll(whole.arguments);
  RepeatedOperands once;
  if (node.hasSubject) {
    arms[0] = once.placeholder(arms[0]);
    for (std::size_t i = 1; i + 1 < arms.size(); i += 2) {
      arms[i] = typingAt(whole.arguments[i]).compare(Comparison::Equal, arms[0], arms[i]);
    }
    arms.erase(arms.begin());
  }
  return once.around(typingAt(whole).choose(std::move(arms)));
}

ExprPtr ExpressionBinder::bindSequenceValue(const ast::SequenceValue& node,
                                            const ast::Expression& whole) const {
  if (!clause_.sequenceCalls) {
    failAt(whole.position, ErrorCode::SequenceNotAllowed,
           "A sequence gives values only to the outermost select list, to the VALUES of a write, "
           "and to SET.");
  }
  if (whole.arguments.empty()) return clause_.sequenceCalls->read(context_, node, nullptr);
  return clause_.sequenceCalls->read(
      context_, node,
      typingAt(whole).assign(bind(whole.arguments[0]),
                             {.name = "NEXT n VALUES", .type = TypeId::BigInt}));
}

ExprPtr ExpressionBinder::bindCall(const ast::Call& node, const ast::Expression& whole) const {
  const bool isUsers = isUserScalar(context_, node.name);
  const bool needsWindow =
      std::ranges::count(windowFunctions, node.name, &WindowFunction::name) > 0;
  if (node.window || (needsWindow && !node.isOrdered && !isUsers))
    return bindWindowCall(node, whole);
  if (const AggregateFunction* aggregate = isUsers ? nullptr : context_.findAggregate(node.name)) {
    return bindAggregate(*aggregate, node, whole);
  }

  const bool isSpecial = std::ranges::count(forms, node.name, &SpecialForm::name) > 0;
  const bool exists = isUsers || isSpecial || !context_.functions.findScalar(node.name).empty();
  if (exists && (node.isDistinct || node.hasStar || node.isOrdered || node.hasFilter)) {
    failAt(whole.position, ErrorCode::Syntax,
           "{} is no aggregate, and takes no *, DISTINCT, WITHIN GROUP or FILTER.", node.name);
  }
  if (!exists && isNotOffered(node.name)) {
    failAt(whole.position, ErrorCode::NotSupported,
           "{} belongs to BSON, HBase or the JVM, and Bennu does not offer it.", node.name);
  }

  const Typing typing = typingAt(whole);
  std::vector<ExprPtr> arguments = bindAll(whole.arguments);
  if (isUsers) return callUserScalar(context_, node.name, std::move(arguments), whole.position);
  if (!isSpecial) return typing.call(node.name, std::move(arguments));
  if (node.name == "GROUPING") return bindGrouping(std::move(arguments), whole.position);
  if (node.name == "PHOENIX_ROW_TIMESTAMP") {
    if (arguments.empty()) return scope_.writeTime(whole.position);
    failAt(whole.position, ErrorCode::FunctionNotFound, "{} takes no argument.", node.name);
  }

  if (node.name == "COALESCE" || node.name == "CONCAT" ? arguments.empty()
                                                       : arguments.size() != 2) {
    failAt(whole.position, ErrorCode::FunctionNotFound, "{} does not take {} arguments.", node.name,
           arguments.size());
  }
  if (node.name == "DATE_TRUNC") return typing.call("TRUNC", {arguments[1], arguments[0]});
  if (node.name == "CONCAT") return concatenated(typing, arguments);
  if (node.name != "NULLIF") return typing.coalesce(std::move(arguments));
  RepeatedOperands once;
  const ExprPtr value = once.placeholder(arguments[0]);
  return once.around(typing.choose(
      {typing.compare(Comparison::Equal, value, arguments[1]), makeConstant({}, {}), value}));
}

}  // namespace bennu
