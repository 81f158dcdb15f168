#include "engine/statement/command_context.h"

#include <algorithm>
#include <filesystem>

#include "engine/statement/compiled_statement.h"
#include "execution/copy/glob.h"
#include "sql/binder/expression_binder.h"
#include "sql/binder/name_resolution.h"
#include "storage/constraints/reference_rules.h"

namespace bennu {
namespace {

// Phoenix's dialect puts tables in a schema that has not been created.
bool hasTablesIn(const Catalog& catalog, const std::string& schema) {
  // NOLINTNEXTLINE(readability-use-anyofallof): the map is no std::ranges::range.
  for (const auto& [name, table] : catalog.tables()) {
    if (name.schema == schema) return true;
  }
  return false;
}

}  // namespace
namespace {

bool readsClock(const Expr& expression) {
  return expression.as<expr::StatementTime>() ||
         std::ranges::any_of(expression.arguments,
                             [](const ExprPtr& each) { return readsClock(*each); });
}

TypedValue evaluateFixed(const CommandContext& definition, const ast::Expression& expression,
                         ErrorCode code, std::string_view what, const Column* column,
                         bool mayReadClock) {
  const CatalogVersionPtr version = definition.transaction().catalog().latest();
  BindContext context = definition.bindContext(version->catalog);
  ExprPtr bound = bindRowless(context, expression, code, what);
  if (!bound->isFixed() || (readsClock(*bound) && !mayReadClock) || !context.initPlans.empty()) {
    failAt(expression.position, code, "{} must be constant, and this changes from run to run.",
           what);
  }
  if (column) bound = Typing(context, expression.position).assign(bound, *column);
  RunValues run{.statementTime = definition.session.transaction().time(),
                .transactionStart = definition.session.block().startTime()};
  for (const TypedValue& bind : definition.binds) run.parameters.push_back(bind.value);
  return {bound->type.settled(), evaluateOnce(bound, run)};
}

}  // namespace

SchemaChange CommandContext::beginChange() const {
  session.requireWritable();
  // The change is dated just before CurrentSCN, so that the connection can see what it defines.
  const std::optional<std::int64_t> asOf = session.settings().asOf;
  return {transaction().catalog(),
          isImmediate ? SchemaChange::Writers::Continue : SchemaChange::Writers::AreExcluded,
          asOf ? std::optional(*asOf - 1) : std::nullopt};
}

void CommandContext::apply(SchemaChange& change) const {
  for (const TableId table : change.changedTables())
    requireValidForeignKeys(change.catalog(), table);
  transaction().apply(change);
}

void CommandContext::afterCommit(std::function<void(Session& session)> action) const {
  transaction().catalog().afterCommit([&owner = session, action = std::move(action)] {
    try {
      action(owner);
    } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch): the commit has succeeded.
    }
  });
}

BindContext CommandContext::bindContext(const Catalog& catalog) const {
  return session.bindContext(catalog, typesOf(binds));
}

OwnedName CommandContext::ownedName(const ast::TableName& name) const {
  return {session.settings().tenant, {name.schema ? *name.schema : schema(), name.name.text}};
}

std::string CommandContext::schema() const {
  return session.schemaIn(transaction().catalog().latest()->catalog);
}

ObjectDetails CommandContext::detailsOfNew(const Catalog& catalog, const QualifiedName& name,
                                           Position at) const {
  if (name.schema == postgres::catalogSchema)
    failAt(at, ErrorCode::SchemaNotFound,
           "Nothing can be created in pg_catalog. Name a schema, or set search_path.");
  const bool exists = name.schema.empty() || name.schema == temporarySchema ||
                      catalog.schemas().contains(name.schema);
  if (!exists && session.isPostgres() && !hasTablesIn(catalog, name.schema))
    failAt(at, ErrorCode::SchemaNotFound, "No schema {} has been created.",
           quoteIfNeeded(name.schema));
  requirePrivilegesOnSchema(bindContext(catalog), name.schema, privileges::create, at);
  const Principal& principal = session.settings().principal;
  return {.owner = principal.hasDefaultPrivileges ? "" : principal.user};
}

