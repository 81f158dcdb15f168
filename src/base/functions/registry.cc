#include "base/functions/registry.h"

#include <fmt/ranges.h>

#include <absl/strings/ascii.h>
#include <algorithm>
#include <optional>

#include "base/functions/window_function.h"

namespace bennu {
namespace {

std::optional<int> costInPhoenix(const DataType& argument, const DataType& parameter) {
  if (argument.isNull()) return 0;
  if (argument.isUnknown()) return parameter.isText() ? 0 : 1;
  if (argument.isText() && parameter.isJson()) return 1;
  if (!widerType(argument, parameter)) return std::nullopt;
  if (argument.physical() == parameter.physical()) return 0;
  if (argument.isLocal()) return argument.id == TypeId::LocalDate ? std::optional(1) : std::nullopt;
  if (argument.id > parameter.id) return std::nullopt;
  return parameter.isFloating() ? 2 : 1;
}

// PostgreSQL prefers DOUBLE PRECISION among numbers, and TIMESTAMPTZ among times.
std::optional<int> costInPostgres(const DataType& argument, const DataType& parameter) {
  if (argument.isArray() && parameter.isArray())
    return costInPostgres(argument.elementType(), parameter.elementType());
  if (argument.isUntyped() && parameter.isText()) return 10;
  if (argument.isUntyped())
    return parameter.id == TypeId::Double || parameter.id == TypeId::Timestamp ? 11 : 12;
  if (argument.id == parameter.id) return 0;
  if (argument.isNumber() && parameter.isNumber()) {
    if (argument.id > parameter.id || parameter.id == TypeId::Float) return std::nullopt;
    if (parameter.isIntegral())
      return static_cast<int>(parameter.id) - static_cast<int>(argument.id);
    if (parameter.id != TypeId::Double) return 5;
    return argument.isIntegral() ? 4 : 8;
  }
  // Taking a local time as an instant must cost more than several untyped literals can gain by it.
  if (argument.id == TypeId::LocalTimestamp && parameter.id == TypeId::Timestamp) return 4;
  if (argument.isTemporal() && parameter.id == TypeId::Timestamp) return 1;
  if (argument.id == TypeId::LocalDate && parameter.id == TypeId::LocalTimestamp) return 2;
  const bool isSameFamily =
      (argument.isText() && parameter.isText()) || (argument.isBinary() && parameter.isBinary());
  return isSameFamily ? std::optional(0) : std::nullopt;
}

std::optional<int> signatureCost(const ScalarFunction& signature, TypeList arguments) {
  const TypeList parameters = sqlParameters(signature);
  if (parameters.size() != arguments.size()) return std::nullopt;
  const bool isBinaryOperator =
      arguments.size() == 2 && !absl::ascii_isalpha(signature.info.name.front());
  int total = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool isOfPostgres = signature.origin == Dialect::Postgres;
    // An operand with no type is first assumed to have the type of the other.
    if (isOfPostgres && isBinaryOperator && arguments[i].isUntyped() &&
        !arguments[1 - i].isUntyped() && parameters[0].id == parameters[1].id)
      continue;
    const std::optional<int> cost = isOfPostgres ? costInPostgres(arguments[i], parameters[i])
                                                 : costInPhoenix(arguments[i], parameters[i]);
    if (!cost) return std::nullopt;
    total += *cost;
  }
  return total;
}

const ScalarFunction* chooseAmong(std::span<const ScalarFunction> signatures, TypeList arguments,
                                  Dialect origin) {
  const ScalarFunction* best = nullptr;
  int bestCost = 0;
  for (const ScalarFunction& signature : signatures) {
    if (signature.origin != origin) continue;
    if (signature.generic) {
      if ((!best || origin != Dialect::Postgres) && parametersFor(signature, arguments))
        return &signature;
      continue;
    }
    const std::optional<int> cost = signatureCost(signature, arguments);
    if (cost && (!best || *cost < bestCost)) {
      best = &signature;
      bestCost = *cost;
    }
  }
  return best;
}

}  // namespace

const FunctionRegistry& FunctionRegistry::builtIn() {
  // The registry is never destroyed, because a connection in a static variable may outlive any
  // other static object.
  static const FunctionRegistry* const registry = [] {
    auto* functions = new FunctionRegistry();
    addArithmeticOperators(*functions);
    addNumberFunctions(*functions);
    addTextFunctions(*functions);
    addDateFunctions(*functions);
    addCommonAggregates(*functions);
    addMathFunctions(*functions);
    addConversionFunctions(*functions);
    addRegexFunctions(*functions);
    addBinaryFunctions(*functions);
    addArrayFunctions(*functions);
    addJsonFunctions(*functions);
    addSearchFunctions(*functions);
    addAnyTypeFunctions(*functions);
    addCatalogFunctions(*functions);
    addStatisticalAggregates(*functions);
    addRegressionAggregates(*functions);
    addOrderedAggregates(*functions);
    functions->origin_ = Dialect::Postgres;
    for (const auto addAll :
         {postgres::addArithmetic, postgres::addMathFunctions, postgres::addDateArithmetic,
          postgres::addDateParts, postgres::addDateFormats, postgres::addNumberFormats,
          postgres::addTextFunctions, postgres::addVariadicFunctions, postgres::addRegexFunctions,
          postgres::addBinaryFunctions, postgres::addJsonOperators, postgres::addJsonFunctions,
          postgres::addArrayFunctions, postgres::addCollectingAggregates})
      addAll(*functions);

    return functions;
  }();
  return *registry;
}

