#include "commands/definitions.h"

#include <algorithm>

#include "binder/expression_binder.h"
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
  return SchemaChange(session.engine().tables());
}

void DefinitionContext::publish(SchemaChange& change) const {
  change.publish();
  session.transaction().followOwnSchemaChange();
}

BindContext DefinitionContext::bindContext(const Catalog& catalog) const {
  return {catalog, session.settings().schema, typesOf(binds)};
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

bool isNameFree(const Catalog& catalog, const QualifiedName& name, Position at, bool ifNotExists) {
  const bool isTable = catalog.findTable(name) || catalog.findView(name);
  if (isTable || catalog.findTableOfIndex(name)) {
    if (ifNotExists) return false;
    failAt(at, ErrorCode::TableExists, "There is already {} named {}.",
           isTable ? "a table or view" : "an index", name.toSql());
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
