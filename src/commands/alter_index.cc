// ALTER INDEX and DROP INDEX.
#include "binder/name_resolution.h"
#include "commands/index_building.h"
#include "commands/table_properties.h"
#include "common/near_names.h"

namespace bennu {
namespace {

using Action = ast::AlterIndex::Action;

[[noreturn]] void failNoIndex(const Catalog& catalog, const QualifiedName& name, Position at) {
  std::vector<std::string> known;
  for (const auto& [tableName, table] : catalog.tables()) {
    for (const Index& index : table->indexes) {
      known.push_back(QualifiedName{tableName.schema, index.name}.toSql());
    }
  }
  failAt(at, ErrorCode::IndexNotFound, "There is no index {}.{}", name.toSql(),
         didYouMean(name.toString(), known));
}

// A copy of the index's table. Absent if there is no such index, and IF EXISTS makes that no error.
std::optional<Table> findOwner(const BindContext& binding, const ast::IndexReference& reference) {
  const auto& [index, table, ifExists] = reference;
  QualifiedName name = binding.qualify(index);
  if (table && !index.schema) name.schema = binding.qualify(*table).schema;
  const TablePtr owner = binding.catalog.findTableOfIndex(name);
  if (owner && (!table || owner->name == binding.qualify(*table))) return *owner;
  if (ifExists) return std::nullopt;
  if (table) (void)resolveTable(binding, *table);
  if (!owner) failNoIndex(binding.catalog, name, index.name.position);
  failAt(index.name.position, ErrorCode::IndexNotFound, "{} is an index of {}, not of {}.",
         name.toSql(), owner->name.toSql(), binding.qualify(*table).toSql());
}

void setUse(Index& index, Action action, Position at) {
  if (!index.isComplete()) {
    failAt(at, ErrorCode::BadIndexStateChange, "The index {} is {}, so it lacks entries. {}",
           quoteIfNeeded(index.name), nameOf(index.state),
           index.state == IndexState::Building ? "It becomes usable when its build ends."
                                               : "Only ALTER INDEX ... REBUILD brings it back.");
  }
  index.state = action == Action::Usable ? IndexState::Active : IndexState::Inactive;
}

}  // namespace

void execute(const DefinitionContext& context, const ast::AlterIndex& alter) {
  SchemaChange change = context.beginChange();
  std::optional<Table> table = findOwner(context.bindContext(change.catalog()), alter.target);
  if (!table) return;
  const ast::Name& name = alter.target.index.name;
  applyIndexProperties(context, alter.properties, PropertyMoment::Alteration,
                       *table->findIndex(name.text));

  std::optional<BuildTarget> build;
  switch (alter.action) {
    case Action::None: return;
    case Action::Usable:
    case Action::Unusable: setUse(*table->findIndex(name.text), alter.action, name.position); break;
    case Action::Disable: disableIndex(change, *table, name.text); break;
    case Action::Rebuild: build = startRebuild(change, *table, name.text); break;
  }
  change.stopCommits(*table);
  change.put(std::move(*table));
  build ? publishAndBuild(context, change, *build, alter.isAsync, Leftover::DisabledIndex)
        : context.publish(change);
}

void execute(const DefinitionContext& context, const ast::DropIndex& drop) {
  SchemaChange change = context.beginChange();
  std::optional<Table> table = findOwner(context.bindContext(change.catalog()), drop.target);
  if (!table) return;
  removeIndex(*table, drop.target.index.name.text);
  change.stopCommits(*table);
  change.put(std::move(*table));
  context.publish(change);
}

}  // namespace bennu
