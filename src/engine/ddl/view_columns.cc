#include "engine/ddl/view_columns.h"

#include <memory>
#include <utility>

#include "engine/ddl/column_definition.h"
#include "engine/ddl/streams.h"
#include "sql/binder/resolved_table.h"

namespace bennu {
namespace {

// Returns the hidden key column of the table that will store a view's key column. It reuses a
// suitable column that was added for another view, or else extends the table's key.
ColumnId findOrAddHiddenKeyColumn(const CommandContext& context, SchemaChange& change,
                                  const ResolvedTable& resolved, const Column& column,
                                  const ast::ColumnDefinition& definition) {
  const Position at = definition.column.name.position;
  Table table = *resolved.stored;
  if (!table.options.isMultiTenant)
    context.requireNoTenant(at, "extend the key of a table that is not multi-tenant");
  // Text is stored as VARCHAR, so that views that declare different lengths can share the column.
  const DataType type = column.type.isText() ? TypeId::Varchar : column.type;
  for (const KeyPart& part :
       std::span(table.layout.key).subspan(resolved.lastViewKeyPosition() + 1)) {
    if (table.column(part.column).isHidden && part.type == type &&
        part.isDescending == definition.isDescending)
      return part.column;
  }

  const Column host{.id = table.nextColumnId++, .name = "VIEW_KEY", .type = type, .isHidden = true};
  table.columns.push_back(host);
  extendKey(table, host, definition.isDescending, at);
  syncStreamColumns(change, *change.define(std::move(table)));
  return host.id;
}

}  // namespace

void addViewColumn(const CommandContext& context, SchemaChange& change, Table& view,
                   const ast::ColumnDefinition& definition) {
  const Position at = definition.column.name.position;
  if (definition.isRowTimestamp || definition.isRowTs)
    failAt(at, ErrorCode::RowTimestampOnView, "A view cannot add a ROW_TIMESTAMP or a ROW_TS.");

  // Resolve the view without its WHERE, which may name columns that have not been added yet.
  BindContext binding = context.bindContext(change.catalog());
  binding.skipsConditionOf = view.id;
  ResolvedTable resolved = resolveTable(binding, std::make_shared<const Table>(view));
  Table scratch = resolved.visible;
  requireNoConstraints(definition, "a view");
  Column column = addColumn(context, scratch, definition, definition.isKey);
  if (column.writtenDefault)
    failAt(at, ErrorCode::DefaultNotConstant, "The DEFAULT of a view's column must be constant.");
  column.dynamic = DynamicColumn{.name = fmt::format("#{}.{}", view.id, view.nextColumnId++)};

  if (column.isKey()) {
    column.isNullable &= column.type.isVariableWidth();
    column.dynamic->host = findOrAddHiddenKeyColumn(context, change, resolved, column, definition);
  } else if (!column.isNullable && column.defaultValue.isNull()) {
    failAt(at, ErrorCode::ConstraintViolated,
           "The NOT NULL column {} would be NULL in rows that are written past the view. Give it a "
           "DEFAULT.",
           quoteIfNeeded(column.name));
  } else {
    enableDynamicColumns(change, resolved.stored->id);
  }
  view.as<ViewDefinition>().ownColumns.push_back(std::move(column));
}

// This changes nothing that SQL can see, so the table keeps its DDL timestamp.
void enableDynamicColumns(SchemaChange& change, TableId table) {
  const Table* current = change.catalog().findTable(table);
  if (!current || current->hasDynamicColumns()) return;
  Table updated = *current;
  updated.layout.addValue(dynamicValuesColumn);
  change.replace(std::move(updated));
}

void enableDynamicColumns(Session& session, TableId table) {
  Transaction& transaction = session.transaction();
  if (transaction.catalog().hasChanged(table)) {
    SchemaChange change(transaction.catalog(), SchemaChange::Writers::AreExcluded);
    enableDynamicColumns(change, table);
    return transaction.apply(change);
  }
  StandaloneChange(transaction.resources(), [&](SchemaChange& change) {
    enableDynamicColumns(change, table);
  }).publish();
  transaction.followOwnSchemaChange();
}

}  // namespace bennu
