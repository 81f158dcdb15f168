#include <algorithm>
#include <optional>

#include "binder/query_binder.h"
#include "binder/write_binder.h"
#include "commands/column_definition.h"
#include "commands/compiled_statement.h"
#include "commands/table_properties.h"
#include "common/near_names.h"

namespace bennu {
namespace {

using Definitions = std::vector<ast::ColumnDefinition>;

// The one key that the statement declares, inline or as a constraint. It may have no columns.
ast::PrimaryKey declaredKey(const ast::CreateTable& create) {
  std::vector<ast::PrimaryKey> keys = create.primaryKeys;
  for (const ast::ColumnDefinition& column : create.columns) {
    if (!column.isKey) continue;
    keys.push_back({"", {{column.column, column.isDescending}}, column.column.name.position});
  }
  if (keys.size() > 1) {
    failAt(keys[1].position, ErrorCode::SecondPrimaryKey,
           "A table has one primary key. For several columns, write PRIMARY KEY (a, b).");
  }
  return keys.empty() ? ast::PrimaryKey() : keys.front();
}

// The index among the definitions of each column of the key.
std::vector<std::size_t> findKeyColumns(const ast::PrimaryKey& key,
                                        const Definitions& definitions) {
  std::vector<std::size_t> indexes;
  std::vector<std::string> names;
  for (const ast::ColumnDefinition& each : definitions)
    names.push_back(quoteIfNeeded(each.column.name.text));
  for (const auto& [column, isDescending] : key.columns) {
    const ast::Name& name = column.name;
    auto found = std::ranges::find_if(definitions, [&](const ast::ColumnDefinition& each) {
      return each.column.name.text == name.text && each.column.qualifiers == column.qualifiers;
    });
    // One that is in a family is refused when it is added.
    if (found == definitions.end()) {
      found = definitions.begin() +
              (std::ranges::find(names, quoteIfNeeded(name.text)) - names.begin());
    }
    if (found == definitions.end()) {
      failAt(name.position, ErrorCode::BadKeyColumn, "The key names {}, which is not a column.{}",
             quoteIfNeeded(name.text), didYouMean(name.text, names));
    }
    const auto index = static_cast<std::size_t>(found - definitions.begin());
    if (std::ranges::count(indexes, index) > 0) {
      failAt(name.position, ErrorCode::BadKeyColumn, "The key names {} twice.",
             quoteIfNeeded(name.text));
    }
    indexes.push_back(index);
  }
  return indexes;
}

void addRowId(Table& table) {
  table.columns.push_back({.id = table.nextColumnId++,
                           .name = "ROW_ID",
                           .type = TypeId::BigInt,
                           .isNullable = false,
                           .isHidden = true});
  appendKeyColumn(table.layout, table.columns.back(), false, {});
}

void defineColumns(const DefinitionContext& context, Table& table, const Definitions& definitions,
                   const ast::PrimaryKey& key) {
  const std::vector<std::size_t> keyColumns = findKeyColumns(key, definitions);
  if (keyColumns.empty()) addRowId(table);
  for (std::size_t i = 0; i < definitions.size(); ++i) {
    addColumn(context, table, definitions[i], std::ranges::count(keyColumns, i) > 0);
  }
  for (std::size_t i = 0; i < keyColumns.size(); ++i) {
    const ast::ColumnDefinition& definition = definitions[keyColumns[i]];
    const Position at = definition.column.name.position;
    Column& column = table.columns[keyColumns[i]];
    if (keyColumns.size() == 1 && definition.isNullable.value_or(false)) {
      failAt(at, ErrorCode::LoneKeyNullable, "{} is the whole key, and cannot be NULL.",
             quoteIfNeeded(column.name));
    }
    column.isNullable &= keyColumns.size() > 1 && column.type.isVariableWidth();
    appendKeyColumn(table.layout, column, key.columns[i].isDescending, at);
  }
  table.keyName = key.name;
}

DataType storable(const DataType& type) {
  if (type.isArray()) return DataType::arrayOf(storable(type.elementType()));
  return type.isNull() ? TypeId::Varchar : type;
}

Definitions definitionsFor(std::span<const ResultColumn> columns, Position at) {
  Definitions definitions;
  for (const ResultColumn& column : columns) {
    definitions.push_back({.column = {.name = {column.label, at}}, .type = storable(column.type)});
  }
  return definitions;
}

// The query reads as the connection's own would. Its rows go straight into the table, which no one
// else can see yet. Returns whether they went as a bulk commit.
bool fill(const DefinitionContext& context, SchemaChange& change, const TablePtr& table,
          BindContext& binding, BoundQuery query, ReadPoint point) {
  Engine& engine = context.session.engine();
  CompiledStatement statement(context.session, *point.edition, binding,
                              bindFill(binding, table, std::move(query)));
  Transaction filling(engine.tables(), engine.locks(), engine.memory());
  filling.markOneStatement();
  statement.prepareRun(std::move(point), context.binds, context.cancellation);
  context.outcome.count = statement.runWrite(filling, {change.draft(), nullptr}).count;
  const bool isBulk = filling.isBulk();
  // Publishing syncs the log, these rows included.
  filling.commitInto(*change.draft(), Durability::Process);
  return isBulk;
}

}  // namespace

void execute(const DefinitionContext& context, const ast::CreateTable& create) {
  SchemaChange change = context.beginChange();
  const Position at = create.table.name.position;
  Table table{.name = context.bindContext(change.catalog()).qualify(create.table),
              .options = {.isImmutable = create.isImmutable}};
  if (!isNameFree(change.catalog(), table.name, at, create.ifNotExists)) return;
  applyTableProperties(context, create.properties, PropertyMoment::Creation, table);
  checkSplitPoints(context, create.splitPoints);

  const ReadPoint point =
      create.query ? context.session.transaction().readPoint(true) : ReadPoint{change.draft()};
  BindContext binding = context.bindContext(point.edition->catalog);
  std::optional<BoundQuery> query;
  if (create.query) query = bindQuery(binding, *create.query);
  defineColumns(context, table,
                create.columns.empty() ? definitionsFor(query->columns, at) : create.columns,
                declaredKey(create));

  table.id = change.newTableId();
  table.layout.store = change.newStore(table);
  const TablePtr created = change.put(std::move(table));
  const bool isLoaded = query && fill(context, change, created, binding, std::move(*query), point);
  context.publish(change);
  if (isLoaded) context.session.sealLoaded(created->id, context.cancellation);
}

}  // namespace bennu
