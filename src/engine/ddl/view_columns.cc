#include "engine/ddl/view_columns.h"

#include <memory>
#include <utility>

#include "engine/ddl/column_definition.h"
#include "engine/ddl/streams.h"
#include "sql/binder/resolved_table.h"

namespace bennu {
namespace {

// The hidden key column of the table that takes it: one that another view has left free, or a new
// one.
ColumnId findHost(const DefinitionContext& context, SchemaChange& change, const ShownTable& shown,
                  const Column& column, const ast::ColumnDefinition& definition) {
  const Position at = definition.column.name.position;
  Table table = *shown.stored;
  if (!table.options.isMultiTenant)
    context.requireNoTenant(at, "extend the key of a table that is not multi-tenant");
  // Views that choose other lengths can then share one.
  const DataType type = column.type.isText() ? TypeId::Varchar : column.type;
  for (const KeyPart& part :
       std::span(table.layout.key).subspan(shown.lastLodgedKeyPosition() + 1)) {
    if (table.column(part.column).isHidden && part.type == type &&
        part.isDescending == definition.isDescending)
      return part.column;
  }

  const Column host{.id = table.nextColumnId++, .name = "VIEW_KEY", .type = type, .isHidden = true};
  table.columns.push_back(host);
  extendKey(table, host, definition.isDescending, at);
  change.stopCommits(table);
  followSource(change, *change.define(std::move(table)));
  return host.id;
}

}  // namespace

void addViewColumn(const DefinitionContext& context, SchemaChange& change, Table& view,
                   const ast::ColumnDefinition& definition) {
  const Position at = definition.column.name.position;
  if (definition.isRowTimestamp || definition.isRowTs)
    failAt(at, ErrorCode::RowTimestampOnView, "A view cannot add a ROW_TIMESTAMP or a ROW_TS.");

  // Without its WHERE, which may name columns that are still to come.
  BindContext binding = context.bindContext(change.catalog());
  binding.skipsConditionOf = view.id;
  ShownTable shown = show(binding, std::make_shared<const Table>(view));
  Table scratch = shown.seen;
  Column column = addColumn(context, scratch, definition, definition.isKey);
  column.lodging = Lodging{.name = fmt::format("#{}.{}", view.id, view.nextColumnId++)};

  if (column.isKey()) {
    column.isNullable &= column.type.isVariableWidth();
    column.lodging->host = findHost(context, change, shown, column, definition);
  } else if (!column.isNullable && column.defaultValue.isNull()) {
    failAt(at, ErrorCode::ConstraintViolated,
           "The NOT NULL column {} would be NULL in rows that are written past the view. Give it a "
           "DEFAULT.",
           quoteIfNeeded(column.name));
  } else {
    makeRoomForExtras(change, shown.stored->id);
  }
  view.view->ownColumns.push_back(std::move(column));
}

// Nothing that SQL can see changes, so the table is not stamped.
void makeRoomForExtras(SchemaChange& change, TableId table) {
  const Table* current = change.catalog().findTable(table);
  if (!current || current->hasExtras()) return;
  Table roomy = *current;
  roomy.layout.addValue(extrasColumn);
  change.stopCommits(roomy);
  change.catalog().put(std::make_shared<const Table>(std::move(roomy)));
}

void makeRoomForExtras(Session& session, TableId table) {
  SchemaChange change(session.engine().tables());
  makeRoomForExtras(change, table);
  change.publish();
  session.transaction().followOwnSchemaChange();
}

}  // namespace bennu
