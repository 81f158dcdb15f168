#include "sql/binder/resolved_table.h"

#include <algorithm>
#include <utility>

#include "base/common/limits.h"
#include "base/common/text.h"
#include "base/expr/evaluator.h"
#include "base/types/value_text.h"
#include "sql/binder/catalog_sources.h"
#include "sql/binder/computed_columns.h"
#include "sql/binder/expression_binder.h"
#include "sql/binder/name_resolution.h"
#include "sql/binder/table_scope.h"
#include "sql/binder/view_context.h"

namespace bennu {
namespace {

Column& columnOf(Table& table, ColumnId id) {
  return *std::ranges::find(table.columns, id, &Column::id);
}

// Converts the TenantId to the type of the tenant column. Only the canonical text is accepted,
// because otherwise two tenants, such as 07 and 7, would share their rows.
ExprPtr tenantValue(BindContext& context, const Table& table, const Column& column) {
  const Typing typing(context, {});
  try {
    const ExprPtr id = makeConstant(Value(context.tenant), TypeId::Varchar);
    const Value value = evaluateOnce(typing.assign(typing.cast(id, column.type), column));
    if (toText(value, column.type) == context.tenant) return makeConstant(value, column.type);
  } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch): fail() below reports it.
  }
  fail(ErrorCode::BadTenantId, "The TenantId '{}' is not the plain text of a {}, which {} needs.",
       text::excerpt(context.tenant), column.type.toSql(), table.name.toSql());
}

ResolvedTable resolveStoredTable(BindContext& context, const TablePtr& table) {
  ResolvedTable resolved{.stored = table,
                         .visible = *table,
                         .isWritable = table->is<BaseTable>() || table->is<ParquetTable>()};
  std::erase_if(resolved.visible.indexes,
                [](const Index& index) { return index.view.has_value(); });
  if (table->is<StreamDefinition>()) {
    resolved.computed[StreamDefinition::jsonColumn] =
        readChange(context.catalog, *table, table->as<StreamDefinition>().images);
  }
  if (const std::optional<ColumnId> id = table->tenantColumn(); id && !context.tenant.empty()) {
    const Column& column = table->column(*id);
    resolved.fixed[*id] = tenantValue(context, *table, column);
    resolved.conditions.push_back(
        Typing(context, {}).compare(Comparison::Equal, readStored(column), resolved.fixed[*id]));
  }
  return resolved;
}

void hideTenantColumn(const BindContext& context, ResolvedTable& resolved) {
  const std::optional<ColumnId> id = resolved.stored->tenantColumn();
  if (!id || context.owner.empty()) return;
  columnOf(resolved.visible, *id).isHidden = true;
  std::erase(resolved.star, *id);
}

ResolvedTable resolveIndex(BindContext& context, const Relation& relation) {
  const Index& index = *relation.index;
  ResolvedTable resolved = resolveStoredTable(context, relation.table);
  resolved.index = &index;
  resolved.isWritable = false;
  resolved.visible.name = relation.name.name;
  resolved.visible.layout = index.layout;
  resolved.visible.indexes.clear();
  for (Column& column : resolved.visible.columns) column.isHidden = true;
  for (const Column* held : relation.table->visibleColumns(index)) {
    const ColumnId id =
        held->dynamic && !held->storedExpression ? resolved.addDynamicColumn(*held).id : held->id;
    Column& column = columnOf(resolved.visible, id);
    column.name = held->nameInIndex();
    column.isHidden = false;
    resolved.star.push_back(id);
  }
  return resolved;
}

// Adds a column that a view declares. A key column of a view is stored in a hidden key column of
// the table, and any hidden key columns that it skips must be NULL in the view's rows.
void addOwnColumn(ResolvedTable& resolved, const Column& column) {
  const ast::ColumnName name{
      column.isKey() ? std::vector<std::string>() : std::vector{column.family}, {column.name}};
  if (findNameConflict(resolved.visible, name)) {
    fail(ErrorCode::DuplicateColumn, "{} would have two columns named {}.",
         resolved.visible.name.toSql(), quoteIfNeeded(column.name));
  }
  if (column.isKey()) {
    const Table& stored = *resolved.stored;
    const std::size_t position = *stored.layout.keyPosition(column.dynamic->host);
    const std::size_t last = resolved.lastViewKeyPosition();
    if (position <= last) {
      fail(ErrorCode::ChangeNotAllowed, "The key column {} would not come last.",
           quoteIfNeeded(column.name));
    }
    for (std::size_t passed = last + 1; passed < position; ++passed) {
      const Column& host = stored.column(stored.layout.key[passed].column);
      if (host.isHidden) resolved.conditions.push_back(Typing::isNull(readStored(host)));
    }
  }
  resolved.addDynamicColumn(column);
}

