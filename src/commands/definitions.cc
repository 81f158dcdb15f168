#include "commands/definitions.h"

#include <algorithm>

#include "binder/expression_binder.h"
#include "binder/name_resolution.h"
#include "catalog/system_tables.h"
#include "commands/compiled_statement.h"

namespace bennu {
namespace {

bool readsClock(const Expr& expression) {
  return expression.as<expr::StatementTime>() ||
         std::ranges::any_of(expression.arguments,
                             [](const ExprPtr& each) { return readsClock(*each); });
}

}  // namespace

SchemaChange DefinitionContext::beginChange() const {
  session.requireWritable();
  // Just before CurrentSCN, so that the connection sees what it defines.
  const std::optional<std::int64_t> asOf = session.settings().asOf;
  return SchemaChange(session.engine().tables(), asOf ? std::optional(*asOf - 1) : std::nullopt);
}

void DefinitionContext::publish(SchemaChange& change) const {
  change.publish();
  session.transaction().followOwnSchemaChange();
}

BindContext DefinitionContext::bindContext(const Catalog& catalog) const {
  return session.bindContext(catalog, typesOf(binds));
}

OwnedName DefinitionContext::ownedName(const ast::TableName& name) const {
  const SessionSettings& settings = session.settings();
  return {settings.tenant, {name.schema.value_or(settings.schema), name.name.text}};
}

void DefinitionContext::requireNoTenant(Position at, std::string_view deed, ErrorCode code) const {
  if (!session.settings().tenant.empty())
    failAt(at, code, "A tenant's connection cannot {}.", deed);
}

TablePtr DefinitionContext::findOwnView(const Catalog& catalog, const ast::TableName& name,
                                        bool ifExists) const {
  const OwnedName wanted = ownedName(name);
  const std::optional<Relation> found = findRelation(catalog, wanted);
  if (!found || !found->table->view) {
    if (ifExists) return nullptr;
    failAt(name.name.position, ErrorCode::TableNotFound, "There is no view {}.",
           wanted.name.toSql());
  }
  if (found->name != wanted) requireNoTenant(name.name.position, "change a view that is shared");
  if (const auto asOf = session.settings().asOf; asOf && found->table->definedAt >= *asOf)
    failAt(name.name.position, ErrorCode::Conflict, "{} has been defined since CurrentSCN.",
           wanted.name.toSql());
  return found->table;
}

TypedValue DefinitionContext::evaluate(const ast::Expression& expression, ErrorCode code,
                                       std::string_view what, const Column* column) const {
  const EditionPtr edition = session.engine().tables().current();
  BindContext context = bindContext(edition->catalog);
  ExprPtr bound = bindRowless(context, expression, code, what);
  if (!bound->isFixed() || readsClock(*bound) || !context.earlyQueries.empty()) {
    failAt(expression.position, code, "{} must be constant, and this changes from run to run.",
           what);
  }
  if (column) bound = Typing(context, expression.position).assign(bound, *column);
  RunValues run;
  for (const TypedValue& bind : binds) run.parameters.push_back(bind.value);
  return {bound->type, evaluateOnce(bound, run)};
}

bool isNameFree(const Catalog& catalog, const OwnedName& owned, Position at, bool ifNotExists) {
  const QualifiedName& name = owned.name;
  if (const std::optional<Relation> other = findRelation(catalog, owned)) {
    if (ifNotExists) return false;
    failAt(at, ErrorCode::TableExists, "There is already {} named {}.",
           other->index ? "an index" : "a table or view", name.toSql());
  }
  if (name.schema == systemSchema) {
    failAt(at, ErrorCode::ReadOnlyTable, "The schema {} is read-only.", systemSchema);
  }
  if (name.toString().find(':') != std::string::npos) {
    failAt(at, ErrorCode::IllegalData, "The name {} has a colon, which is not allowed.",
           name.toSql());
  }
  return true;
}

}  // namespace bennu
