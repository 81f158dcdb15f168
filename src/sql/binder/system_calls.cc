#include "sql/binder/system_calls.h"

#include <algorithm>

#include "base/common/error.h"
#include "base/common/postgres_states.h"
#include "base/functions/closure_function.h"
#include "sql/binder/privileges.h"
#include "sql/binder/typing.h"
#include "sql/introspection/row_addresses.h"
#include "sql/introspection/system_functions.h"

namespace bennu {
namespace {

using introspection::Arguments;
using introspection::SystemFunction;
using introspection::Viewpoint;

// A call that is not volatile gets the statement's time as its last argument, so that it is not
// folded.
ExprPtr callBody(BindContext& context, const SystemFunction& function,
                 std::vector<ExprPtr> arguments, Position at) {
  const auto run =
      [view = context.viewpoint(at), body = function.body, takesNulls = function.takesNulls,
       values = std::vector<Value>(arguments.size())](
          std::span<const Vector> columns, std::size_t count, VectorBuffer& out) mutable {
        out.reset(count);
        for (std::size_t row = 0; row < count; ++row) {
          for (std::size_t i = 0; i < values.size(); ++i) values[i] = columns[i].valueAt(row);
          out.setValue(row, takesNulls || std::ranges::none_of(values, &Value::isNull)
                                ? body(*view, values)
                                : Value());
        }
      };
  if (!function.isVolatile) arguments.push_back(makeExpr(expr::StatementTime(), TypeId::Date));
  const auto closure = closureFunction(
      {.name = function.name,
       .volatility = function.isVolatile ? Volatility::PerRow : Volatility::Immutable},
      run);
  return makeExpr(expr::Call{closure.get(), closure}, function.result, std::move(arguments));
}

constexpr DataType tid{TypeId::BigInt, Domain::Tid};

std::vector<DataType> typesOfArguments(std::span<const ExprPtr> arguments) {
  std::vector<DataType> types;
  for (const ExprPtr& argument : arguments) types.push_back(argument->type);
  return types;
}

bool fitsParameter(const DataType& argument, const DataType& parameter) {
  if (argument.isUntyped() || (argument.isText() && parameter.namesObject())) return true;
  return widerType(argument, parameter) &&
         (parameter.isFloating() || argument.physical() == parameter.physical());
}

bool acceptsArguments(const SystemFunction& function, std::span<const ExprPtr> arguments) {
  if (arguments.size() < function.required || arguments.size() > function.parameters.size())
    return false;
  return std::ranges::equal(arguments, std::span(function.parameters).first(arguments.size()),
                            fitsParameter, &Expr::type);
}

}  // namespace

bool isSystemFunction(std::string_view name) {
  return std::ranges::count(introspection::systemFunctions(), name, &SystemFunction::name) > 0;
}

ExprPtr callSystemFunction(BindContext& context, std::string_view name,
                           std::vector<ExprPtr> arguments, Position at) {
  // Phoenix's dialect shows a name as it is stored.
  if (name == "CURRENT_SCHEMA" && arguments.empty() && !context.isPostgres() &&
      !context.schema.empty())
    return makeConstant(Value(context.schema), TypeId::Varchar);
  for (const SystemFunction& function : introspection::systemFunctions()) {
    if (function.name != name || !acceptsArguments(function, arguments)) continue;
    for (std::size_t i = 0; i < arguments.size(); ++i)
      arguments[i] = Typing(context, at).widen(arguments[i], function.parameters[i]);
    return callBody(context, function, std::move(arguments), at);
  }
  failAs(states::undefinedFunction, at, ErrorCode::TypeMismatch, "{} does not take {}.", name,
         describeTypes(typesOfArguments(arguments)));
}

ExprPtr callOnNamedSequence(BindContext& context, std::string_view function, std::string_view name,
                            std::vector<ExprPtr> arguments, Position at) {
  const std::vector<std::string> parts = introspection::splitName(name);
  const ast::TableName written{
      parts.size() > 1 ? std::optional(parts[parts.size() - 2]) : std::nullopt, {parts.back(), at}};
  const Viewpoint& view = *context.viewpoint(at);
  OwnedName qualified{context.owner, context.qualifySequence(written)};
  if (const OwnedName temporary{"", {std::string(temporarySchema), parts.back()}};
      !written.schema && view.sequences.find(view.catalog, temporary))
    qualified = temporary;
  const auto body = [function = std::string(function),
                     sequence = view.sequences.resolve(view.catalog, qualified)](
                        const Viewpoint& viewpoint, Arguments values) {
    return introspection::callOnSequence(viewpoint, function, sequence, values);
  };
  const SystemFunction call{fmt::format("{} {}", function, qualified.name.toSql()),
                            {TypeId::BigInt, TypeId::Boolean},
                            1,
                            TypeId::BigInt,
                            body,
                            true};
  if (function == "SETVAL" ? !acceptsArguments(call, arguments) : !arguments.empty())
    failAt(at, ErrorCode::FunctionNotFound, "{} does not take these arguments.", function);
  for (std::size_t i = 0; i < arguments.size(); ++i)
    arguments[i] = Typing(context, at).widen(arguments[i], call.parameters[i]);
  return callBody(context, call, std::move(arguments), at);
}

ExprPtr addressOfRow(BindContext& context, std::uint32_t table, std::vector<ExprPtr> key,
                     Position at) {
  const auto body = [table, types = typesOfArguments(key)](const Viewpoint& view,
                                                           Arguments values) {
    return Value(view.session.rowAddresses().addressOf(table, values, types));
  };
  return callBody(context, {.name = "CTID", .result = tid, .body = body, .takesNulls = true},
                  std::move(key), at);
}

ExprPtr hasAddress(BindContext& context, std::uint32_t table, std::span<const ExprPtr> key,
                   const ExprPtr& address, Position at) {
  const Typing typing(context, at);
  std::vector<ExprPtr> terms;
  for (std::size_t i = 0; i < key.size(); ++i) {
    const auto body = [table, types = typesOfArguments(key), i](const Viewpoint& view,
                                                                Arguments values) {
      return view.session.rowAddresses().keyAt(table, values[0].as<std::int64_t>(), types, i);
    };
    const ExprPtr part = callBody(
        context,
        {.name = fmt::format("KEY {} OF CTID", i + 1), .result = key[i]->type, .body = body},
        {typing.widen(address, tid)}, at);
    terms.push_back(typing.compare(Comparison::Equal, key[i], part));
  }
  return makeAnd(std::move(terms));
}

ExprPtr castToOid(BindContext& context, const ExprPtr& name, const DataType& type, Position at) {
  if (type.isArray())
    failAt(at, ErrorCode::NotSupported, "Text cannot be cast to {}. Use ARRAY[...].",
           postgres::formatType(type));
  const auto body = [domain = type.domain](const Viewpoint& view, Arguments values) {
    return introspection::requireOidNamed(view, domain, values[0].as<std::string_view>());
  };
  const auto* constant = name->as<expr::Constant>();
  if (!constant)
    return callBody(context,
                    {.name = "TO " + postgres::formatType(type), .result = type, .body = body},
                    {name}, at);
  try {
    return makeConstant(
        constant->value.isNull() ? Value() : body(*context.viewpoint(at), {&constant->value, 1}),
        type);
  } catch (const SQLException& error) {
    throw withPosition(error, at);
  }
}

ExprPtr nameOfObject(BindContext& context, const ExprPtr& oid, Position at) {
  const auto body = [domain = oid->type.domain](const Viewpoint& view, Arguments values) {
    return Value(introspection::nameOfOid(view, domain, values[0].as<std::int64_t>()));
  };
  return callBody(context,
                  {.name = "NAME OF " + postgres::formatType(oid->type),
                   .result = TypeId::Varchar,
                   .body = body},
                  {oid}, at);
}

}  // namespace bennu
