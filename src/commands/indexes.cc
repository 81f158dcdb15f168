// CREATE INDEX and DROP INDEX.
#include <algorithm>

#include "binder/name_resolution.h"
#include "commands/column_definition.h"
#include "commands/table_properties.h"
#include "common/clock.h"
#include "common/limits.h"
#include "common/near_names.h"
#include "txn/index_build.h"

namespace bennu {
namespace {

void refuseUnsupported(const ast::CreateIndex& create) {
  const auto refuseIf = [&](bool isAsked, std::string_view what) {
    if (isAsked)
      failAt(create.name.position, ErrorCode::NotSupported, "{} is not supported.", what);
  };
  refuseIf(create.isUnique, "A UNIQUE index");
  refuseIf(create.isLocal, "A LOCAL index");
  refuseIf(create.isUncovered, "An UNCOVERED index");
  refuseIf(create.isAsync, "ASYNC");
  refuseIf(create.where.has_value(), "An index with WHERE");
  for (const ast::IndexKey& key : create.keys) {
    refuseIf(!key.expression.as<ast::ColumnName>(), "An index on an expression");
  }
}

Index defineIndex(const Table& table, const ast::CreateIndex& create) {
  Index index{.name = create.name.text,
              .layout = {.saltBuckets = table.layout.saltBuckets},
              .indexedColumns = create.keys.size(),
              .lastDdlTime = currentTimeMillis()};
  RowLayout& layout = index.layout;
  for (const ast::IndexKey& key : create.keys) {
    const Column column = resolveColumn(table, *key.expression.as<ast::ColumnName>());
    if (layout.holds(column.id)) {
      failAt(key.expression.position, ErrorCode::DuplicateColumn, "The index names {} twice.",
             quoteIfNeeded(column.name));
    }
    appendKeyColumn(layout, column, key.isDescending, key.expression.position);
  }
  for (const KeyPart& part : table.layout.key) {
    if (!layout.holds(part.column)) layout.key.push_back(part);
  }
  for (const ast::ColumnName& name : create.included) {
    const ColumnId column = resolveColumn(table, name).id;
    if (!layout.holds(column))
      layout.values.insert(std::ranges::lower_bound(layout.values, column), column);
  }
  return index;
}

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

}  // namespace

void execute(const DefinitionContext& context, const ast::CreateIndex& create) {
  refuseUnsupported(create);
  SchemaChange change = context.beginChange();
  Table table = *resolveUserTable(context.bindContext(change.catalog()), create.table);
  const Position at = create.name.position;
  if (!isNameFree(change.catalog(), {table.name.schema, create.name.text}, at, create.ifNotExists))
    return;
  if (table.indexes.size() >= limits::indexesPerTable) {
    failAt(at, ErrorCode::TooManyIndexes, "A table has at most {} indexes.",
           limits::indexesPerTable);
  }
  Index index = defineIndex(table, create);
  applyIndexProperties(context, create.properties, index);
  checkSplitPoints(context, create.splitPoints);

  index.layout.store = change.newStore(table);
  change.stopCommits(table);
  buildIndex(context.session.engine().tables().storage(), *change.draft(), table, index,
             context.cancellation);
  table.indexes.push_back(std::move(index));
  change.put(std::move(table));
  context.publish(change);
}

void execute(const DefinitionContext& context, const ast::DropIndex& drop) {
  SchemaChange change = context.beginChange();
  const BindContext binding = context.bindContext(change.catalog());
  QualifiedName name = binding.qualify(drop.index);
  if (drop.table && !drop.index.schema) name.schema = binding.qualify(*drop.table).schema;
  const TablePtr owner = change.catalog().findTableOfIndex(name);
  const bool isOnNamedTable = owner && (!drop.table || owner->name == binding.qualify(*drop.table));
  if (!isOnNamedTable && drop.ifExists) return;
  if (drop.table) (void)resolveTable(binding, *drop.table);
  if (!owner) failNoIndex(change.catalog(), name, drop.index.name.position);
  if (!isOnNamedTable) {
    failAt(drop.index.name.position, ErrorCode::IndexNotFound, "{} is an index of {}, not of {}.",
           name.toSql(), owner->name.toSql(), binding.qualify(*drop.table).toSql());
  }
  Table table = *owner;
  std::erase_if(table.indexes, [&](const Index& index) { return index.name == name.name; });
  change.stopCommits(table);
  change.put(std::move(table));
  context.publish(change);
}

}  // namespace bennu