// Records the constant that a view's predicate requires a column to have. Returns false unless the
// predicate is `column = constant` or `column IS NULL`, and a write can make it true.
bool fixColumn(BindContext& context, const TableScope& scope, const Expr& term,
               ResolvedTable& resolved) {
  const auto* compare = term.as<expr::Compare>();
  const bool isEquality = compare && compare->comparison == Comparison::Equal &&
                          term.arguments[1]->as<expr::Constant>();
  if (!isEquality && !term.as<expr::IsNull>()) return false;
  const Column* column = scope.columnOf(*term.arguments[0]);
  if (!column || column->id == writeTimeColumn) return false;

  ExprPtr value = makeConstant({}, column->type);
  if (isEquality) {
    const Typing typing(context, {});
    try {
      value = makeConstant(evaluateOnce(typing.assign(term.arguments[1], *column)), column->type);
    } catch (const SQLException&) {
      return false;
    }
    const ExprPtr holds = typing.compare(Comparison::Equal, value, term.arguments[1]);
    if (!evaluateOnce(holds).isIdenticalTo(Value::boolean(true))) return false;
  }
  return isSameExpr(*resolved.fixed.try_emplace(column->id, value).first->second, *value);
}

void addCondition(BindContext& context, const ast::Expression& where,
                  const std::optional<std::string>& alias, ResolvedTable& resolved) {
  const TableScope table(context, resolved, alias);
  const ExprPtr condition =
      ExpressionBinder(context, Scope(table), {.name = "WHERE"}).bindCondition(where);
  if (condition->isFixed()) {
    failAt(where.position, ErrorCode::ConstantViewCondition,
           "The WHERE of a view must depend on its row.");
  }
  for (const ExprPtr& term : conjunctsOf(condition)) {
    resolved.isWritable &= fixColumn(context, table, *term, resolved);
    resolved.conditions.push_back(table.overStoredColumns(term));
  }
}

ResolvedTable resolveView(BindContext& context, const Table& view) {
  const ViewContext inside(context, view);
  const ast::Query& query = inside.query();
  const ast::TableReference& from = std::get<ast::NamedSource>(query.from->kind).table;
  const TablePtr source = sharedSourceOf(context, query);
  if (!source) {
    fail(ErrorCode::TableChanged, "The view {} no longer names a table.", view.name.toSql());
  }

  ResolvedTable resolved = resolveTable(context, source);
  for (Column& column : resolved.visible.columns) {
    if (std::ranges::count(view.as<ViewDefinition>().droppedColumns, identityOf(column)) > 0)
      column.isHidden = true;
  }
  for (const Column& column : view.as<ViewDefinition>().ownColumns) addOwnColumn(resolved, column);
  if (query.where && view.id != context.skipsConditionOf)
    addCondition(context, *query.where, from.alias, resolved);
  resolved.visible.name = view.name;
  resolved.views.push_back(view.id);
  return resolved;
}

}  // namespace

ExprPtr ResolvedTable::valueOf(const Column& column) const {
  const auto found = computed.find(column.id);
  return found == computed.end() ? readStored(column) : found->second;
}

const Column& ResolvedTable::addDynamicColumn(Column column) {
  column.id = visible.nextColumnId++;
  const ColumnId host = column.dynamic->host;
  computed[column.id] =
      host == dynamicValuesColumn ? readDynamicColumn(column) : readStored(column, host);
  if (const std::optional<std::size_t> position = visible.layout.keyPosition(host))
    visible.layout.key[*position].column = column.id;
  return visible.columns.emplace_back(std::move(column));
}

