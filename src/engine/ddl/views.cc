#include "engine/ddl/views.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/common/postgres_states.h"
#include "sql/binder/name_uses.h"
#include "sql/binder/resolved_table.h"
#include "sql/binder/source_binder.h"
#include "sql/binder/stored_expression_binder.h"

namespace bennu {
namespace {

void describeSharedRows(BindContext& binding, Table& view) {
  ResolvedTable resolved = resolveTable(binding, std::make_shared<const Table>(view));
  std::erase_if(resolved.visible.columns,
                [](const Column& column) { return column.storedExpression.has_value(); });
  view.columns = std::move(resolved.visible.columns);
  view.layout = {.key = std::move(resolved.visible.layout.key)};
  view.options = resolved.visible.options;
  view.rowTimestampColumn = resolved.visible.rowTimestampColumn;
  view.as<ViewDefinition>().kind =
      resolved.isWritable ? ViewDefinition::Kind::Updatable : ViewDefinition::Kind::ReadOnly;
}

void describeQuery(BindContext& binding, Table& view) {
  const std::vector<Column> earlier = std::exchange(view.columns, {});
  std::set<std::string> names;
  for (const ResultColumn& column : bindView(binding, view).columns) {
    if (!names.insert(column.label).second) {
      fail(ErrorCode::DuplicateColumn, "The view {} would have two columns named {}.",
           view.name.toSql(), quoteIfNeeded(column.label));
    }
    view.columns.push_back({static_cast<ColumnId>(names.size()), column.label,
                            view.options.defaultFamily, column.type.settled(), column.isNullable});
    if (const auto same = std::ranges::find(earlier, column.label, &Column::name);
        same != earlier.end())
      view.columns.back().comment = same->comment;
  }
}

BindContext bindingFor(const CommandContext& context, const Catalog& catalog) {
  return context.session.bindContext(catalog, {});
}

NameUses nameUsesOf(const CommandContext& context, const Catalog& catalog, const Table& view) {
  NameUses uses;
  BindContext binding = bindingFor(context, catalog);
  binding.nameUses = &uses;
  (void)bindView(binding, view);
  return uses;
}

bool hasSameRows(const CommandContext& context, const Catalog& before, const Catalog& after,
                 const TablePtr& view) {
  if (!view->as<ViewDefinition>().sharesRows)
    return nameUsesOf(context, before, *view).meanTheSameAs(nameUsesOf(context, after, *view));
  const auto conditionIn = [&](const Catalog& catalog) {
    BindContext binding = bindingFor(context, catalog);
    return makeAnd(resolveTable(binding, view).conditions);
  };
  return isSameExpr(*conditionIn(before), *conditionIn(after));
}

bool meansTheSame(const Catalog& catalog, const Table& table,
                  const std::optional<StoredExpression>& storedExpression, bool isCondition) {
  try {
    return !storedExpression ||
           isSameExpr(*storedExpression->bound,
                      *rebind(catalog, table, *storedExpression, isCondition).bound);
  } catch (const SQLException&) {
    return false;
  }
}

}  // namespace

Table describeView(const CommandContext& context, const Catalog& catalog, Table view) {
  BindContext binding = bindingFor(context, catalog);
  view.as<ViewDefinition>().sharesRows ? describeSharedRows(binding, view)
                                       : describeQuery(binding, view);
  binding.namedSources.erase(view.id);
  view.as<ViewDefinition>().sources.assign(binding.namedSources.begin(),
                                           binding.namedSources.end());
  return view;
}

TablePtr storedTableOf(const Catalog& catalog, const TablePtr& tableOrView, Position at) {
  if (!tableOrView->is<ViewDefinition>()) return tableOrView;
  if (!tableOrView->as<ViewDefinition>().sharesRows) {
    failAt(at, ErrorCode::ReadOnlyTable,
           "The view {} is read-only, and has no rows of a table as its own.",
           tableOrView->name.toSql());
  }
  // Sources are sorted by id, and each is newer than the source that it reads, so the table is
  // first.
  return catalog.findTable(
      catalog.findTable(tableOrView->as<ViewDefinition>().sources.front())->name);
}

void dropViewsOn(SchemaChange& change, const Table& source, bool cascades, Position at) {
  // The lock keeps new views away, so it comes before the search.
  change.lockTable(source);
  for (const TablePtr& view : change.catalog().viewsOn(source.id)) {
    if (!cascades) {
      failAs(states::dependentObjectsStillExist, at, ErrorCode::ChangeNotAllowed,
             "The view {} reads {}. Add CASCADE to drop both.", view->name.toSql(),
             source.name.toSql());
    }
    dropView(change, *view);
  }
}

void dropView(SchemaChange& change, const Table& view) {
  change.remove(view);
  if (!view.as<ViewDefinition>().sharesRows) return;
  const Table& stored = *change.catalog().findTable(view.as<ViewDefinition>().sources.front());
  const auto isOnView = [&](const Index& index) { return index.view && index.view->id == view.id; };
  Table table = stored;
  for (const Column& column : view.as<ViewDefinition>().ownColumns) {
    const DroppedViewKey key{column.dynamic->host, view.tenant, column.name};
    if (column.isKey() && std::ranges::count(table.droppedViewKeys, key) == 0)
      table.droppedViewKeys.push_back(key);
  }
  if (std::ranges::none_of(stored.indexes, isOnView)) {
    if (table.droppedViewKeys != stored.droppedViewKeys) change.replace(std::move(table));
    return;
  }
  std::erase_if(table.indexes, isOnView);
  table.dropUnusedExpressionColumns();
  change.put(std::move(table));
}

void refreshView(const CommandContext& context, SchemaChange& change, const TablePtr& view,
                 const ViewRefresh& refresh) {
  std::string problem =
      "It would read other tables, or its names would stand for other columns or types. Drop the "
      "view first.";
  std::optional<Table> refreshed;
  try {
    Table described = describeView(context, change.catalog(), *view);
    if ((refresh.allowsOtherSources ||
         described.as<ViewDefinition>().sources == view->as<ViewDefinition>().sources) &&
        hasSameRows(context, change.before()->catalog, change.catalog(), view)) {
      refreshed = std::move(described);
    }
  } catch (const SQLException& error) {
    problem = error.getReason();
  }
  if (refreshed) {
    change.put(std::move(*refreshed));
  } else if (refresh.cascades) {
    dropViewsOn(change, *view, /*cascades=*/true, {});
    dropView(change, *view);
  } else {
    failAs(states::dependentObjectsStillExist, {}, ErrorCode::ChangeNotAllowed,
           "The change would break the view {}{}. {}", view->name.toSql(),
           view->tenant.empty() ? "" : " of the tenant " + view->tenant, problem);
  }
}

void refreshViewsOn(const CommandContext& context, SchemaChange& change, const Table& source,
                    const ViewRefresh& refresh) {
  for (const TablePtr& view : change.catalog().viewsOn(source.id)) {
    // A view may have been dropped together with one that it reads.
    if (change.catalog().findView(view->ownedName())) refreshView(context, change, view, refresh);
  }
}

std::vector<std::string> brokenViewIndexes(const Catalog& catalog, const Table& table) {
  std::vector<std::string> broken;
  for (const Index* index : table.visibleIndexes()) {
    if (!index->view) continue;
    const auto isIntact = [&](const KeyPart& part) {
      return meansTheSame(catalog, table, table.column(part.column).storedExpression,
                          /*isCondition=*/false);
    };
    if (!meansTheSame(catalog, table, index->condition, /*isCondition=*/true) ||
        !std::ranges::all_of(index->layout.key, isIntact))
      broken.push_back(index->name);
  }
  return broken;
}

void requireValidViewIndexes(const Catalog& catalog, const Table& table) {
  const std::vector<std::string> broken = brokenViewIndexes(catalog, table);
  if (broken.empty()) return;
  fail(ErrorCode::ChangeNotAllowed, "The change would break the index {}. Drop that first.",
       table.nameOf(*table.findIndex(broken.front())).name.toSql());
}

}  // namespace bennu
