#include <absl/strings/str_replace.h>
#include <algorithm>
#include <set>
#include <tuple>

#include "base/common/limits.h"
#include "base/expr/expr_text.h"
#include "base/schema/postgres_names.h"
#include "engine/ddl/column_definition.h"
#include "engine/ddl/create_index.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/index_building.h"
#include "engine/ddl/table_properties.h"
#include "engine/ddl/views.h"
#include "sql/binder/name_resolution.h"
#include "sql/binder/stored_expression_binder.h"
#include "sql/parser/labels.h"
#include "storage/index/documents.h"

namespace bennu {
namespace {

void refuseContradictions(const ast::CreateIndex& create) {
  const Position at = create.name.position;
  if (create.isUncovered && !create.included.empty()) {
    failAt(at, ErrorCode::ChangeNotAllowed, "An UNCOVERED index takes no INCLUDE.");
  }
  if (create.isFulltext || create.isInverted) {
    const bool isOfTwoKinds = create.isUnique || create.isLocal || create.isUncovered ||
                              (create.isFulltext && create.isInverted);
    if (isOfTwoKinds || create.keys.size() > 1 || create.keys.front().isDescending ||
        !create.included.empty() || !create.splitPoints.empty())
      failAt(at, ErrorCode::NotSupported,
             "A full-text or inverted index is on one column or expression, and takes no UNIQUE, "
             "LOCAL, UNCOVERED, DESC, INCLUDE or SPLIT ON.");
  }
  if (!create.isLocal) return;
  if (create.where) failAt(at, ErrorCode::NotSupported, "A LOCAL index takes no WHERE.");
  if (!create.splitPoints.empty())
    failAt(at, ErrorCode::LocalIndexSplit, "A LOCAL index takes no SPLIT ON.");
}

// Returns the column that an index key names. For an expression, returns a hidden column that
// computes it, and adds that column to `table` if necessary.
const Column& columnFor(IndexBinder& binder, Table& table, const ast::IndexKey& key) {
  StoredExpression storedExpression = binder.bindKey(key.expression, key.text);
  requireFixedZones(storedExpression, key.expression.position);
  if (const auto* column = storedExpression.bound->as<expr::Column>()) {
    return table.column(static_cast<ColumnId>(column->slot));
  }
  if (storedExpression.bound->isFixed()) {
    failAt(key.expression.position, ErrorCode::ConstantIndex,
           "{} is the same in every row, and cannot be indexed.", key.text);
  }
  const auto known = std::ranges::find_if(table.columns, [&](const Column& column) {
    return column.storedExpression && column.storedExpression->view == storedExpression.view &&
           isSameExpr(*column.storedExpression->bound, *storedExpression.bound);
  });
  if (known != table.columns.end()) return *known;

  const DataType type = storedExpression.bound->type;
  table.columns.push_back({.id = table.nextColumnId++,
                           .name = describeExpr(*storedExpression.bound),
                           .family = table.options.defaultFamily,
                           .type = type.isNull() ? TypeId::Varchar : type,
                           .isHidden = true,
                           .storedExpression = std::move(storedExpression)});
  Column& computed = table.columns.back();
  if (const auto* name = key.expression.as<ast::ColumnName>()) {
    const Column dynamicColumn = resolveColumn(binder.resolved().visible, *name);
    std::tie(computed.name, computed.family, computed.dynamic) =
        std::tie(dynamicColumn.name, dynamicColumn.family, dynamicColumn.dynamic);
  }
  return computed;
}

IndexKind kindOf(const ast::CreateIndex& create) {
  if (create.isFulltext) return IndexKind::Fulltext;
  if (create.isInverted) return IndexKind::Inverted;
  if (create.isLocal) return IndexKind::Local;
  return create.isUncovered ? IndexKind::Uncovered : IndexKind::Global;
}

void defineKey(IndexBinder& binder, Table& table, const ast::CreateIndex& create, Index& index) {
  RowLayout& layout = index.layout;
  for (const ast::IndexKey& key : create.keys) {
    const Column& column = columnFor(binder, table, key);
    if (layout.holds(column.id)) {
      failAt(key.expression.position, ErrorCode::DuplicateColumn, "The index names {} twice.",
             key.text);
    }
    appendKeyColumn(layout, column, key.isDescending, key.expression.position);
  }
  // The tenant column comes first, so that each tenant's entries are adjacent and uniqueness
  // applies within a tenant.
  if (const std::optional<ColumnId> tenant = table.tenantColumn();
      tenant && index.tenant().empty()) {
    if (!layout.holds(*tenant)) layout.key.push_back(table.layout.key.front());
    std::ranges::stable_partition(layout.key,
                                  [&](const KeyPart& part) { return part.column == tenant; });
  }
  index.indexedColumns = layout.key.size();
  for (const KeyPart& part : table.layout.key) {
    if (!layout.holds(part.column)) layout.key.push_back(part);
  }
  if (!index.isUnique) return;
  if (layout.key.size() > limits::keyColumns) {
    failAt(create.name.position, ErrorCode::LimitExceeded,
           "A unique index has at most {} columns, with those of its table's key.",
           limits::keyColumns);
  }
  // A unique index salts only its indexed columns, so that possible duplicates are adjacent.
  layout.saltedParts = ~std::uint64_t{0} >> (64 - index.indexedColumns);
}

void definePostings(IndexBinder& binder, Table& table, const ast::IndexKey& key, Index& index) {
  const Column& column = columnFor(binder, table, key);
  const bool isFulltext = index.kind == IndexKind::Fulltext;
  if (!canIndex(index.kind, column.type))
    failAt(key.expression.position, ErrorCode::TypeMismatch, "{}, and {} is {}.",
           isFulltext ? "A full-text index needs text"
                      : "An inverted index needs an ARRAY, JSON or JSONB",
           key.text, column.type.toSql());
  index.layout = {.key = {{column.id, column.type, column.isNullable}}};
  index.indexedColumns = 1;
  for (const KeyPart& part : table.layout.key) {
    if (!index.layout.holds(part.column)) index.layout.key.push_back(part);
  }
  if (!isFulltext) return;
  index.analyzer = Analyzer::standard;
  index.analyzerVersion = Analyzer::version();
}

void defineValues(const Table& seen, const ast::CreateIndex& create, Index& index) {
  std::set<ColumnId> included;
  for (const ast::ColumnName& name : create.included) included.insert(resolveColumn(seen, name).id);
  for (const Column* column : seen.visibleColumns()) {
    if (!column->isKey() && !included.contains(column->id)) continue;
    index.layout.addValue(column->dynamic ? column->dynamic->host : column->id);
    if (column->dynamic) index.view->dynamicColumns.push_back(*column);
  }
  if (seen.needsWriteTimes()) index.layout.addValue(writeTimeColumn);
}

// An index without a name gets the one that PostgreSQL would give it.
ast::CreateIndex withUsualName(const Catalog& catalog, const Table& table,
                               ast::CreateIndex create) {
  std::vector<std::string> parts{table.name.name};
  for (const ast::IndexKey& key : create.keys)
    parts.push_back(
        absl::StrReplaceAll(parsing::postgresLabelOf(key.expression), {{"?COLUMN?", "EXPR"}}));
  parts.emplace_back("IDX");
  const std::string stem = postgres::joinNames(parts);
  create.name.text = stem;
  for (int number = 1; findRelation(catalog, {table.tenant, {table.name.schema, create.name.text}});
       ++number)
    create.name.text = stem + std::to_string(number);
  return create;
}

void requireIndexable(const CommandContext& context, const Table& named, const Table& table,
                      Position at) {
  if (table.is<SystemTable>() || table.is<StreamDefinition>())
    failAt(at, ErrorCode::ReadOnlyTable, "{} is read-only.", table.name.toSql());
  if (!table.is<BaseTable>())
    failAt(at, ErrorCode::NotSupported,
           "{} is stored as Parquet, and takes no index. A table with archived ranges does.",
           table.name.toSql());
  if (named.tenant.empty() || !table.options.isMultiTenant)
    context.requireNoTenant(at, "index anything but its own views of multi-tenant tables");
  if (table.rowTimestampColumn != 0 && !table.options.isImmutable) {
    failAt(at, ErrorCode::IndexWithRowTimestamp,
           "{} has a ROW_TIMESTAMP, so it needs IMMUTABLE_ROWS to be indexed.", table.name.toSql());
  }
  const std::vector<const Index*> all = table.visibleIndexes();
  const auto isOnNamed = [&](const Index* index) {
    return (index->view ? index->view->id : table.id) == named.id;
  };
  if (std::cmp_greater_equal(std::ranges::count_if(all, isOnNamed), limits::indexesPerTable) ||
      all.size() >= limits::indexesWithViews) {
    failAt(at, ErrorCode::TooManyIndexes,
           "A table or view has at most {} indexes, and a table with all its views {}.",
           limits::indexesPerTable, limits::indexesWithViews);
  }
}

}  // namespace

Index& defineIndex(const CommandContext& context, SchemaChange& change, const TablePtr& named,
                   Table& table, const ast::CreateIndex& create) {
  const Position at = create.name.position;
  const OwnedName name{context.session.settings().tenant, {named->name.schema, create.name.text}};
  requireIndexable(context, *named, table, at);

  Index index{.name = named->is<ViewDefinition>() ? indexNameOf(name) : create.name.text,
              .layout = {.saltBuckets = table.layout.saltBuckets},
              .kind = kindOf(create),
              .state = IndexState::Building,
              .isUnique = create.isUnique,
              .lastDdlTime = change.now()};
  if (named->is<ViewDefinition>()) index.view = IndexedView{named->id, named->ownedName()};
  IndexBinder binder(change.catalog(), &context.session.engine().functions(), named,
                     context.session.textOrigin());
  if (index.hasPostings()) {
    definePostings(binder, table, create.keys.front(), index);
  } else {
    defineKey(binder, table, create, index);
    defineValues(binder.resolved().visible, create, index);
  }
  index.condition = binder.bindCondition(create.where, create.whereText);
  if (index.condition) requireFixedZones(*index.condition, at);
  applyIndexProperties(context, create.properties, PropertyMoment::Creation, index);
  checkSplitPoints(context, create.splitPoints);

  index.layout.store = change.newStore(table);
  table.indexes.push_back(std::move(index));
  if (table.layout.ranges) table.setRanges(*table.layout.ranges);
  return table.indexes.back();
}

void execute(const CommandContext& context, const ast::CreateIndex& create) {
  refuseContradictions(create);
  SchemaChange change = context.beginChange();
  const Position at = create.name.position;
  const TablePtr named = resolveTableOrView(context.bindContext(change.catalog()), create.table);
  if (create.name.text.empty())
    return execute(context, withUsualName(change.catalog(), *named, create));
  Table table = *storedTableOf(change.catalog(), named, at);
  if (!isNameFree(change.catalog(),
                  {context.session.settings().tenant, {named->name.schema, create.name.text}}, at,
                  create.ifNotExists))
    return;
  const BuildTarget target{table.id,
                           defineIndex(context, change, named, table, create).layout.store};
  change.put(std::move(table));
  applyAndBuild(context, change, target, create.isAsync, OnBuildFailure::DropIndex);
}

}  // namespace bennu
