#include "engine/ddl/column_definition.h"

#include <algorithm>

#include "base/common/limits.h"
#include "base/common/name_suggestions.h"
#include "base/types/postgres_types.h"
#include "base/types/value_text.h"
#include "engine/ddl/defaults.h"
#include "sql/binder/name_resolution.h"

namespace bennu {
namespace {

std::string familyOf(const Table& table, const ast::ColumnDefinition& definition, bool isKey) {
  const ast::ColumnName& name = definition.column;
  if (name.qualifiers.size() > 1) {
    failAt(name.name.position, ErrorCode::Syntax, "Syntax error: a column is named [family.]name.");
  }
  if (name.qualifiers.empty()) return isKey ? "" : table.options.defaultFamily;
  if (isKey) {
    failAt(name.name.position, ErrorCode::KeyColumnHasFamily,
           "The key column {} cannot be in a family.", quoteIfNeeded(name.name.text));
  }
  return name.qualifiers.front();
}

void markRowTs(Table& table, const Column& column, Position at) {
  if (column.isKey())
    failAt(at, ErrorCode::BadKeyColumn, "The ROW_TS {} cannot be in the key.",
           quoteIfNeeded(column.name));
  if (table.rowTsColumn != 0)
    failAt(at, ErrorCode::SecondRowTimestamp, "A table has only one ROW_TS.");
  table.rowTsColumn = column.id;
}

void markRowTimestamp(Table& table, const Column& column, Position at) {
  if (table.rowTimestampColumn != 0)
    failAt(at, ErrorCode::SecondRowTimestamp, "A table has only one ROW_TIMESTAMP.");
  if (!column.type.isInstant() && column.type.id != TypeId::BigInt)
    failAt(at, ErrorCode::RowTimestampType, "A ROW_TIMESTAMP must be a date or a BIGINT, not {}.",
           column.type.name());
  table.rowTimestampColumn = column.id;
}

}  // namespace

void addRowId(Table& table) {
  table.columns.push_back({.id = table.nextColumnId++,
                           .name = "ROW_ID",
                           .type = TypeId::BigInt,
                           .isNullable = false,
                           .isHidden = true});
  appendKeyColumn(table.layout, table.columns.back(), false, {});
}

ast::PrimaryKey declaredKey(std::span<const ast::ColumnDefinition> columns,
                            std::vector<ast::PrimaryKey> keys) {
  for (const ast::ColumnDefinition& column : columns) {
    if (!column.isKey) continue;
    keys.push_back(
        {column.keyName, {{column.column, column.isDescending}}, column.column.name.position});
  }
  if (keys.size() > 1) {
    failAt(keys[1].position, ErrorCode::SecondPrimaryKey,
           "A table has one primary key. For several columns, write PRIMARY KEY (a, b).");
  }
  return keys.empty() ? ast::PrimaryKey() : keys.front();
}

std::vector<std::size_t> findKeyColumns(const ast::PrimaryKey& key,
                                        std::span<const ast::ColumnDefinition> definitions) {
  std::vector<std::size_t> indexes;
  std::vector<std::string> names;
  for (const ast::ColumnDefinition& each : definitions)
    names.push_back(quoteIfNeeded(each.column.name.text));
  for (const auto& [column, isDescending, isRowTimestamp] : key.columns) {
    const ast::Name& name = column.name;
    auto found = std::ranges::find_if(definitions, [&](const ast::ColumnDefinition& each) {
      return each.column.name.text == name.text && each.column.qualifiers == column.qualifiers;
    });
    // Match by name alone, so that addColumn() reports a key column that is declared in a family.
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

void defineColumns(const CommandContext& context, Table& table,
                   std::span<const ast::ColumnDefinition> definitions, const ast::PrimaryKey& key) {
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
    column.isNullable &=
        !context.session.isPostgres() && keyColumns.size() > 1 && column.type.isVariableWidth();
    appendKeyColumn(table.layout, column, key.columns[i].isDescending, at);
    if (key.columns[i].isRowTimestamp || definition.isRowTimestamp)
      markRowTimestamp(table, column, at);
  }
  table.keyName = key.name;
}

Column& addColumn(const CommandContext& context, Table& table,
                  const ast::ColumnDefinition& definition, bool isKey) {
  const ast::Name& name = definition.column.name;
  const std::string family = familyOf(table, definition, isKey);
  if (definition.isRowTimestamp && !isKey)
    failAt(name.position, ErrorCode::RowTimestampOutsideKey,
           "The ROW_TIMESTAMP {} must be in the key.", quoteIfNeeded(name.text));
  if (const DataType scalar = definition.type.scalarType();
      scalar.namesObject() || scalar.domain == Domain::Unknown || scalar.domain == Domain::Void)
    failAt(name.position, ErrorCode::NotSupported, "A column cannot be of the type {}.",
           postgres::formatType(definition.type));
  if (findNameConflict(table, definition.column)) {
    failAt(name.position, ErrorCode::DuplicateColumn, "Table {} already has a column {}.",
           table.name.toSql(), quoteIfNeeded(name.text));
  }
  if (table.columns.size() >= limits::columns) {
    failAt(name.position, ErrorCode::LimitExceeded, "A table has at most {} columns.",
           limits::columns);
  }
  Column column{.id = table.nextColumnId++,
                .name = name.text,
                .family = family,
                .type = definition.type,
                .isNullable = definition.isNullable.value_or(true) && !definition.identity};
  // The column is new, so no row has another value yet that a constant default would change.
  if (definition.defaultValue && setDefault(context, column, *definition.defaultValue,
                                            definition.defaultText) == DefaultKind::Constant) {
    column.defaultValue = Value(column.constantDefault());
    column.writtenDefault.reset();
  }
  if (definition.isRowTs) markRowTs(table, column, name.position);
  if (!isKey) table.layout.addValue(column.id);
  return table.columns.emplace_back(std::move(column));
}

void requireNoConstraints(const ast::ColumnDefinition& definition, std::string_view owner) {
  if (definition.constraints.empty() && !definition.identity) return;
  failAt(definition.column.name.position, ErrorCode::NotSupported,
         "A column of {} cannot be an identity column, or have a CHECK, UNIQUE or REFERENCES.",
         owner);
}

void appendKeyColumn(RowLayout& layout, const Column& column, bool isDescending, Position at) {
  if (column.type.id == TypeId::Json)
    failAt(at, ErrorCode::BadKeyColumn, "{} is JSON, which cannot be in a key.",
           quoteIfNeeded(column.name));
  if (layout.key.size() >= limits::keyColumns) {
    failAt(at, ErrorCode::LimitExceeded, "A key has at most {} columns.", limits::keyColumns);
  }
  layout.key.push_back({column.id, column.type, column.isNullable, isDescending});
}

// Stored keys omit trailing NULLs, so existing keys already read as NULL in the new column.
void extendKey(Table& table, const Column& column, bool isDescending, Position at) {
  if (table.hasRowId())
    failAt(at, ErrorCode::ChangeNotAllowed, "{} has no primary key to extend.", table.name.toSql());
  appendKeyColumn(table.layout, column, isDescending, at);
  for (Index& index : table.indexes) appendKeyColumn(index.layout, column, isDescending, at);
}

void requireDroppable(const Table& table, const Column& column, Position at) {
  const std::string name = quoteIfNeeded(column.name);
  if (column.isKey())
    failAt(at, ErrorCode::KeyColumnDropped, "The key column {} cannot be dropped.", name);
  if (table.visibleColumns().size() == table.partitionKey().size() + 1)
    failAt(at, ErrorCode::ChangeNotAllowed, "{} is the only column of {}.", name,
           table.name.toSql());
}

}  // namespace bennu
