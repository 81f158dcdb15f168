#include "sql/binder/user_calls.h"

#include <memory>
#include <utility>

#include "base/functions/user_functions.h"
#include "base/types/value_text.h"
#include "sql/binder/typing.h"

namespace bennu {
namespace {

ExprPtr withinLimits(const Typing& typing, const std::string& what,
                     const NativeFunction::Parameter& parameter, ExprPtr argument) {
  const auto require = [&](Comparison comparison, const Value& limit, std::string_view words) {
    if (limit.isNull()) return;
    const ExprPtr holds = typing.compare(comparison, argument, makeConstant(limit, parameter.type));
    argument = typing.guarded(
        argument, makeOr({holds, Typing::isNull(argument)}), ErrorCode::ArgumentOutOfRange,
        fmt::format("{} must be {} {}.", what, words, describeValue(limit, parameter.type)));
  };
  require(Comparison::GreaterOrEqual, parameter.lowest, "at least");
  require(Comparison::LessOrEqual, parameter.highest, "at most");
  return argument;
}

ExprPtr callNative(BindContext& context, const NativeFunction& native,
                   std::vector<ExprPtr> arguments, Position at) {
  std::vector<DataType> types;
  for (const NativeFunction::Parameter& parameter : native.parameters) {
    if (types.size() == arguments.size() && !parameter.defaultValue.isNull())
      arguments.push_back(makeConstant(parameter.defaultValue, parameter.type));
    types.push_back(parameter.type);
  }
  fitArguments(context, native.name, types, arguments, at);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string what = fmt::format("Argument {} of {}", i + 1, native.name);
    if (native.parameters[i].isConstant && !arguments[i]->isFixed())
      failAt(at, ErrorCode::ValueNotConstant, "{} must be constant.", what);
    arguments[i] = withinLimits(Typing(context, at), what, native.parameters[i], arguments[i]);
  }
  const auto load = [functions = context.userFunctions, library = native.library,
                     symbol = native.symbol] { return functions->load(library, symbol); };
  const auto function =
      std::make_shared<const ScalarFunction>(nativeScalar(native.name, types, native.result, load));
  return makeExpr(expr::Call{function.get(), function}, native.result, std::move(arguments));
}

}  // namespace

bool isUserScalar(const BindContext& context, const std::string& name) {
  return context.userFunctions &&
         (context.userFunctions->findScalar(name) || context.catalog.functions().contains(name));
}

ExprPtr callUserScalar(BindContext& context, const std::string& name,
                       std::vector<ExprPtr> arguments, Position at) {
  if (context.bindsStoredExpression) {
    failAt(at, ErrorCode::NotSupported,
           "An index or a TTL cannot call {}, which may be missing when the database next opens.",
           name);
  }
  const ScalarFunction* function = context.userFunctions->findScalar(name);
  if (!function)
    return callNative(context, *context.catalog.functions().at(name), std::move(arguments), at);
  fitArguments(context, name, function->parameters, arguments, at);
  return makeExpr(expr::Call{function}, function->info.resultType(function->parameters),
                  std::move(arguments));
}

void fitArguments(BindContext& context, const std::string& function, TypeList parameters,
                  std::vector<ExprPtr>& arguments, Position at) {
  std::vector<DataType> types;
  bool fits = arguments.size() == parameters.size();
  for (const ExprPtr& argument : arguments) {
    fits = fits && (argument->type.isUnknown() ||
                    canCast(argument->type, parameters[types.size()], CastMode::Assignment));
    types.push_back(argument->type);
  }
  if (!fits) {
    failAt(
        at,
        types.size() == parameters.size() ? ErrorCode::TypeMismatch : ErrorCode::FunctionNotFound,
        "{} does not take {}. It takes {}.", function, describeTypes(types),
        describeTypes(parameters));
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Column parameter{.name = fmt::format("argument {} of {}", i + 1, function),
                           .type = parameters[i]};
    arguments[i] = Typing(context, at).assign(arguments[i], parameter);
  }
}

}  // namespace bennu