std::size_t ResolvedTable::lastViewKeyPosition() const {
  std::size_t position = visible.layout.key.size() - 1;
  while (position > 0 && !visible.column(visible.layout.key[position].column).dynamic) --position;
  return position;
}

bool isResolvable(const Relation& relation) {
  const auto* view = std::get_if<ViewDefinition>(&relation.table->kind);
  return !view || view->sharesRows || view->mapping;
}

ResolvedTable resolveTable(BindContext& context, const Relation& relation) {
  const Table& table = *relation.table;
  context.namedSources.insert(table.id);
  ResolvedTable resolved;
  if (relation.index) {
    resolved = resolveIndex(context, relation);
  } else {
    resolved = table.is<ViewDefinition>() && table.as<ViewDefinition>().sharesRows
                   ? resolveView(context, table)
                   : resolveStoredTable(context, relation.table);
  }
  hideTenantColumn(context, resolved);
  return resolved;
}

ResolvedTable resolveTable(BindContext& context, const TablePtr& tableOrView) {
  return resolveTable(context, Relation{tableOrView->ownedName(), tableOrView});
}

TablePtr sharedSourceOf(const BindContext& context, const ast::Query& query) {
  const bool isStar = query.items.size() == 1 && !query.items[0].expression;
  const bool isPlain = query.with.empty() && query.hints.empty() && !query.isDistinct &&
                       query.distinctOn.empty() && query.groupBy.empty() && !query.having &&
                       !query.hasOrderOrLimit() && !query.locking &&
                       !(query.where && query.where->holdsSubquery());
  const auto* source = query.from ? std::get_if<ast::NamedSource>(&query.from->kind) : nullptr;
  if (!isStar || !isPlain || !source || source->samplePercent || !source->dynamicColumns.empty())
    return nullptr;

  if (isCatalogSource(context, source->table.name)) return nullptr;
  const Relation named = resolveRelation(context, source->table.name, privileges::select);
  const Table& table = *named.table;
  const bool canShare =
      table.is<ViewDefinition>() ? table.as<ViewDefinition>().sharesRows : table.is<BaseTable>();
  return canShare && !named.index &&
                 namesTable(query.items[0].starQualifiers, table, source->table.alias)
             ? named.table
             : nullptr;
}

void addDynamicColumns(ResolvedTable& resolved, std::span<const ast::DynamicColumn> columns) {
  for (const auto& [name, type] : columns) {
    const Table& visible = resolved.visible;
    const Position at = name.name.position;
    if (resolved.index || !visible.is<BaseTable>())
      failAt(at, ErrorCode::NotSupported, "{} has no dynamic columns.", visible.name.toSql());
    const std::string family =
        name.qualifiers.empty() ? visible.options.defaultFamily : name.qualifiers.back();
    if (name.qualifiers.size() > 1 ||
        (family != visible.options.defaultFamily && !hasFamily(visible, family))) {
      failAt(at, ErrorCode::FamilyNotFound, "{} has no family {}.", visible.name.toSql(),
             text::excerpt(quoteIfNeeded(family)));
    }
    if (findNameConflict(visible, name)) {
      failAt(at, ErrorCode::DuplicateColumn, "{} already has a column {}.", visible.name.toSql(),
             quoteIfNeeded(name.name.text));
    }
    if (visible.columns.size() >= limits::columns)
      failAt(at, ErrorCode::LimitExceeded, "A table has at most {} columns.", limits::columns);
    resolved.addDynamicColumn({.name = name.name.text,
                               .family = family,
                               .type = type,
                               .dynamic = DynamicColumn{.name = family + '\0' + name.name.text}});
  }
}

void chooseChangeImages(const BindContext& context, ResolvedTable& resolved,
                        std::span<const ast::Hint> hints) {
  const auto hint = std::ranges::find(hints, "CDC_INCLUDE", &ast::Hint::name);
  if (!resolved.stored->is<StreamDefinition>() || hint == hints.end()) return;
  std::vector<ast::Name> names;
  for (const std::string& argument : hint->arguments) names.push_back({argument});
  resolved.computed[StreamDefinition::jsonColumn] =
      readChange(context.catalog, *resolved.stored, changeImagesNamed(names));
}

}  // namespace bennu