void FunctionRegistry::add(ScalarFunction function) {
  std::vector<ScalarFunction>& signatures = scalars_[function.info.name];
  function.origin = origin_;
  signatures.push_back(std::move(function));
}

void FunctionRegistry::share(std::string_view name, std::initializer_list<TypeId> types) {
  const std::span<const ScalarFunction> known = findScalar(name);
  const auto isWanted = [&](const DataType& parameter) {
    return std::ranges::count(types, parameter.id) > 0;
  };
  for (const ScalarFunction& signature : std::vector(known.begin(), known.end())) {
    if (signature.origin == Dialect::Phoenix && std::ranges::all_of(signature.parameters, isWanted))
      add(signature);
  }
}

void FunctionRegistry::add(AggregateFunction function) {
  std::string name = function.name;
  aggregates_.emplace(std::move(name), std::move(function));
}

std::vector<std::string> FunctionRegistry::callableNames() const {
  std::vector<std::string> names;
  for (const auto& [name, signatures] : scalars_) {
    if (name.front() >= 'A' && name.front() <= 'Z') names.push_back(name);
  }
  for (const auto& [name, aggregate] : aggregates_) {
    if (aggregate.isCallable()) names.push_back(name);
  }
  for (const WindowFunction& function : windowFunctions) names.emplace_back(function.name);
  return names;
}

std::span<const ScalarFunction> FunctionRegistry::findScalar(std::string_view name) const {
  const auto found = scalars_.find(name);
  return found == scalars_.end() ? std::span<const ScalarFunction>() : found->second;
}

const AggregateFunction* FunctionRegistry::findAggregate(std::string_view name) const {
  const auto found = aggregates_.find(name);
  return found == aggregates_.end() ? nullptr : &found->second;
}

std::span<const DataType> sqlParameters(const ScalarFunction& function) {
  const bool takesTime = function.info.volatility == Volatility::PerStatement;
  return std::span(function.parameters).subspan(takesTime || function.takesZone ? 1 : 0);
}

std::string describeTypes(TypeList types) {
  std::vector<std::string_view> names;
  for (const DataType& type : types) names.push_back(type.name());
  return fmt::format("({})", fmt::join(names, ", "));
}

std::string describeParameters(const ScalarFunction& function) {
  return function.generic ? '(' + function.generic->parameterText + ')'
                          : describeTypes(sqlParameters(function));
}

std::optional<std::vector<DataType>> parametersFor(const ScalarFunction& signature,
                                                   TypeList arguments) {
  if (!signature.generic)
    return std::vector(sqlParameters(signature).begin(), sqlParameters(signature).end());
  // A quoted literal fits wherever NULL does, and is text if nothing else decides its type.
  std::vector types(arguments.begin(), arguments.end());
  std::ranges::replace_if(types, &DataType::isUnknown, DataType());
  const std::optional<std::vector<DataType>> fitted = signature.generic->fit(types);
  if (!fitted) return std::nullopt;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const DataType& parameter = (*fitted)[i];
    if (arguments[i].isUnknown() && parameter.scalarType().isNull())
      types[i] = parameter.isArray() ? DataType::arrayOf(TypeId::Varchar) : TypeId::Varchar;
  }
  return signature.generic->fit(types);
}

const ScalarFunction* chooseSignature(std::span<const ScalarFunction> signatures,
                                      TypeList arguments, Dialect dialect) {
  using enum Dialect;
  const bool hasOwn = !signatures.empty() && signatures.back().origin == Postgres;
  if (dialect == Postgres) return chooseAmong(signatures, arguments, hasOwn ? Postgres : Phoenix);
  const bool prefersPostgres = std::ranges::any_of(arguments, &DataType::isFromPostgres);
  const ScalarFunction* chosen =
      prefersPostgres ? chooseAmong(signatures, arguments, Postgres) : nullptr;
  if (!chosen) chosen = chooseAmong(signatures, arguments, Phoenix);
  // A call that Phoenix refuses stays refused, unless it has one of PostgreSQL's types.
  const bool isOfPhoenix = !signatures.empty() && signatures.front().origin == Phoenix;
  if (chosen || (isOfPhoenix && std::ranges::none_of(arguments, &DataType::isFromPostgres)))
    return chosen;
  return chooseAmong(signatures, arguments, Postgres);
}

}  // namespace bennu
