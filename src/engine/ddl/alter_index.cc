// ALTER INDEX and DROP INDEX.
#include "base/common/name_suggestions.h"
#include "base/common/postgres_states.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/index_building.h"
#include "engine/ddl/table_properties.h"
#include "sql/binder/name_resolution.h"

namespace bennu {
namespace {

using Action = ast::AlterIndex::Action;

[[noreturn]] void failNoIndex(const Catalog& catalog, const OwnedName& name, Position at) {
  std::vector<std::string> known;
  for (const Relation& relation : relationsSeenBy(catalog, name.tenant)) {
    if (relation.index) known.push_back(relation.name.name.toSql());
  }
  failAt(at, ErrorCode::IndexNotFound, "There is no index {}.{}", name.name.toSql(),
         didYouMean(name.name.toString(), known));
}

// Returns nullopt if there is no such index and the statement has IF EXISTS.
std::optional<Relation> findIndex(const CommandContext& context, const Catalog& catalog,
                                  const ast::IndexReference& reference) {
  const auto& [index, table, ifExists] = reference;
  const BindContext binding = context.bindContext(catalog);
  OwnedName name = context.ownedName(index);
  if (!index.schema) name.name.schema = binding.qualify(table ? *table : index).schema;
  std::optional<Relation> found = findRelation(catalog, name);
  if (found && !found->index) found.reset();
  if (found && (!table || found->indexedName() == binding.qualify(*table))) {
    requirePrivileges(binding, *found, ownership, index.name.position);
    if (found->name != name)
      context.requireNoTenant(index.name.position, "change an index that is shared");
    return found;
  }

  if (ifExists) return std::nullopt;
  if (table) (void)resolveTableOrView(binding, *table);
  if (!found) failNoIndex(catalog, name, index.name.position);
  failAt(index.name.position, ErrorCode::IndexNotFound, "{} is an index of {}, not of {}.",
         name.name.toSql(), found->indexedName().toSql(), binding.qualify(*table).toSql());
}

void requireNoConstraint(const Relation& found, const ast::IndexReference& reference) {
  if (!found.index->isConstraint) return;
  failAs(states::dependentObjectsStillExist, reference.index.name.position,
         ErrorCode::ChangeNotAllowed,
         "{} enforces a UNIQUE constraint. Remove it with ALTER TABLE {} DROP CONSTRAINT.",
         found.name.name.toSql(), found.table->name.toSql());
}

void setUse(Index& index, Action action, Position at) {
  if (!index.isComplete()) {
    failAt(at, ErrorCode::BadIndexStateChange, "The index {} is {}, so it lacks entries. {}",
           quoteIfNeeded(index.visibleName()), nameOf(index.state),
           index.state == IndexState::Building ? "It becomes usable when its build ends."
                                               : "Only ALTER INDEX ... REBUILD brings it back.");
  }
  index.state = action == Action::Usable ? IndexState::Active : IndexState::Inactive;
}

}  // namespace

void execute(const CommandContext& context, const ast::AlterIndex& alter) {
  SchemaChange change = context.beginChange();
  const std::optional<Relation> found = findIndex(context, change.catalog(), alter.target);
  if (!found) return;
  Table table = *found->table;
  const std::string& name = found->index->name;
  applyIndexProperties(context, alter.properties, PropertyMoment::Alteration,
                       *table.findIndex(name));

  std::optional<BuildTarget> build;
  switch (alter.action) {
    case Action::None: return;
    case Action::Usable:
    case Action::Unusable:
      setUse(*table.findIndex(name), alter.action, alter.target.index.name.position);
      break;
    case Action::Disable:
      requireNoConstraint(*found, alter.target);
      disableIndex(change, table, name);
      break;
    case Action::Rebuild: build = startRebuild(change, table, name); break;
  }
  change.put(std::move(table));
  build ? applyAndBuild(context, change, *build, alter.isAsync, OnBuildFailure::DisableIndex)
        : context.apply(change);
}

void execute(const CommandContext& context, const ast::DropIndex& drop) {
  SchemaChange change = context.beginChange();
  for (const ast::IndexReference& target : drop.targets) {
    const std::optional<Relation> found = findIndex(context, change.catalog(), target);
    if (!found) continue;
    Table table = *found->table;
    requireNoConstraint(*found, target);
    removeIndex(table, found->index->name);
    change.put(std::move(table));
  }
  if (!change.changedTables().empty()) context.apply(change);
}

}  // namespace bennu
