#include "sql/binder/typing.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/common/limits.h"
#include "base/common/name_suggestions.h"
#include "base/common/text.h"
#include "base/expr/evaluator.h"
#include "base/expr/expr_text.h"
#include "base/functions/operator_names.h"
#include "base/types/calendar.h"
#include "sql/binder/expression_version.h"

namespace bennu {
namespace {

void expect(BindContext& context, const expr::Parameter& parameter, const DataType& type) {
  if (parameter.index < context.expectedTypes.size()) context.expectedTypes[parameter.index] = type;
}

bool isFixedText(const ExprPtr& operand) { return operand->isFixed() && operand->type.isText(); }

// Returns the type in which operands are compared, given the widest of their types. Where possible
// it is the type of the non-constant operands, so that a column needs no cast and its key can be
// used.
DataType comparisonType(std::span<const ExprPtr> operands, const DataType& widest) {
  if (widest.isArray()) return DataType::arrayOf(widest.element);
  const auto any = [&](TypeId id) {
    return std::ranges::any_of(operands, [&](const ExprPtr& each) { return each->type.id == id; });
  };
  if (widest.isText()) return any(TypeId::Char) ? TypeId::Char : TypeId::Varchar;

  std::optional<DataType> varying;
  for (const ExprPtr& operand : operands) {
    if (!operand->isFixed()) varying = widerType(varying.value_or(DataType()), operand->type);
  }
  if (varying && varying->id == TypeId::Binary) return *varying;
  if (varying && varying->id == TypeId::Float) return TypeId::Float;
  if (varying && varying->isNumber() && !varying->isFloating() && widest.isFloating()) {
    return TypeId::Decimal;
  }
  return widest.isBinary() ? TypeId::Varbinary : widest.id;
}

// Returns whether the conversion parses text as a date, which is allowed only for a constant, such
// as a literal or a parameter.
bool parsesDate(const DataType& from, const DataType& to) {
  return from.isText() && to.isTemporal();
}

}  // namespace

ExprPtr folded(ExprPtr expression) {
  const auto isConstant = [](const ExprPtr& each) { return each->as<expr::Constant>() != nullptr; };
  const bool isFoldable = expression->dependence == Dependence::Nothing &&
                          !isConstant(expression) &&
                          std::ranges::all_of(expression->arguments, isConstant);
  if (!isFoldable) return expression;
  try {
    return makeConstant(evaluateOnce(expression), expression->type);
  } catch (const SQLException&) {
    return expression;
  }
}

ExprPtr Typing::convert(const ExprPtr& operand, Cast cast) const {
  const DataType type = cast.to;
  if (const auto* parameter = operand->as<expr::Parameter>(); parameter && operand->type.isNull()) {
    expect(context_, *parameter, type);
    return makeExpr(*parameter, type);
  }
  if (cast.mode != CastMode::Explicit && isIdentity(cast) && !operand->type.isNull())
    return operand;
  const auto* constant = operand->as<expr::Constant>();
  // A literal that cannot be stored or compared is an error whatever the rows are.
  if (constant && cast.mode != CastMode::Explicit) {
    try {
      return makeConstant(applyCast(cast, constant->value), type);
    } catch (const SQLException& error) {
      throw withPosition(error, at_);
    }
  }
  return folded(makeExpr(expr::Convert{std::move(cast)}, type, {operand}));
}

ExprPtr Typing::widen(const ExprPtr& operand, const DataType& type) const {
  return convert(operand, {operand->type, type, CastMode::Widening});
}

ExprPtr Typing::condition(const ExprPtr& operand, std::string_view user) const {
  if (operand->type.id > TypeId::Boolean) {
    failAt(at_, ErrorCode::TypeMismatch, "{} needs a BOOLEAN, not {}.", user, operand->type.name());
  }
  return widen(operand, TypeId::Boolean);
}

ExprPtr Typing::cast(const ExprPtr& operand, const DataType& type) const {
  if (!canCast(operand->type, type, CastMode::Explicit)) {
    failAt(at_, ErrorCode::TypeMismatch, "{} cannot be cast to {}.", operand->type.name(),
           type.name());
  }
  const Cast cast{operand->type, type, CastMode::Explicit};
  if (context_.version) context_.version->noteCast(cast);
  return convert(operand, cast);
}

ExprPtr Typing::assign(const ExprPtr& operand, const Column& column) const {
  const DataType& from = operand->type;
  if (!canCast(from, column.type, CastMode::Assignment) ||
      (parsesDate(from, column.type) && !operand->isFixed())) {
    failAt(at_, ErrorCode::TypeMismatch, "Column {} is of type {}, and takes no {} without a CAST.",
           quoteIfNeeded(column.name), column.type.toSql(), from.name());
  }
  return convert(operand, {from, column.type, CastMode::Assignment, quoteIfNeeded(column.name)});
}

DataType Typing::commonType(const DataType& left, const DataType& right,
                            std::string_view user) const {
  if (const std::optional<DataType> wider = widerType(left, right)) return *wider;
  failAt(at_, ErrorCode::TypeMismatch, "{} cannot mix {} and {} without a CAST.", user, left.name(),
         right.name());
}

void Typing::makeComparable(std::vector<ExprPtr>& operands) const {
  constexpr std::string_view user = "A comparison";
  DataType widest;
  for (const ExprPtr& operand : operands) {
    requireComparable(operand->type);
    if (!isFixedText(operand)) widest = commonType(widest, operand->type, user);
  }
  const bool adoptsText = widest.isTemporal() || widest.isBinary();
  if (!adoptsText && std::ranges::any_of(operands, isFixedText)) {
    widest = commonType(widest, TypeId::Varchar, user);
  }
  const DataType type = comparisonType(operands, widest);
  for (ExprPtr& operand : operands) {
    // A parameter is described with the full type of what it is compared with, including the
    // length.
    const auto* parameter = operand->type.isNull() ? operand->as<expr::Parameter>() : nullptr;
    if (parameter) {
      expect(context_, *parameter, widest);
      operand = makeExpr(*parameter, type);
    } else {
      operand = widen(operand, type);
    }
  }
}

ExprPtr Typing::compare(Comparison comparison, ExprPtr left, ExprPtr right) const {
  std::vector<ExprPtr> operands{std::move(left), std::move(right)};
  makeComparable(operands);
  // The non-constant operand goes on the left, so that later stages need to handle only one form.
  if (operands[0]->isFixed() && !operands[1]->isFixed()) {
    return makeComparison(mirrored(comparison), operands[1], operands[0]);
  }
  return folded(makeComparison(comparison, operands[0], operands[1]));
}

ExprPtr Typing::isNull(ExprPtr operand) {
  return folded(makeExpr(expr::IsNull(), TypeId::Boolean, {std::move(operand)}));
}

ExprPtr Typing::isNotDistinct(const ExprPtr& left, const ExprPtr& right) const {
  const ExprPtr bothPresent =
      makeAnd({folded(makeNot(isNull(left))), folded(makeNot(isNull(right)))});
  return makeOr({makeAnd({compare(Comparison::Equal, left, right), bothPresent}),
                 makeAnd({isNull(left), isNull(right)})});
}

ExprPtr Typing::areNotDistinct(std::span<const ExprPtr> left,
                               std::span<const ExprPtr> right) const {
  requireSameLength(left, right);
  std::vector<ExprPtr> terms;
  terms.reserve(left.size());
  for (std::size_t i = 0; i < left.size(); ++i) terms.push_back(isNotDistinct(left[i], right[i]));
  return makeAnd(std::move(terms));
}

void Typing::requireSameLength(std::span<const ExprPtr> left,
                               std::span<const ExprPtr> right) const {
  if (left.size() == right.size()) return;
  failAt(at_, ErrorCode::TypeMismatch, "A row of {} values cannot be compared with one of {}.",
         left.size(), right.size());
}

ExprPtr Typing::same(ExprPtr left, ExprPtr right) const {
  return call(operators::same, {std::move(left), std::move(right)});
}

ExprPtr Typing::compareRows(Comparison comparison, std::span<const ExprPtr> left,
                            std::span<const ExprPtr> right) const {
  requireSameLength(left, right);
  if (left.size() == 1) return compare(comparison, left[0], right[0]);

  if (comparison == Comparison::Equal || comparison == Comparison::NotEqual) {
    std::vector<ExprPtr> terms;
    for (std::size_t i = 0; i < left.size(); ++i)
      terms.push_back(compare(comparison, left[i], right[i]));
    return comparison == Comparison::Equal ? makeAnd(std::move(terms)) : makeOr(std::move(terms));
  }

  if (left.size() > limits::keyColumns) {
    failAt(at_, ErrorCode::LimitExceeded,
           "Rows of more than {} values can be compared only by = and <>.", limits::keyColumns);
  }
  const bool isLess = comparison == Comparison::Less || comparison == Comparison::LessOrEqual;
  return makeOr({compare(isLess ? Comparison::Less : Comparison::Greater, left[0], right[0]),
                 makeAnd({compare(Comparison::Equal, left[0], right[0]),
                          compareRows(comparison, left.subspan(1), right.subspan(1))})});
}

ExprPtr Typing::compareWithAny(Comparison comparison, ExprPtr value, const ExprPtr& array) const {
  if (!array->type.isArray() && !array->type.isNull()) {
    failAt(at_, ErrorCode::TypeMismatch, "ANY and ALL need a query or an ARRAY, not {}.",
           array->type.name());
  }
  // A constant of the element type stands in for the array, so that the usual rules choose the
  // type.
  const DataType element = array->type.elementType();
  std::vector<ExprPtr> operands{std::move(value), makeConstant({}, element)};
  makeComparable(operands);
  const DataType type = *widerType(operands[0]->type, operands[1]->type);
  return call(operators::anyElement, {operands[0], widen(array, DataType::arrayOf(type)),
                                      makeConstant(Value(symbolOf(comparison)), TypeId::Varchar)});
}

void Typing::requireComparable(const DataType& type) const {
  if (type.id == TypeId::Json)
    failAt(at_, ErrorCode::NotComparable, "JSON cannot be compared, sorted or grouped.");
}

ExprPtr Typing::addInterval(ExprPtr date, int sign, const ExprPtr& count,
                            std::string_view unit) const {
  struct Unit {
    std::string_view name;
    std::string_view function;
    std::int64_t size;
  };
  constexpr auto units =
      std::to_array<Unit>({{"YEAR", operators::addMonths, 12},
                           {"MONTH", operators::addMonths, 1},
                           {"WEEK", operators::addMillis, 7 * calendar::millisPerDay},
                           {"DAY", operators::addMillis, calendar::millisPerDay},
                           {"HOUR", operators::addMillis, calendar::millisPerHour},
                           {"MINUTE", operators::addMillis, calendar::millisPerMinute},
                           {"SECOND", operators::addMillis, calendar::millisPerSecond},
                           {"MILLISECOND", operators::addMillis, 1}});
  const auto* found = std::ranges::find(units, text::trimRight(unit, "S"), &Unit::name);
  if (found == units.end())
    failAt(at_, ErrorCode::Syntax, "Syntax error: {} is not a unit from YEAR to MILLISECOND.",
           text::excerpt(unit));
  if (date->type.isText() && date->isFixed()) date = widen(date, TypeId::Date);

  const ExprPtr amount = call(
      "*", {cast(count, TypeId::Decimal), makeConstant(Value(sign * found->size), TypeId::BigInt)});
  return call(found->function,
              {std::move(date), assign(amount, {.name = "INTERVAL", .type = TypeId::BigInt})});
}

ExprPtr Typing::in(std::vector<ExprPtr> operands) const {
  const auto items = std::span(operands).subspan(1);
  const auto isFixed = [](const ExprPtr& item) { return item->isFixed(); };
  if (items.size() > 1 && std::ranges::all_of(items, isFixed)) {
    makeComparable(operands);
    return folded(makeExpr(expr::In(), TypeId::Boolean, std::move(operands)));
  }
  std::vector<ExprPtr> equalities;
  for (const ExprPtr& item : items)
    equalities.push_back(compare(Comparison::Equal, operands[0], item));
  return makeOr(std::move(equalities));
}

ExprPtr Typing::call(std::string_view name, std::vector<ExprPtr> arguments) const {
  std::vector<DataType> types;
  types.reserve(arguments.size());
  for (const ExprPtr& argument : arguments) types.push_back(argument->type);
  const ScalarFunction* function = chooseSignature(context_.functions.findScalar(name), types);
  if (!function) failCall(name, types);

  if (function->generic) types = *function->generic->fit(types);
  const TypeList parameters = function->generic ? types : sqlParameters(*function);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = widen(arguments[i], parameters[i]);
    if (types[i].isNull()) types[i] = parameters[i];
  }
  if (context_.version) context_.version->noteCall(*function, arguments);
  if (function->info.volatility == Volatility::PerStatement) {
    arguments.insert(arguments.begin(), makeExpr(expr::StatementTime(), TypeId::Date));
  }
  return folded(
      makeExpr(expr::Call{function}, function->info.resultType(types), std::move(arguments)));
}

