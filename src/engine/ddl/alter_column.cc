// ALTER TABLE ... ALTER COLUMN.
#include <algorithm>

#include "base/types/cast.h"
#include "base/types/value_text.h"
#include "engine/ddl/alter_table.h"
#include "engine/ddl/constraints.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/defaults.h"
#include "engine/ddl/table_rewrite.h"
#include "sql/binder/column_defaults.h"
#include "sql/binder/name_resolution.h"
#include "sql/binder/stored_expression_binder.h"
#include "sql/binder/write_binder.h"
#include "storage/index/documents.h"

namespace bennu {
namespace {

using ColumnAction = ast::AlterColumn::Action;

[[noreturn]] void refuseColumnChange(const ast::AlterColumn& alter, std::string_view reason) {
  failAt(alter.column.name.position, ErrorCode::ChangeNotAllowed,
         "The column {} cannot be changed so, because {}.", quoteIfNeeded(alter.column.name.text),
         reason);
}

// Gives the keys of a table and its indexes the types that their columns have now.
void retypeKeys(const Catalog& catalog, Table& table, const ast::AlterColumn& alter) {
  bindStoredExpressions(catalog, table);
  for (Column& column : table.columns) {
    if (column.storedExpression && !column.storedExpression->bound->type.isNull())
      column.type = column.storedExpression->bound->type;
  }
  const auto retype = [&](std::span<KeyPart> key) {
    for (KeyPart& part : key) {
      part.type = table.column(part.column).type;
      if (part.type.id == TypeId::Json) refuseColumnChange(alter, "JSON cannot be in a key");
    }
  };
  retype(table.layout.key);
  for (Index& index : table.indexes) {
    retype(std::span(index.layout.key).subspan(index.hasPostings() ? 1 : 0));
    if (!index.hasPostings()) continue;
    KeyPart& indexed = index.layout.key.front();
    indexed.type = table.column(indexed.column).type;
    if (!canIndex(index.kind, indexed.type))
      refuseColumnChange(
          alter, fmt::format("the index {} cannot be on {}", quoteIfNeeded(index.visibleName()),
                             indexed.type.toSql()));
  }
}

// Every row is about to be written with a value of its own, so only the default of new rows is
// kept.
void convertDefault(const CommandContext& context, const Catalog& catalog, const DataType& from,
                    Column& column, const ast::AlterColumn& alter) {
  const Value constant = column.constantDefault();
  column.defaultValue = {};
  if (column.hasDefaultExpression()) {
    BindContext binding = context.bindContext(catalog);
    SequenceCalls sequenceCalls;
    return void(bindDefault(binding, column, &sequenceCalls));
  }
  column.writtenDefault.reset();
  if (constant.isNull()) return;
  const CastMode mode =
      convertsByCast(from, column.type) ? CastMode::Explicit : CastMode::Assignment;
  if (!canCast(from, column.type, mode))
    refuseColumnChange(alter, "its default cannot take the new type. Drop the default first");
  column.defaultValue = applyCast({from, column.type, mode, quoteIfNeeded(column.name)}, constant);
  column.defaultText = sqlLiteral(column.defaultValue, column.type);
}

// A sequence that ended where the column's old type did now goes on to the end of the new one.
void widenIdentity(const CommandContext& context, const Catalog& catalog, const DataType& from,
                   const Column& column) {
  if (!column.identity || column.identity->isSerial || !column.type.isIntegral()) return;
  const SequencePtr sequence = context.transaction().catalogManager().sequences().resolve(
      catalog, column.identity->sequence);
  SequenceRecord record = sequence->exactRecord();
  if (record.highest != from.highest() || column.type.highest() <= record.highest) return;
  record.highest = column.type.highest();
  sequence->setOptions(record);
}

void setType(const CommandContext& context, SchemaChange& change, Table table, Column& column,
             const ast::AlterColumn& alter) {
  const DataType from = std::exchange(column.type, alter.type);
  const bool rewrites = alter.expression || !keepsEncoding(from, alter.type);
  if (rewrites) {
    const bool hasRole = column.id == table.rowTsColumn || column.id == table.rowTimestampColumn ||
                         column.id == table.tenantColumn() ||
                         (table.layout.ranges && table.layout.ranges->column == column.id);
    if (hasRole)
      refuseColumnChange(alter, "it holds the table's row times, tenants or range partitions");
    if (column.identity && !column.identity->isSerial && !alter.type.isIntegral())
      refuseColumnChange(alter, "an identity column must be of an integer type");
    convertDefault(context, change.catalog(), from, column, alter);
  }
  widenIdentity(context, change.catalog(), from, column);
  retypeKeys(change.catalog(), table, alter);
  if (!rewrites) return finishAltering(context, change, std::move(table), {});
  std::map<ColumnId, const ast::Expression*> conversions;
  if (alter.expression) conversions[column.id] = &*alter.expression;
  rewriteTable(context, change, std::move(table), conversions, /*endsStatement=*/true,
               alter.column.name.position);
}

// An index whose key has no room for a NULL in the column is built again.
std::vector<StoreId> allowNullInIndexes(SchemaChange& change, Table& table, ColumnId column) {
  std::vector<StoreId> emptied;
  for (Index& index : table.indexes) {
    const auto part = std::ranges::find(index.layout.key, column, &KeyPart::column);
    if (part == index.layout.key.end() || part->isNullable) continue;
    change.excludeWriters(table);
    part->isNullable = true;
    index.layout.store = change.newStore(table);
    if (index.isComplete()) emptied.push_back(index.layout.store);
  }
  return emptied;
}

}  // namespace

void alterColumn(const CommandContext& context, const ast::TableName& name,
                 const ast::AlterColumn& alter) {
  SchemaChange change = context.beginChange();
  Table table = beginAltering(context, change, name);
  const TableId id = table.id;
  Column& column = resolveColumnToChange(table, alter.column);
  const bool changesDefault =
      alter.action == ColumnAction::SetDefault || alter.action == ColumnAction::DropDefault;
  if (!table.is<BaseTable>() && !(changesDefault && table.is<ParquetTable>()))
    refuseColumnChange(alter, "its table is stored as Parquet");
  const bool isIdentity = column.identity && !column.identity->isSerial;
  if (alter.action == ColumnAction::AddIdentity
          ? column.identity.has_value()
          : isIdentity && (changesDefault || alter.action == ColumnAction::DropNotNull))
    refuseColumnChange(alter, "it is an identity column. DROP IDENTITY first");

  UntriedConstraints untried;
  switch (alter.action) {
    // Moving the table keeps its columns where they are, so the reference stays valid.
    case ColumnAction::SetType: return setType(context, change, std::move(table), column, alter);
    case ColumnAction::SetDefault:
      setDefault(context, column, *alter.expression, alter.text);
      break;
    case ColumnAction::DropDefault: dropDefault(column); break;
    case ColumnAction::SetNotNull:
      if (!column.isNullable) return;
      if (column.isKey()) refuseColumnChange(alter, "it is in the primary key");
      change.excludeWriters(table);
      column.isNullable = false;
      untried.hasRowConstraints = true;
      break;
    case ColumnAction::DropNotNull:
      if (column.isNullable) return;
      if (column.isKey()) refuseColumnChange(alter, "it is in the primary key");
      column.isNullable = true;
      untried.indexes = allowNullInIndexes(change, table, column.id);
      context.afterCommit([](Session& session) { session.engine().indexBuilder().wake(); });
      break;
    case ColumnAction::AddIdentity:
      if (column.isNullable || !column.defaultText.empty())
        refuseColumnChange(alter, "an identity column must be NOT NULL, and have no other default");
      addIdentity(context, change, table, column, alter.identity, alter.column.name.position);
      break;
    case ColumnAction::DropIdentity:
      if (!isIdentity && !alter.ifExists) refuseColumnChange(alter, "it is not an identity column");
      if (isIdentity) dropIdentity(change, column);
  }
  finishAltering(context, change, std::move(table), {});
  tryConstraints(context, id, untried);
}

}  // namespace bennu
