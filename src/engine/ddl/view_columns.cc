#include "engine/ddl/view_columns.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "engine/ddl/column_definition.h"
#include "engine/ddl/streams.h"
#include "sql/binder/resolved_table.h"

namespace bennu {
namespace {

// Returns whether rows that `view` can see may have values in `host` that were written under
// another name.
bool hasValuesOfDroppedColumn(const Table& table, ColumnId host, const Table& view,
                              const Column& column) {
  return std::ranges::any_of(table.droppedViewKeys, [&](const DroppedViewKey& dropped) {
    const bool sharesRows =
        dropped.tenant.empty() || view.tenant.empty() || dropped.tenant == view.tenant;
    return dropped.host == host && sharesRows && dropped.name != column.name;
  });
}

// Returns the constant that a view's WHERE requires of each column, keyed by where the column is
// stored.
std::map<std::string, ExprPtr> requiredValuesOf(const CommandContext& context,
                                                const Catalog& catalog, const Table& view) {
  BindContext binding = context.session.bindContext(catalog, {});
  const ResolvedTable resolved = resolveTable(binding, std::make_shared<const Table>(view));
  std::map<std::string, ExprPtr> values;
  for (const auto& [id, value] : resolved.fixed) {
    const Column& column = resolved.visible.column(id);
    values[column.dynamic && column.isKey() ? std::to_string(column.dynamic->host)
                                            : identityOf(column)] = value;
  }
  return values;
}

// Returns the hidden key column of the table that will store a view's key column. It reuses a
// suitable column that was added for another view, or else extends the table's key.
ColumnId findOrAddHiddenKeyColumn(const CommandContext& context, SchemaChange& change,
                                  const ResolvedTable& resolved, const Table& view,
                                  const Column& column, const ast::ColumnDefinition& definition) {
  const Position at = definition.column.name.position;
  Table table = *resolved.stored;
  if (!table.options.isMultiTenant)
    context.requireNoTenant(at, "extend the key of a table that is not multi-tenant");
  // No other transaction may give the same hidden column to another view meanwhile.
  change.lockTable(table);
  // Text is stored as VARCHAR, so that views that declare different lengths can share the column.
  const DataType type = column.type.isText() ? TypeId::Varchar : column.type;
  for (const KeyPart& part :
       std::span(table.layout.key).subspan(resolved.lastViewKeyPosition() + 1)) {
    if (table.column(part.column).isHidden && part.type == type &&
        part.isDescending == definition.isDescending &&
        !hasValuesOfDroppedColumn(table, part.column, view, column))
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
    column.dynamic->host =
        findOrAddHiddenKeyColumn(context, change, resolved, view, column, definition);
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

void requireSeparateKeys(const CommandContext& context, const Catalog& catalog, const Table& view,
                         Position at) {
  const auto& definition = view.as<ViewDefinition>();
  std::set<ColumnId> hosts;
  for (const Column& column : definition.ownColumns) {
    if (column.isKey()) hosts.insert(column.dynamic->host);
  }
  if (hosts.empty()) return;

  const std::map<std::string, ExprPtr> required = requiredValuesOf(context, catalog, view);
  const auto isShared = [&](const Column& column) { return hosts.contains(column.dynamic->host); };
  const auto contradicts = [&](const auto& other) {
    const auto own = required.find(other.first);
    return own != required.end() &&
           !own->second->template as<expr::Constant>()->value.isIdenticalTo(
               other.second->template as<expr::Constant>()->value);
  };
  for (const TablePtr& other : catalog.viewsOn(definition.sources.front(), view.tenant)) {
    if (other->id == view.id ||
        std::ranges::none_of(other->as<ViewDefinition>().ownColumns, isShared) ||
        std::ranges::any_of(requiredValuesOf(context, catalog, *other), contradicts))
      continue;
    failAt(at, ErrorCode::ChangeNotAllowed,
           "{} adds a key column too, and the two views could have the same rows. Give each a "
           "WHERE that requires a different value of one column.",
           other->name.toSql());
  }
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
