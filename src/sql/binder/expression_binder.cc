#include "sql/binder/expression_binder.h"

#include <algorithm>
#include <array>

#include "base/common/limits.h"
#include "base/common/overloaded.h"
#include "base/common/stack_guard.h"
#include "base/expr/expr_text.h"
#include "base/functions/operator_names.h"
#include "sql/binder/name_uses.h"
#include "sql/binder/repeated_operands.h"
#include "sql/binder/system_calls.h"
#include "sql/binder/user_calls.h"

namespace bennu {
namespace {

std::vector<ExprPtr> readKeyOf(const TableScope& table) {
  std::vector<ExprPtr> key;
  for (const KeyPart& part : table.table().layout.key)
    key.push_back(table.read(table.table().column(part.column)));
  return key;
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

const ast::ColumnName* findColumnName(const ast::Expression& expression, Dialect dialect) {
  if (const auto* name = expression.as<ast::ColumnName>())
    return isValueWord(*name, dialect) ? nullptr : name;
  for (const ast::Expression& argument : expression.arguments) {
    if (const ast::ColumnName* name = findColumnName(argument, dialect)) return name;
  }
  return nullptr;
}

ExprPtr bindRowless(BindContext& context, const ast::Expression& expression, ErrorCode code,
                    std::string_view what, SequenceCalls* sequenceCalls) {
  if (const ast::ColumnName* name = findColumnName(expression, context.dialect)) {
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
            if (ExprPtr lookup = bindAddressLookup(node, expression)) return lookup;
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
          [&](const ast::FieldOf& node) { return bindFieldOf(node, operands[0]); },
          [&](const ast::Row&) {
            std::vector<Field> fields;
            for (ExprPtr& value : bindAll(operands)) fields.push_back({"", std::move(value)});
            if (context_.isPostgres()) return makeRecord(typing, fields);
            failAt(expression.position, ErrorCode::TypeMismatch,
                   "A row value can only be compared with another.");
          },
          [&](const ast::CastTo& node) { return typing.cast(bind(operands[0]), node.type); },
          [&](const ast::Case& node) { return bindCase(node, expression); },
          [&](const ast::Array&) { return typing.call(operators::makeArray, bindAll(operands)); },
          [&](const ast::Interval& node) {
            return typing.call(operators::interval,
                               {typing.cast(bind(operands[0]), TypeId::Varchar),
                                makeConstant(Value(node.unit), TypeId::Varchar)});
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
                            {field.name, field.name, field.value->type, field.isNullable,
                             scope_.originOf(*field.value)},
                            false,
                            item.position});
      }
    } else {
      const auto* name = item.expression->as<ast::ColumnName>();
      const bool isColumn = name && !tableOfAddress(name) &&
                            (!isValueWord(*name, context_.dialect) || scope_.has(*name));
      const Field field =
          isColumn ? resolveColumn(*name)
                   : Field{item.alias.value_or(name && context_.isPostgres() ? name->name.text
                                                                             : item.text),
                           bind(*item.expression)};
      const ResultColumn result{item.alias.value_or(field.name), field.name, field.value->type,
                                field.isNullable, scope_.originOf(*field.value)};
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

const TableScope* ExpressionBinder::tableOfAddress(const ast::ColumnName* name) const {
  if (!name || name->name.text != "CTID" || !context_.isPostgres() ||
      context_.bindsStoredExpression || scope_.has(*name))
    return nullptr;
  const TableScope* table = scope_.findTable(name->qualifiers);
  return table && table->table().is<BaseTable>() && table->table().hasRowStore() ? table : nullptr;
}

ExprPtr ExpressionBinder::bindAddressLookup(const ast::Compare& node,
                                            const ast::Expression& whole) const {
  const TableScope* table = tableOfAddress(whole.arguments[0].as<ast::ColumnName>());
  const ast::Expression& address = whole.arguments[1];
  if (!table || node.comparison != Comparison::Equal || address.holdsSubquery() ||
      findColumnName(address, context_.dialect))
    return nullptr;
  const auto isNullable = [&](const KeyPart& part) {
    return table->table().column(part.column).isNullable;
  };
  if (std::ranges::any_of(table->table().layout.key, isNullable)) return nullptr;
  return hasAddress(context_, table->table().id, readKeyOf(*table), bind(address), whole.position);
}

Field ExpressionBinder::resolveColumn(const ast::ColumnName& name) const {
  Field field = scope_.resolve(name);
  if (NameUses* uses = context_.currentNameUses())
    uses->addName(name.name.text, scope_.levelOf(name));
  return field;
}

ExprPtr ExpressionBinder::bindColumn(const ast::ColumnName& name) const {
  ExprPtr aliased;
  if (name.qualifiers.empty() && prefersAliasFor(name)) {
    for (const SelectedItem& item : clause_.aliases) {
      if (item.column.label != name.name.text) continue;
      if (!item.hasAlias && !(clause_.prefersAlias && scope_.isJoin())) continue;
      if (aliased && !isSameExpr(*aliased, *item.expression)) {
        if (!item.hasAlias) return resolveColumn(name).value;
        failAt(name.name.position, ErrorCode::AmbiguousColumn, "Two items have the alias {}.",
               quoteIfNeeded(name.name.text));
      }
      aliased = item.expression;
    }
  }
  if (!aliased && isValueWord(name, context_.dialect) && !scope_.has(name))
    return bindValueWord(name.name);
  if (const auto row = !aliased && name.qualifiers.empty() && context_.isPostgres()
                           ? scope_.findRow(name.name)
                           : std::nullopt)
    return makeRecord(Typing(context_, name.name.position), row->fields, row->mark);
  if (const TableScope* table = aliased ? nullptr : tableOfAddress(&name))
    return addressOfRow(context_, table->table().id, readKeyOf(*table), name.name.position);
  if (!aliased) return resolveColumn(name).value;
  if (!clause_.aggregates && clause_.aggregateError != ErrorCode::AggregateInGroupBy &&
      scope_.readsOtherSlots(*aliased)) {
    failAt(name.name.position, clause_.aggregateError, "{} cannot hold the aggregate {}.",
           clause_.name, quoteIfNeeded(name.name.text));
  }
  return aliased;
}

ExprPtr ExpressionBinder::bindOperator(const ast::Operator& node,
                                       const ast::Expression& whole) const {
  std::vector<ExprPtr> operands = bindAll(whole.arguments);
  // In Phoenix's dialect, one of its own dates keeps its type when an interval is added.
  for (std::size_t side = 0; !context_.isPostgres() && operands.size() == 2 && side < 2; ++side) {
    const auto* interval = whole.arguments[side].as<ast::Interval>();
    if (!interval || (node.symbol != "+" && (node.symbol != "-" || side == 0)) ||
        operands[1 - side]->type.isFromPostgres())
      continue;
    return typingAt(whole).addInterval(operands[1 - side], node.symbol == "+" ? 1 : -1,
                                       bind(whole.arguments[side].arguments[0]), interval->unit);
  }
  // A quoted literal that is added to a time of day is an interval.
  for (std::size_t side = 0; node.symbol == "+" && operands.size() == 2 && side < 2; ++side) {
    if (operands[side]->type.isUnknown() && operands[1 - side]->type.id == TypeId::LocalTime)
      operands[side] = typingAt(whole).widen(operands[side], TypeId::Interval);
  }
  if (node.symbol.find('~') != std::string::npos) operands[0] = typingAt(whole).padded(operands[0]);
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
  operands[0] = typing.padded(operands[0]);
  // In PostgreSQL, a backslash escapes any character.
  if (operands.size() == 2 && context_.isPostgres())
    operands.push_back(makeConstant(Value("\\"), TypeId::Varchar));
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
  if (const auto* name = operand.as<ast::ColumnName>();
      name && tests[0]->type.domain == Domain::Record) {
    if (const std::optional<WholeRow> row = scope_.findRow(name->name)) {
      tests.clear();
      for (const Field& field : row->fields) tests.push_back(field.value);
    }
  }
  if (tests.size() == 1 && tests[0]->type.domain == Domain::Record)
    failAt(operand.position, ErrorCode::NotSupported,
           "A whole row cannot be tested for NULL. Test one of its columns.");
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

}  // namespace bennu
