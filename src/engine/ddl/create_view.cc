// CREATE VIEW, ALTER VIEW ... AS and DROP VIEW.

#include <algorithm>
#include <utility>

#include "engine/ddl/column_definition.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/table_properties.h"
#include "engine/ddl/view_columns.h"
#include "engine/ddl/views.h"
#include "sql/binder/catalog_sources.h"
#include "sql/binder/expression_binder.h"
#include "sql/binder/name_resolution.h"
#include "sql/binder/query_binder.h"
#include "sql/binder/resolved_table.h"
#include "sql/binder/source_binder.h"
#include "sql/parser/parser.h"
#include "storage/codec/mapped_row.h"

namespace bennu {
namespace {

void defineMappedView(const CommandContext& context, const ast::CreateView& create, Table& view) {
  const Position at = create.name.name.position;
  context.requireNoTenant(at, "map a directory");
  const ast::PrimaryKey key = declaredKey(create.columns, create.primaryKeys);
  if (key.columns.empty()) {
    failAt(at, ErrorCode::NotSupported,
           "A view needs AS and a query, or else columns, a PRIMARY KEY and SOURCE = 'directory'.");
  }
  for (const ast::ColumnDefinition& column : create.columns) requireNoConstraints(column, "a view");
  defineColumns(context, view, create.columns, key);
  if (view.rowTimestampColumn != 0 || view.rowTsColumn != 0)
    failAt(at, ErrorCode::RowTimestampOnView, "A view cannot have a ROW_TIMESTAMP or a ROW_TS.");
  for (const Column& column : view.columns) {
    const std::optional<std::size_t> position = view.layout.keyPosition(column.id);
    if (mapped::canHave(column.type) && column.defaultText.empty() &&
        !(position && view.layout.key[*position].isDescending))
      continue;
    failAt(at, ErrorCode::NotSupported,
           "{} cannot be mapped. A column must be text, binary, a whole or floating number, a "
           "BOOLEAN or a DATE, with no DESC or DEFAULT.",
           quoteIfNeeded(column.name));
  }

  const Mapping& mapping =
      view.as<ViewDefinition>().mapping.emplace(mappingOf(context, create.properties, view));
  if (mapping.directory.empty())
    failAt(at, ErrorCode::BadProperty, "A view with no query needs SOURCE = 'directory'.");
  (void)context.session.engine().catalogManager().foreignStores().open(mapping.directory,
                                                                       mapping.family);
  view.as<ViewDefinition>().kind = ViewDefinition::Kind::Mapped;
}

// Returns the columns that the view adds. Its key columns are rearranged into key order, and the
// other columns keep their positions.
std::vector<ast::ColumnDefinition> ownColumnsOf(const ast::CreateView& create) {
  const ast::PrimaryKey key = declaredKey(create.columns, create.primaryKeys);
  const std::vector<std::size_t> inKeyOrder = findKeyColumns(key, create.columns);
  std::vector<std::size_t> positions = inKeyOrder;
  std::ranges::sort(positions);
  std::vector<ast::ColumnDefinition> columns = create.columns;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    ast::ColumnDefinition& column = columns[positions[i]] = create.columns[inKeyOrder[i]];
    column.isKey = true;
    column.isDescending = key.columns[i].isDescending;
    column.isRowTimestamp |= key.columns[i].isRowTimestamp;
  }
  return columns;
}

void defineQueryView(const CommandContext& context, SchemaChange& change,
                     const ast::CreateView& create, Table& view) {
  const Position at = create.name.name.position;
  if (!context.binds.empty()) failAt(at, ErrorCode::ValueNotConstant, "A view cannot hold a bind.");
  ignoreViewProperties(context, create.properties);
  BindContext binding = context.bindContext(change.catalog());
  TablePtr shared = create.columnNames.empty() ? sharedSourceOf(binding, *create.query) : nullptr;
  // A view that shares rows takes writes, so it must not give its creator a way round the table's
  // privileges.
  constexpr Privileges writes = privileges::insert | privileges::update | privileges::remove;
  if (shared && (binding.principal.privilegesOn(shared->details) & writes) != writes)
    shared = nullptr;
  if (binding.isPostgres() && create.query->where &&
      !findColumnName(*create.query->where, binding.dialect))
    shared = nullptr;
  const auto requirePermanent = [&](const Table* source) {
    if (source && source->temporary)
      failAt(at, ErrorCode::NotSupported, "A view cannot read the temporary table {}.",
             quoteIfNeeded(source->name.name));
  };
  requirePermanent(shared.get());
  view.as<ViewDefinition>().sharesRows = shared != nullptr;
  if (view.as<ViewDefinition>().sharesRows) {
    for (const ast::ColumnDefinition& column : ownColumnsOf(create))
      addViewColumn(context, change, view, column);
  } else if (!create.columns.empty() || !create.primaryKeys.empty()) {
    failAt(at, ErrorCode::NotSupported,
           "A view can add columns only to SELECT * of one table or updatable view, with a WHERE "
           "that has no subquery.");
  }
  // Bind the query here first, so that an error's position refers to the CREATE VIEW statement.
  if (create.columns.empty()) {
    BoundQuery query = bindQuery(binding, *create.query);
    renameColumns(binding, query, create.columnNames);
    for (const TableId source : binding.namedSources)
      requirePermanent(change.catalog().findTable(source));
  }
  for (const ast::Name& name : create.columnNames)
    view.as<ViewDefinition>().columnNames.push_back(name.text);
  view = describeView(context, change.catalog(), std::move(view));
  requireSeparateKeys(context, change.catalog(), view, at);
}

// Throws ChangeNotAllowed if the view cannot take a new query. Its own columns, its indexes and the
// views that share its rows all depend on the rows that the old query selects.
void requireReplaceable(const Catalog& catalog, const TablePtr& view, Position at) {
  const auto refuse = [&](std::string_view reason) {
    failAt(at, ErrorCode::ChangeNotAllowed, "The view {} cannot take another query, as {}.",
           view->name.toSql(), reason);
  };
  if (view->as<ViewDefinition>().mapping) refuse("it maps a directory");
  if (!view->as<ViewDefinition>().sharesRows) return;
  if (!view->as<ViewDefinition>().ownColumns.empty()) refuse("it has columns of its own");
  for (const Index& index : storedTableOf(catalog, view, at)->indexes) {
    if (index.view && index.view->id == view->id)
      refuse("it has the index " + quoteIfNeeded(index.visibleName()));
  }
  for (const TablePtr& other : catalog.viewsOn(view->id)) {
    if (other->as<ViewDefinition>().sharesRows)
      refuse("the view " + other->name.toSql() + " shares its rows");
  }
}

// In PostgreSQL's dialect, each table is qualified, so that the view does not depend on a search
// path.
std::string textToStore(const CommandContext& context, const Catalog& catalog,
                        const ast::CreateView& create) {
  const BindContext binding = context.bindContext(catalog);
  if (!binding.isPostgres() || !create.query) return create.text;
  return qualifyTablesIn(create.text, binding.dialect, [&](const ast::TableName& name) {
    return isCatalogSource(binding, name)
               ? ""
               : postgres::quoteIdentifier(postgres::shownSchema(binding.qualify(name).schema)) +
                     '.';
  });
}

// A view that replaces another also gets a new id, so a view that shares rows always has a higher
// id than its source.
Table makeView(const CommandContext& context, SchemaChange& change, const ast::CreateView& create) {
  const OwnedName name = context.ownedName(create.name);

  Table view{
      .id = change.newId(),
      .name = name.name,
      .kind = ViewDefinition{.text = textToStore(context, change.catalog(), create),
                             .schema = context.schema(),
                             .dialect = context.session.settings().dialect},
      .tenant = name.tenant,
      .details = context.detailsOfNew(change.catalog(), name.name, create.name.name.position)};
  create.query ? defineQueryView(context, change, create, view)
               : defineMappedView(context, create, view);
  return view;
}

}  // namespace

