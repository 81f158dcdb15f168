#include "engine/commands/session_commands.h"

#include <fmt/ranges.h>

#include "base/common/error.h"
#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/types/calendar.h"
#include "base/types/interval_value.h"
#include "engine/database/known_variables.h"
#include "engine/statement/compiled_statement.h"
#include "sql/parser/parser.h"

namespace bennu {
namespace {

std::string textOfSetting(const CommandContext& context, const ast::Name& setting,
                          const ast::Expression& value) {
  const auto* word = value.as<ast::ColumnName>();
  const TypedValue computed =
      word ? TypedValue{TypeId::Varchar, Value(postgres::swapCase(word->name.text))}
           : context.evaluate(value, ErrorCode::BadProperty, setting.text);
  if (computed.value.isNull())
    failAt(value.position, ErrorCode::BadProperty, "{} cannot be NULL.", setting.text);
  if (computed.type.id == TypeId::Interval && setting.text == "timezone")
    return fmt::to_string(
        static_cast<double>(intervals::decode(computed.value.as<std::string_view>()).microseconds) /
        calendar::microsPerHour);
  if (computed.type.id == TypeId::Boolean)
    return computed.value.as<std::int64_t>() != 0 ? "true" : "false";
  const std::string text =
      postgres::formatText(computed.value, computed.type, postgres::defaultStyle());
  return setting.text == "search_path" ? postgres::quoteIdentifier(text) : text;
}

}  // namespace

void execute(const CommandContext& context, const ast::Setting& setting) try {
  if (setting.name.text == "all") return context.session.resetSettings();
  std::vector<std::string> parts;
  for (const ast::Expression& value : setting.values)
    parts.push_back(textOfSetting(context, setting.name, value));
  context.session.changeSetting(
      setting.name.text,
      parts.empty() ? std::nullopt : std::optional(fmt::to_string(fmt::join(parts, ", "))),
      setting.isLocal);
} catch (const SQLException& error) {
  throw withPosition(error, setting.name.position);
}

std::vector<ResultColumn> settingColumns(const ast::ShowSetting& show) {
  const auto column = [](std::string_view label) {
    return ResultColumn{std::string(label), std::string(label), TypeId::Varchar};
  };
  if (show.name.text == "all") return {column("name"), column("setting"), column("description")};
  const KnownVariable* known = findVariable(show.name.text);
  return {column(known ? known->name : show.name.text)};
}

void showSetting(const Session& session, const ast::ShowSetting& show, RowBuffer& rows) {
  if (show.name.text == "all") {
    for (const auto& [name, value, description] : session.listSettings())
      rows.append(std::array{Value(name), Value(value), Value(description)});
    return;
  }
  const std::optional<std::string> value = session.findSetting(show.name.text);
  if (!value)
    failAs(states::undefinedObject, show.name.position, ErrorCode::BadProperty,
           "There is no setting {}.", text::excerpt(show.name.text));
  rows.append(std::array{Value(*value)});
}

void execute(const CommandContext& context, const ast::Prepare& prepare) {
  constexpr std::size_t maxStatements = 10'000;
  Session& session = context.session;
  if (session.namedStatements().contains(prepare.name.text))
    failAs(states::duplicatePreparedStatement, prepare.name.position, ErrorCode::BadCursor,
           "There is a prepared statement named {} already.", quoteIfNeeded(prepare.name.text));
  if (session.namedStatements().size() >= maxStatements)
    fail(ErrorCode::LimitExceeded, "A connection may have {} prepared statements.", maxStatements);
  const ast::Statement statement = parseStatement(prepare.statement, session.settings().dialect);
  std::vector<DataType> types = prepare.types;
  types.resize(std::max(types.size(), statement.parameterCount),
               {TypeId::Varchar, Domain::Unknown});
  const CatalogVersionPtr version = context.transaction().version();
  BindContext binding = session.bindContext(version->catalog, types);
  binding.mayLockRows = true;
  (void)bindStatement(binding, std::get<ast::DataStatement>(statement.node));
  for (std::size_t i = 0; i < types.size(); ++i)
    types[i] = types[i].isUnknown() ? binding.expectedTypes[i].settled().unconstrained() : types[i];
  session.namedStatements()[prepare.name.text] = {prepare.statement, std::move(types)};
}

void execute(const CommandContext& context, const ast::Deallocate& deallocate) {
  Session& session = context.session;
  const std::optional<ast::Name>& name = deallocate.name;
  const bool wasOfServer =
      session.deallocate &&
      session.deallocate(name ? std::optional(postgres::swapCase(name->text)) : std::nullopt);
  if (!name) return session.namedStatements().clear();
  if (wasOfServer) return;
  (void)findNamedStatement(session, *name);
  session.namedStatements().erase(name->text);
}

const Session::NamedStatement& findNamedStatement(Session& session, const ast::Name& name) {
  const auto found = session.namedStatements().find(name.text);
  if (found == session.namedStatements().end())
    failAs(states::invalidStatementName, name.position, ErrorCode::BadCursor,
           "There is no prepared statement named {}.", quoteIfNeeded(name.text));
  return found->second;
}

std::vector<TypedValue> argumentsOf(const CommandContext& context, const ast::Execute& execute,
                                    std::size_t count) {
  const std::vector<DataType>& types = findNamedStatement(context.session, execute.name).parameters;
  if (execute.arguments.size() != types.size())
    failAt(execute.name.position, ErrorCode::ValueCountMismatch,
           "{} takes {} values, and was given {}.", quoteIfNeeded(execute.name.text), types.size(),
           execute.arguments.size());
  std::vector<TypedValue> values;
  for (std::size_t i = 0; i < count; ++i)
    values.push_back(
        {types[i], context.evaluateNow(execute.arguments[i], "An argument of EXECUTE",
                                       {.name = fmt::format("${}", i + 1), .type = types[i]})});
  return values;
}

}  // namespace bennu
