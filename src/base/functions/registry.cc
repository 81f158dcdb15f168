#include "base/functions/registry.h"

#include <fmt/ranges.h>

#include <optional>

#include "base/functions/window_function.h"

namespace bennu {
namespace {

std::optional<int> wideningCost(const DataType& argument, const DataType& parameter) {
  if (argument.isNull()) return 0;
  if (argument.isText() && parameter.id == TypeId::Json) return 1;
  if (!widerType(argument, parameter)) return std::nullopt;
  if (argument.physical() == parameter.physical()) return 0;
  if (argument.id > parameter.id) return std::nullopt;
  return parameter.isFloating() ? 2 : 1;
}

std::optional<int> signatureCost(std::span<const DataType> parameters,
                                 std::span<const DataType> arguments) {
  if (parameters.size() != arguments.size()) return std::nullopt;
  int total = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::optional<int> cost = wideningCost(arguments[i], parameters[i]);
    if (!cost) return std::nullopt;
    total += *cost;
  }
  return total;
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
    addAnyTypeFunctions(*functions);
    addCatalogFunctions(*functions);
    addStatisticalAggregates(*functions);
    addOrderedAggregates(*functions);

    return functions;
  }();
  return *registry;
}

void FunctionRegistry::add(ScalarFunction function) {
  std::vector<ScalarFunction>& signatures = scalars_[function.info.name];
  signatures.push_back(std::move(function));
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
  for (const auto& [name, aggregate] : aggregates_) names.push_back(name);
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
  return std::span(function.parameters).subspan(takesTime ? 1 : 0);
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

const ScalarFunction* chooseSignature(std::span<const ScalarFunction> signatures,
                                      std::span<const DataType> arguments) {
  const ScalarFunction* best = nullptr;
  int bestCost = 0;
  for (const ScalarFunction& signature : signatures) {
    if (signature.generic) {
      if (signature.generic->fit(arguments)) return &signature;
      continue;
    }
    const std::optional<int> cost = signatureCost(sqlParameters(signature), arguments);
    if (cost && (!best || *cost < bestCost)) {
      best = &signature;
      bestCost = *cost;
    }
  }
  return best;
}

}  // namespace bennu