void Typing::failCall(std::string_view name, std::span<const DataType> types) const {
  const std::span<const ScalarFunction> signatures = context_.functions.findScalar(name);
  if (signatures.empty()) {
    failAt(at_, ErrorCode::FunctionNotFound, "There is no function {}.{}", text::excerpt(name),
           didYouMean(name, context_.functions.callableNames()));
  }
  if (name.front() < 'A' || name.front() > 'Z') {
    failAt(at_, ErrorCode::TypeMismatch, "{} does not take {}.", text::trimLeft(name, "~"),
           describeTypes(types));
  }
  std::vector<std::string> forms;
  bool isCountRight = false;
  for (const ScalarFunction& signature : signatures) {
    forms.push_back(describeParameters(signature));
    isCountRight |= signature.generic
                        ? signature.generic->fit(std::vector<DataType>(types.size())).has_value()
                        : sqlParameters(signature).size() == types.size();
  }
  failAt(at_, isCountRight ? ErrorCode::TypeMismatch : ErrorCode::FunctionNotFound,
         "{} does not take {}. It takes {}.", name, describeTypes(types), fmt::join(forms, " or "));
}

ExprPtr Typing::concatenate(std::vector<ExprPtr> operands) const {
  for (ExprPtr& operand : operands) {
    if (operand->type.isBinary()) {
      failAt(at_, ErrorCode::OperatorType, "|| does not take {}.", operand->type.name());
    }
    if (!operand->type.isText()) operand = cast(operand, TypeId::Varchar);
  }
  return call(operators::concatenate, std::move(operands));
}

