// Renames constraints and indexes.
#include "base/common/error.h"
#include "engine/ddl/alter_table.h"
#include "engine/ddl/constraints.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/sequences.h"
#include "sql/binder/name_resolution.h"

namespace bennu {

void execute(const CommandContext& context, const ast::RenameConstraint& rename) {
  SchemaChange change = context.beginChange();
  Table table = beginAltering(context, change, rename.table);
  if (!hasConstraint(change.catalog(), table, rename.name.text))
    failNoConstraint(table, rename.name);
  requireFreeConstraintName(change.catalog(), table, rename.newName);
  if (!table.hasRowId() && table.primaryKeyName() == rename.name.text)
    table.keyName = rename.newName.text;
  for (CheckConstraint& check : table.checks)
    check.name = check.name == rename.name.text ? rename.newName.text : check.name;
  for (ForeignKey& key : table.foreignKeys)
    key.name = key.name == rename.name.text ? rename.newName.text : key.name;
  if (Index* index = table.findIndex(rename.name.text); index && index->isConstraint) {
    requireFreeName(change.catalog(), {"", {table.name.schema, rename.newName.text}},
                    rename.newName.position);
    index->name = rename.newName.text;
  }
  change.put(std::move(table));
  context.apply(change);
}

void execute(const CommandContext& context, const ast::RenameObject& rename) {
  if (!rename.isIndex) return renameSequence(context, rename);
  const Position at = rename.name.name.position;
  context.requireNoTenant(at, "rename an index");
  SchemaChange change = context.beginChange();
  const BindContext binding = context.bindContext(change.catalog());
  const QualifiedName name = binding.qualify(rename.name);
  const std::optional<Relation> found = findRelation(change.catalog(), {"", name});
  if (!found || !found->index) {
    // PostgreSQL shows a primary key as an index.
    for (const auto& [tableName, table] : change.catalog().tables()) {
      if (tableName.schema == name.schema && table->is<BaseTable>() && !table->hasRowId() &&
          table->primaryKeyName() == name.name)
        return execute(context,
                       ast::RenameConstraint{
                           {name.schema, {tableName.name, at}}, rename.name.name, rename.newName});
    }
    if (rename.ifExists) return;
    failAt(at, ErrorCode::IndexNotFound, "There is no index {}.", name.toSql());
  }
  requirePrivileges(binding, *found, ownership, at);
  if (found->index->view || found->index->state == IndexState::Building)
    failAt(at, ErrorCode::NotSupported,
           "An index of a view, or one that is being built, cannot be renamed.");
  requireFreeName(change.catalog(), {"", {name.schema, rename.newName.text}},
                  rename.newName.position);
  if (found->index->isConstraint)
    requireFreeConstraintName(change.catalog(), *found->table, rename.newName);
  Table table = *found->table;
  table.findIndex(name.name)->name = rename.newName.text;
  change.put(std::move(table));
  context.apply(change);
}

}  // namespace bennu