void CommandContext::requireDefaultPrivileges(Position at, std::string_view what) const {
  const Principal& principal = session.settings().principal;
  if (!principal.hasDefaultPrivileges)
    failAt(at, ErrorCode::NotPrivileged, "The user {} has only what is granted, and cannot run {}.",
           principal.user, what);
}

void CommandContext::requireNoTenant(Position at, std::string_view action, ErrorCode code) const {
  if (!session.settings().tenant.empty())
    failAt(at, code, "A tenant's connection cannot {}.", action);
}

void CommandContext::requirePrivilege(Position at, std::string_view what) const {
  if (!session.settings().principal.isPrivileged)
    failAt(at, ErrorCode::NotPrivileged, "{} needs a privileged connection.", what);
}

TablePtr CommandContext::findOwnView(const Catalog& catalog, const ast::TableName& name,
                                     bool ifExists) const {
  const BindContext binding = bindContext(catalog);
  const OwnedName wanted =
      session.isPostgres() ? OwnedName{binding.tenant, binding.qualify(name)} : ownedName(name);
  const std::optional<Relation> found = findRelation(catalog, wanted);
  if (!found || !found->table->is<ViewDefinition>()) {
    if (ifExists) return nullptr;
    failAt(name.name.position, ErrorCode::TableNotFound, "There is no view {}.",
           wanted.name.toSql());
  }
  requirePrivileges(binding, *found, ownership, name.name.position);
  if (found->name != wanted) requireNoTenant(name.name.position, "change a view that is shared");
  if (const auto asOf = session.settings().asOf; asOf && found->table->definedAt >= *asOf)
    failAt(name.name.position, ErrorCode::Conflict, "{} has been defined since CurrentSCN.",
           wanted.name.toSql());
  return found->table;
}

TypedValue CommandContext::evaluate(const ast::Expression& expression, ErrorCode code,
                                    std::string_view what, const Column* column) const {
  return evaluateFixed(*this, expression, code, what, column, /*mayReadClock=*/false);
}

Value CommandContext::evaluateNow(const ast::Expression& expression, std::string_view what,
                                  const Column& column) const {
  return evaluateFixed(*this, expression, ErrorCode::ValueNotConstant, what, &column,
                       /*mayReadClock=*/true)
      .value;
}

std::string CommandContext::evaluatePath(const ast::Expression& expression,
                                         std::string_view what) const {
  requirePrivilege(expression.position, fmt::format("A path in {}", what));
  const Value value =
      evaluateNow(expression, what, {.name = std::string(what), .type = TypeId::Varchar});
  return absolutePathOf(value.isNull() ? "" : value.as<std::string_view>(), what,
                        expression.position);
}

Table CommandContext::tableToAlter(const Catalog& catalog, const ast::TableName& name,
                                   bool mayBeStream) const {
  const Position at = name.name.position;
  requireNoTenant(at, "alter a table");
  const TablePtr table = resolveUserTable(bindContext(catalog), name);
  if (table->is<StreamDefinition>() && !mayBeStream)
    failAt(at, ErrorCode::ReadOnlyTable, "{} is a change stream, and only its TTL can change.",
           table->name.toSql());
  if (const auto asOf = session.settings().asOf; asOf && table->definedAt >= *asOf)
    failAt(at, ErrorCode::Conflict, "{} has been altered since CurrentSCN.", table->name.toSql());
  return *table;
}

void CommandContext::requireScnNotInPast(Position at) const {
  if (session.settings().asOf.value_or(INT64_MAX) > session.engine().catalogManager().clock().now())
    return;
  failAt(at, ErrorCode::Conflict,
         "With a CurrentSCN in the past, this would lose the rows that were written since.");
}

void CommandContext::requireRowsMayBeDropped(const Table& table, Position at) const {
  requireScnNotInPast(at);
  if (table.is<StreamDefinition>() || table.streamId != 0)
    failAt(at, ErrorCode::ChangeNotAllowed,
           "The readers of a change stream would miss this. Use DELETE, or DROP CDC first.");
  if (table.is<ExternalTable>())
    failAt(at, ErrorCode::ReadOnlyTable, "{} is external, and its files are not Bennu's to delete.",
           table.name.toSql());
}

}  // namespace bennu