ExprPtr Typing::guarded(const ExprPtr& value, ExprPtr condition, ErrorCode code,
                        const std::string& message) const {
  const ExprPtr check = call(
      operators::require,
      {std::move(condition), makeConstant(Value(static_cast<std::int64_t>(code)), TypeId::BigInt),
       makeConstant(Value(message), TypeId::Varchar)});
  return folded(makeExpr(expr::Case(), value->type, {check, value, makeConstant({}, value->type)}));
}

ExprPtr Typing::coalesce(std::vector<ExprPtr> choices) const {
  DataType type;
  for (const ExprPtr& choice : choices) type = commonType(type, choice->type, "COALESCE");
  for (ExprPtr& choice : choices) choice = widen(choice, type);
  return folded(makeExpr(expr::Coalesce(), type, std::move(choices)));
}

ExprPtr Typing::choose(std::vector<ExprPtr> arms) const {
  const auto isResult = [&](std::size_t i) { return i % 2 == 1 || i + 1 == arms.size(); };
  DataType type;
  for (std::size_t i = 0; i < arms.size(); ++i) {
    if (isResult(i)) type = commonType(type, arms[i]->type, "CASE");
  }
  for (std::size_t i = 0; i < arms.size(); ++i) {
    arms[i] = isResult(i) ? widen(arms[i], type) : condition(arms[i], "WHEN");
  }
  return folded(makeExpr(expr::Case(), type, std::move(arms)));
}

}  // namespace bennu
