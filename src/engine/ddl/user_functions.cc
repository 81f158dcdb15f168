// CREATE FUNCTION and DROP FUNCTION.

#include "engine/ddl/user_functions.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "base/common/text.h"
#include "engine/ddl/ddl.h"
#include "sql/binder/expression_binder.h"

namespace bennu {
namespace {

bool isBuiltIn(const std::string& name) {
  const FunctionRegistry& registry = FunctionRegistry::builtIn();
  return !registry.findScalar(name).empty() || registry.findAggregate(name) ||
         std::ranges::count(windowFunctions, name, &WindowFunction::name) > 0 ||
         std::ranges::count(specialForms(), name, &SpecialForm::name) > 0;
}

DataType passable(const DataType& type, Position at) {
  if (type.isArray())
    failAt(at, ErrorCode::NotSupported, "A native function cannot take or return an ARRAY.");
  return type;
}

NativeFunction defineFunction(const CommandContext& context, const ast::CreateFunction& create) {
  const Position at = create.name.position;
  const auto valueOf = [&](const std::optional<ast::Expression>& written, const char* clause,
                           const DataType& type) {
    const Column target{.name = clause, .type = type};
    return written ? context.evaluate(*written, ErrorCode::ValueNotConstant, clause, &target).value
                   : Value();
  };
  const auto textOf = [&](const ast::Expression& written, const char* clause) {
    const Value value = valueOf(written, clause, TypeId::Varchar);
    return std::string(value.isNull() ? "" : value.as<std::string_view>());
  };

  NativeFunction function{.name = create.name.text,
                          .result = passable(create.result, at),
                          .symbol = textOf(create.symbol, "AS"),
                          .library = textOf(create.library, "LIBRARY")};
  for (const ast::Parameter& parameter : create.parameters) {
    const DataType type = passable(parameter.type, at);
    function.parameters.push_back({type, parameter.isConstant,
                                   valueOf(parameter.defaultValue, "DEFAULTVALUE", type),
                                   valueOf(parameter.lowest, "MINVALUE", type),
                                   valueOf(parameter.highest, "MAXVALUE", type)});
  }
  return function;
}

}  // namespace

void requireFreeFunctionName(Engine& engine, const Catalog& catalog, const std::string& name,
                             Position at) {
  if (name.empty() || !text::isValidUtf8(name) || absl::ascii_ispunct(name.front()))
    failAt(at, ErrorCode::IllegalData, "A function's name must start with a letter.");
  const UserFunctions& added = engine.functions();
  if (isBuiltIn(name) || added.findScalar(name) || added.findAggregate(name) ||
      catalog.functions().contains(name))
    failAt(at, ErrorCode::FunctionExists, "There is already a function {}.", quoteIfNeeded(name));
}

void execute(const CommandContext& context, const ast::CreateFunction& create) {
  context.requireNoTenant(create.name.position, "create a function");
  context.requirePrivilege(create.name.position, "CREATE FUNCTION");
  SchemaChange change = context.beginChange();
  Engine& engine = context.session.engine();
  if (!create.replaces || !change.catalog().functions().contains(create.name.text))
    requireFreeFunctionName(engine, change.catalog(), create.name.text, create.name.position);
  const auto function = std::make_shared<const NativeFunction>(defineFunction(context, create));
  (void)engine.functions().load(function->library, function->symbol);
  change.setFunction(function->name, function);
  context.apply(change);
}

void execute(const CommandContext& context, const ast::DropFunction& drop) {
  context.requireNoTenant(drop.name.position, "drop a function");
  context.requirePrivilege(drop.name.position, "DROP FUNCTION");
  SchemaChange change = context.beginChange();
  if (!change.catalog().functions().contains(drop.name.text)) {
    if (drop.ifExists) return;
    failAt(drop.name.position, ErrorCode::FunctionNotFound,
           "CREATE FUNCTION has made no function {}.", quoteIfNeeded(drop.name.text));
  }
  change.setFunction(drop.name.text, nullptr);
  context.apply(change);
}

}  // namespace bennu
