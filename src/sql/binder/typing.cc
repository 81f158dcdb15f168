#include "sql/binder/typing.h"

#include <fmt/ranges.h>

#include <absl/strings/ascii.h>
#include <algorithm>

#include "base/common/limits.h"
#include "base/common/name_suggestions.h"
#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/expr/evaluator.h"
#include "base/expr/expr_text.h"
#include "base/functions/operator_names.h"
#include "base/types/calendar.h"
#include "sql/binder/expression_version.h"
#include "sql/binder/system_calls.h"

namespace bennu {
namespace {

void expect(BindContext& context, const expr::Parameter& parameter, const DataType& type) {
  if (parameter.index < context.expectedTypes.size()) context.expectedTypes[parameter.index] = type;
}

bool isFixedText(const ExprPtr& operand) { return operand->isFixed() && operand->type.isText(); }

// Returns the type in which operands are compared, given the widest of their types. Where possible
// it is the type of the non-constant operands, so that a column needs no cast and its key can be
// used.
DataType comparisonType(std::span<const ExprPtr> operands, const DataType& widest,
                        Dialect dialect) {
  if (widest.domain == Domain::Tid) return widest;
  if (widest.isArray()) return DataType::arrayOf(widest.element);
  const auto any = [&](TypeId id) {
    return std::ranges::any_of(operands, [&](const ExprPtr& each) { return each->type.id == id; });
  };
  // In PostgreSQL, trailing spaces count in a comparison with TEXT, but not in one with VARCHAR.
  const bool hasText =
      dialect == Dialect::Postgres && std::ranges::any_of(operands, [](const ExprPtr& each) {
        return each->type == TypeId::Varchar;
      });
  if (widest.isText()) return any(TypeId::Char) && !hasText ? TypeId::Char : TypeId::Varchar;

  std::optional<DataType> varying;
  for (const ExprPtr& operand : operands) {
    if (!operand->isFixed() && !operand->type.isUnknown())
      varying = widerType(varying.value_or(DataType()), operand->type);
  }
  if (varying && varying->id == TypeId::Binary) return *varying;
  if (varying && varying->id == TypeId::Float && dialect == Dialect::Phoenix) return TypeId::Float;
  if (varying && varying->isNumber() && !varying->isFloating() && widest.isFloating()) {
    return TypeId::Decimal;
  }
  return widest.isBinary() ? TypeId::Varbinary : widest.id;
}

// Returns whether the conversion parses text as a date, which is allowed only for a constant, such
// as a literal or a parameter.
bool parsesDate(const DataType& from, const DataType& to) {
  return from.isText() && to.isInstant();
}

// Returns a constant or a parameter with another type that has the same values.
ExprPtr retyped(const Expr& operand, const DataType& type) {
  return makeExpr(operand.node, type, operand.arguments);
}

std::vector<DataType> typesOfOperands(std::span<const ExprPtr> operands) {
  std::vector<DataType> types;
  for (const ExprPtr& operand : operands) types.push_back(operand->type);
  return types;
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

Cast Typing::castOf(const DataType& from, const DataType& to, CastMode mode) const {
  return {from, to, mode, {}, context_.isPostgres() || from.isUnknown() ? context_.style : nullptr};
}

ExprPtr Typing::convert(const ExprPtr& operand, Cast cast) const {
  const DataType type = cast.to;
  if (const auto* parameter = operand->as<expr::Parameter>();
      parameter && operand->type.isUnknown())
    expect(context_, *parameter, type);
  if (operand->type.isText() && type.scalarType().namesObject())
    return castToOid(context_, operand, type, at_);
  if (operand->type.namesObject() && type.isText())
    return cast.mode == CastMode::Widening ? nameOfObject(context_, operand, at_)
                                           : this->cast(nameOfObject(context_, operand, at_), type);
  if (operand->type.domain == Domain::Record && type.isText())
    failAt(at_, ErrorCode::NotSupported, "A row value has no text. Convert it with ROW_TO_JSON.");
  if (operand->type.isUnknown() && (type.isNull() || isIdentity(cast)))
    return retyped(*operand, type.isUntyped() ? TypeId::Varchar : type);
  if (context_.version && (cast.mode == CastMode::Explicit || cast.style))
    context_.version->noteCast(cast);
  if (const auto* parameter = operand->as<expr::Parameter>(); parameter && operand->type.isNull()) {
    expect(context_, *parameter, type);
    return makeExpr(*parameter, type);
  }
  if (cast.mode != CastMode::Explicit && isIdentity(cast) && !operand->type.isNull())
    return operand;
  const auto* constant = operand->as<expr::Constant>();
  // A literal that cannot be stored or compared is an error whatever the rows are.
  if (constant && (cast.mode != CastMode::Explicit || operand->type.isUnknown())) {
    try {
      return makeConstant(applyCast(cast, constant->value), type);
    } catch (const SQLException& error) {
      throw withPosition(error, at_);
    }
  }
  return folded(makeExpr(expr::Convert{std::move(cast)}, type, {operand}));
}

ExprPtr Typing::widen(const ExprPtr& operand, const DataType& type) const {
  return convert(operand, castOf(operand->type, type, CastMode::Widening));
}

ExprPtr Typing::condition(const ExprPtr& operand, std::string_view user) const {
  if (operand->type.id > TypeId::Boolean && !operand->type.isUnknown()) {
    failAt(at_, ErrorCode::TypeMismatch, "{} needs a BOOLEAN, not {}.", user, operand->type.name());
  }
  return widen(operand, TypeId::Boolean);
}

ExprPtr Typing::cast(const ExprPtr& operand, const DataType& type) const {
  const Cast cast = castOf(operand->type, type, CastMode::Explicit);
  // Phoenix has no cast from text to an array, so such a literal can have PostgreSQL's
  // meaning there.
  const auto* literal = operand->type == TypeId::Varchar ? operand->as<expr::Constant>() : nullptr;
  if (literal && !literal->value.isNull() && !canCast(cast) && type.isArray() &&
      literal->value.as<std::string_view>().starts_with('{'))
    return this->cast(retyped(*operand, {TypeId::Varchar, Domain::Unknown}), type);
  if (!canCast(cast))
    failAs(states::cannotCoerce, at_, ErrorCode::TypeMismatch, "{} cannot be cast to {}.",
           operand->type.name(), type.name());
  return convert(operand, cast);
}

ExprPtr Typing::assign(const ExprPtr& operand, const Column& column) const {
  const DataType& from = operand->type;
  Cast cast = castOf(from, column.type, CastMode::Assignment);
  if (!canCast(cast) ||
      (parsesDate(from, column.type) && !operand->isFixed() && !from.isUnknown())) {
    failAt(at_, ErrorCode::TypeMismatch, "Column {} is of type {}, and takes no {} without a CAST.",
           quoteIfNeeded(column.name), column.type.toSql(), from.name());
  }
  cast.column = quoteIfNeeded(column.name);
  return convert(operand, std::move(cast));
}

ExprPtr Typing::settled(const ExprPtr& operand) const {
  return operand->type.isUnknown() ? widen(operand, TypeId::Varchar) : operand;
}

ExprPtr Typing::inForm(const ExprPtr& operand, ArgumentForm form) const {
  const DataType& type = operand->type;
  if (form == ArgumentForm::AsWritten || (form == ArgumentForm::Json && type.id == TypeId::Json))
    return operand;
  if (form == ArgumentForm::Json) {
    const ExprPtr value =
        type.isUntyped() || type.namesObject() ? widen(operand, TypeId::Varchar) : operand;
    return call(operators::toJson,
                {value, makeConstant(Value(context_.style->zoneName), TypeId::Varchar)});
  }
  if (type.isText()) return settled(operand);
  const ExprPtr text =
      convert(operand, {type, TypeId::Varchar, CastMode::Explicit, {}, context_.style});
  // A cast spells a BOOLEAN out, whereas its text is one letter.
  return type.id == TypeId::Boolean
             ? call("LEFT", {text, makeConstant(Value(std::int64_t{1}), TypeId::Integer)})
             : text;
}

ExprPtr Typing::orderKey(const ExprPtr& operand) const {
  requireComparable(operand->type);
  return hasOrderKey(operand->type) ? call(operators::orderKey, {operand}) : settled(operand);
}

bool Typing::hasOrderKey(const DataType& type) const {
  return type.id == TypeId::Jsonb || type.id == TypeId::Interval ||
         (type.isArray() && context_.isPostgres());
}

ExprPtr Typing::padded(const ExprPtr& operand) const {
  if (!context_.isPostgres() || operand->type.id != TypeId::Char || operand->type.length == 0)
    return operand;
  return call("RPAD",
              {operand, makeConstant(Value(std::int64_t{operand->type.length}), TypeId::Integer)});
}

bool Typing::takesTypeFromPlace(const ExprPtr& operand) const {
  return context_.isPostgres() ? operand->type.isUnknown()
                               : isFixedText(operand) || operand->type.isUnknown();
}

DataType Typing::commonType(const DataType& left, const DataType& right, std::string_view user,
                            std::string_view state) const {
  if (const std::optional<DataType> wider = widerType(left, right)) return *wider;
  failAs(state, at_, ErrorCode::TypeMismatch, "{} cannot mix {} and {} without a CAST.", user,
         left.name(), right.name());
}

void Typing::makeComparable(std::vector<ExprPtr>& operands) const {
  constexpr std::string_view user = "A comparison";
  DataType widest;
  for (const ExprPtr& operand : operands) {
    requireComparable(operand->type);
    if (!takesTypeFromPlace(operand))
      widest = commonType(widest, operand->type, user, states::undefinedFunction);
  }
  const bool adoptsText = widest.isTemporal() || widest.isBinary() || widest.isFromPostgres();
  for (const ExprPtr& operand : operands) {
    const bool isText = operand->type.isUnknown() ? widest.isNull() : !adoptsText;
    if (takesTypeFromPlace(operand) && isText) widest = commonType(widest, TypeId::Varchar, user);
  }
  const DataType type = comparisonType(operands, widest, context_.dialect);
  for (ExprPtr& operand : operands) {
    // A parameter is described with the full type of what it is compared with, including the
    // length.
    const auto* parameter = operand->type.isNull() ? operand->as<expr::Parameter>() : nullptr;
    if (parameter) {
      expect(context_, *parameter, widest);
      operand = makeExpr(*parameter, type);
    } else {
      const auto* quoted = operand->type.isUnknown() ? operand->as<expr::Parameter>() : nullptr;
      const ExprPtr widened = widen(operand, type);
      if (quoted) expect(context_, *quoted, widest.isText() ? type : widest);
      operand = widened;
    }
  }
}

ExprPtr Typing::compare(Comparison comparison, ExprPtr left, ExprPtr right) const {
  std::vector<ExprPtr> operands{std::move(left), std::move(right)};
  makeComparable(operands);
  const bool isOfEquality = comparison == Comparison::Equal || comparison == Comparison::NotEqual;
  if (operands[0]->type.id == TypeId::Interval || operands[0]->type.id == TypeId::Jsonb ||
      !isOfEquality)
    operands = {orderKey(operands[0]), orderKey(operands[1])};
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
  if (array->type.isUnknown())
    return compareWithAny(
        comparison, settled(value),
        widen(array,
              DataType::arrayOf(value->type.isUntyped() ? TypeId::Varchar : value->type.id)));
  if (!array->type.isArray() && !array->type.isNull()) {
    failAs(states::wrongObjectType, at_, ErrorCode::TypeMismatch,
           "ANY and ALL need a query or an ARRAY, not {}.", array->type.name());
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
  if (items.size() > 1 && std::ranges::all_of(items, isFixed) &&
      operands[0]->type.id != TypeId::Interval && operands[0]->type.id != TypeId::Jsonb) {
    makeComparable(operands);
    return folded(makeExpr(expr::In(), TypeId::Boolean, std::move(operands)));
  }
  std::vector<ExprPtr> equalities;
  for (const ExprPtr& item : items)
    equalities.push_back(compare(Comparison::Equal, operands[0], item));
  return makeOr(std::move(equalities));
}

// In Phoenix's dialect, constant text stands for a value of one of PostgreSQL's types if nothing
// takes it as text.
const ScalarFunction* Typing::findSignature(std::string_view name,
                                            std::vector<ExprPtr>& arguments) const {
  const std::span<const ScalarFunction> signatures = context_.functions.findScalar(name);
  const bool isOwn = !signatures.empty() &&
                     (context_.isPostgres() || signatures.front().origin == Dialect::Postgres);
  for (ExprPtr& argument : arguments)
    argument = isOwn ? inForm(argument, signatures.back().info.argumentForm) : argument;
  const ScalarFunction* function =
      chooseSignature(signatures, typesOfOperands(arguments), context_.dialect);
  // Phoenix's functions of JSON take JSONB too.
  if (!function && !arguments.empty() && arguments[0]->type.id == TypeId::Jsonb &&
      !signatures.empty() && signatures.front().origin == Dialect::Phoenix &&
      name.starts_with("JSON_")) {
    arguments[0] = cast(arguments[0], TypeId::Json);
    return findSignature(name, arguments);
  }
  if (context_.isPostgres()) return function;
  // A client's untyped number may have a fraction, so a first argument is a DECIMAL if it can be.
  if (function && !function->generic && absl::ascii_isalpha(name.front()) && !arguments.empty() &&
      arguments[0]->type.isUnknown() && sqlParameters(*function)[0].isIntegral()) {
    std::vector<DataType> types = typesOfOperands(arguments);
    types[0] = TypeId::Decimal;
    if (const ScalarFunction* exact = chooseSignature(signatures, types, context_.dialect))
      return exact;
  }
  if (function) return function;
  std::vector<ExprPtr> quoted = arguments;
  for (ExprPtr& argument : quoted) {
    if (isFixedText(argument)) argument = retyped(*argument, {TypeId::Varchar, Domain::Unknown});
  }
  function = chooseSignature(signatures, typesOfOperands(quoted), context_.dialect);
  if (!function || function->origin != Dialect::Postgres) return nullptr;
  arguments = std::move(quoted);
  return function;
}

ExprPtr Typing::call(std::string_view name, std::vector<ExprPtr> arguments) const {
  const ScalarFunction* function = findSignature(name, arguments);
  std::vector<DataType> types = typesOfOperands(arguments);
  if (!function) failCall(name, types);
  const std::vector<DataType> parameters = *parametersFor(*function, types);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    Cast cast = castOf(types[i], parameters[i], CastMode::Widening);
    // Phoenix's functions work in UTC, so a local time must not be moved into the session's zone
    // for them.
    if (function->origin == Dialect::Phoenix && types[i].isLocal() && !function->generic)
      cast.style = nullptr;
    arguments[i] = convert(arguments[i], std::move(cast));
    if (function->generic || types[i].isUntyped()) types[i] = parameters[i];
  }
  if (function->takesZone)
    arguments.insert(arguments.begin(),
                     makeConstant(Value(context_.isPostgres() ? context_.style->zoneName : "UTC"),
                                  TypeId::Varchar));
  if (context_.version) context_.version->noteCall(*function, arguments);
  if (function->info.volatility == Volatility::PerStatement) {
    arguments.insert(arguments.begin(), makeExpr(expr::StatementTime(), TypeId::Date));
  }
  return folded(
      makeExpr(expr::Call{function}, function->info.resultType(types), std::move(arguments)));
}

void Typing::failCall(std::string_view name, std::span<const DataType> types) const {
  const std::span<const ScalarFunction> signatures = context_.functions.findScalar(name);
  if (name == operators::makeArray && context_.isPostgres())
    failAt(at_,
           std::ranges::any_of(types, &DataType::isArray) ? ErrorCode::NotSupported
                                                          : ErrorCode::TypeMismatch,
           "An ARRAY has one dimension and one type, and cannot hold {}.", describeTypes(types));
  if (signatures.empty()) {
    failAt(at_, ErrorCode::FunctionNotFound, "There is no function {}.{}", text::excerpt(name),
           didYouMean(name, context_.functions.callableNames()));
  }
  if (name.front() < 'A' || name.front() > 'Z') {
    failAs(states::undefinedFunction, at_, ErrorCode::TypeMismatch, "{} does not take {}.",
           text::trimLeft(name, "~"), describeTypes(types));
  }
  std::vector<std::string> forms;
  bool isCountRight = false;
  for (const ScalarFunction& signature : signatures) {
    if (signature.origin != (context_.isPostgres() ? signatures.back() : signatures.front()).origin)
      continue;
    forms.push_back(describeParameters(signature));
    isCountRight |= signature.generic
                        ? signature.generic->fit(std::vector<DataType>(types.size())).has_value()
                        : sqlParameters(signature).size() == types.size();
  }
  failAs(states::undefinedFunction, at_,
         isCountRight ? ErrorCode::TypeMismatch : ErrorCode::FunctionNotFound,
         "{} does not take {}. It takes {}.", name, describeTypes(types), fmt::join(forms, " or "));
}

ExprPtr Typing::concatenate(std::vector<ExprPtr> operands) const {
  const std::vector<DataType> types = typesOfOperands(operands);
  const auto isText = [](const DataType& type) { return type.isText() || type.isNull(); };
  const bool hasText = std::ranges::any_of(types, isText);
  if (!hasText && std::ranges::count(types, TypeId::Jsonb, &DataType::id) > 0)
    return call(operators::concatenate, std::move(operands));
  if (context_.isPostgres()) {
    // A quoted literal is bytes, JSONB or an array only beside another of that kind.
    const auto isJoinable = [](const DataType& type) {
      return type.isArray() || type.isBinary() || type.id == TypeId::Jsonb;
    };
    if (hasText && (std::ranges::none_of(types, isJoinable) ||
                    !chooseSignature(context_.functions.findScalar(operators::concatenate), types,
                                     context_.dialect))) {
      for (ExprPtr& operand : operands)
        operand = operand->type.isArray() ? operand : cast(operand, TypeId::Varchar);
    }
    return call(operators::concatenate, std::move(operands));
  }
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
  if (type.isUnknown()) type = TypeId::Varchar;
  for (ExprPtr& choice : choices) choice = widen(choice, type);
  return folded(makeExpr(expr::Coalesce(), type, std::move(choices)));
}

ExprPtr Typing::choose(std::vector<ExprPtr> arms) const {
  const auto isResult = [&](std::size_t i) { return i % 2 == 1 || i + 1 == arms.size(); };
  DataType type;
  for (std::size_t i = 0; i < arms.size(); ++i) {
    if (isResult(i)) type = commonType(type, arms[i]->type, "CASE");
  }
  if (type.isUnknown()) type = TypeId::Varchar;
  for (std::size_t i = 0; i < arms.size(); ++i) {
    arms[i] = isResult(i) ? widen(arms[i], type) : condition(arms[i], "WHEN");
  }
  return folded(makeExpr(expr::Case(), type, std::move(arms)));
}

}  // namespace bennu
