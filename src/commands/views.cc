#include "commands/views.h"

#include <algorithm>

#include "binder/query_binder.h"
#include "binder/source_binder.h"
#include "common/clock.h"

namespace bennu {
namespace {

std::vector<TablePtr> viewsOn(const Catalog& catalog, const Table& source) {
  std::vector<TablePtr> views;
  for (const auto& [name, view] : catalog.views()) {
    if (std::ranges::count(view->view->sources, source.id) > 0) views.push_back(view);
  }
  return views;
}

// Binds its query, for its columns and sources.
void putView(Catalog& catalog, Table view, Position at) {
  BindContext context{catalog};
  const BoundQuery query = bindView(context, view);
  context.namedSources.erase(view.id);
  view.view->sources.assign(context.namedSources.begin(), context.namedSources.end());

  view.columns.clear();
  std::set<std::string_view> names;
  for (const ResultColumn& column : query.columns) {
    if (!names.insert(column.label).second) {
      failAt(at, ErrorCode::DuplicateColumn, "The view {} would have two columns named {}.",
             view.name.toSql(), quoteIfNeeded(column.label));
    }
    view.columns.push_back({static_cast<ColumnId>(names.size()), column.label,
                            view.options.defaultFamily, column.type, column.isNullable});
  }
  view.lastDdlTime = currentTimeMillis();
  catalog.putView(std::make_shared<const Table>(std::move(view)));
}

}  // namespace

void dropViewsOn(Catalog& catalog, const Table& source, bool cascades, Position at) {
  for (const TablePtr& view : viewsOn(catalog, source)) {
    if (!cascades)
      failAt(at, ErrorCode::ChangeNotAllowed, "The view {} reads {}. Add CASCADE to drop both.",
             view->name.toSql(), source.name.toSql());
    catalog.removeView(view->name);
  }
}

void refreshViewsOn(Catalog& catalog, const Table& source) {
  for (const TablePtr& view : viewsOn(catalog, source)) {
    try {
      putView(catalog, *view, {});
    } catch (const SQLException& error) {
      fail(ErrorCode::ChangeNotAllowed, "The change would break the view {}: {}",
           view->name.toSql(), error.what());
    }
  }
}

void execute(const DefinitionContext& context, const ast::CreateView& create) {
  SchemaChange change = context.beginChange();
  BindContext binding = context.bindContext(change.catalog());
  const Position at = create.name.name.position;
  Table view{.name = binding.qualify(create.name),
             .view = ViewDefinition{create.text, binding.schema}};
  if (!isNameFree(change.catalog(), view.name, at, create.ifNotExists)) return;
  if (!context.binds.empty()) failAt(at, ErrorCode::ValueNotConstant, "A view cannot hold a bind.");

  // Here first, so that an error has its place in the statement.
  BoundQuery query = bindQuery(binding, create.query);
  renameColumns(query, create.columns);
  for (const ast::Name& name : create.columns) view.view->columnNames.push_back(name.text);
  view.id = change.newTableId();
  putView(change.catalog(), std::move(view), at);
  context.publish(change);
}

void execute(const DefinitionContext& context, const ast::DropView& drop) {
  SchemaChange change = context.beginChange();
  const QualifiedName name = context.bindContext(change.catalog()).qualify(drop.name);
  const TablePtr view = change.catalog().findView(name);
  if (!view && drop.ifExists) return;
  if (!view)
    failAt(drop.name.name.position, ErrorCode::TableNotFound, "There is no view {}.", name.toSql());

  dropViewsOn(change.catalog(), *view, drop.cascades, drop.name.name.position);
  change.catalog().removeView(name);
  context.publish(change);
}

}  // namespace bennu