void execute(const CommandContext& context, const ast::CreateView& create) {
  SchemaChange change = context.beginChange();
  if (!isNameFree(change.catalog(), context.ownedName(create.name), create.name.name.position,
                  create.ifNotExists))
    return;
  change.define(makeView(context, change, create));
  context.apply(change);
}

void execute(const CommandContext& context, const ast::RedefineView& redefine) {
  const ast::CreateView& create = redefine.definition;
  const Position at = create.name.name.position;
  SchemaChange change = context.beginChange();
  const TablePtr before = context.findOwnView(change.catalog(), create.name, redefine.mayBeNew);
  if (!before) {
    requireFreeName(change.catalog(), context.ownedName(create.name), at);
    change.define(makeView(context, change, create));
    return context.apply(change);
  }
  requireReplaceable(change.catalog(), before, at);
  const std::vector<TablePtr> readers = change.catalog().viewsOn(before->id);
  Table view = makeView(context, change, create);
  view.details = before->details;
  if (std::ranges::count(view.as<ViewDefinition>().sources, before->id) > 0)
    failAt(at, ErrorCode::ChangeNotAllowed, "The view {} would read itself.", view.name.toSql());
  change.define(std::move(view));
  for (const TablePtr& reader : readers)
    refreshView(context, change, reader, {.allowsOtherSources = true});
  context.apply(change);
}

void execute(const CommandContext& context, const ast::DropView& drop) {
  SchemaChange change = context.beginChange();
  std::vector<TablePtr> views;
  for (const ast::TableName& name : drop.names) {
    if (TablePtr view = context.findOwnView(change.catalog(), name, drop.ifExists))
      views.push_back(std::move(view));
  }
  if (views.empty()) return;
  // A view that reads another has more sources, and must go first.
  std::ranges::sort(views, std::greater(),
                    [](const TablePtr& view) { return view->as<ViewDefinition>().sources.size(); });
  for (const TablePtr& view : views) {
    if (!change.catalog().findView(view->ownedName())) continue;
    dropViewsOn(change, *view, drop.cascades, drop.names.front().name.position);
    dropView(change, *view);
  }
  context.apply(change);
  if (std::ranges::any_of(views, [](const TablePtr& view) {
        return view->as<ViewDefinition>().mapping.has_value();
      }))
    context.afterCommit(
        [](Session& session) { session.engine().catalogManager().foreignStores().closeAll(); });
}

}  // namespace bennu
