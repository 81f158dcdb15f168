#include "commands/column_definition.h"

#include "common/limits.h"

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

}  // namespace

const Column* findClash(const Table& table, const ast::ColumnDefinition& definition, bool isKey) {
  // The key and the default family share their names, as both are reached with no qualifier.
  const auto scopeOf = [&](const std::string& family) {
    return family.empty() ? table.options.defaultFamily : family;
  };
  const std::string family = familyOf(table, definition, isKey);
  for (const Column& column : table.columns) {
    if (column.isHidden || column.name != definition.column.name.text) continue;
    if (scopeOf(column.family) == scopeOf(family)) return &column;
  }
  return nullptr;
}

Column& addColumn(const DefinitionContext& context, Table& table,
                  const ast::ColumnDefinition& definition, bool isKey) {
  const ast::Name& name = definition.column.name;
  if (findClash(table, definition, isKey)) {
    failAt(name.position, ErrorCode::DuplicateColumn, "Table {} already has a column {}.",
           table.name.toSql(), quoteIfNeeded(name.text));
  }
  if (table.columns.size() >= limits::columns) {
    failAt(name.position, ErrorCode::LimitExceeded, "A table has at most {} columns.",
           limits::columns);
  }
  Column column{.id = table.nextColumnId++,
                .name = name.text,
                .family = familyOf(table, definition, isKey),
                .type = definition.type,
                .isNullable = definition.isNullable.value_or(true),
                .defaultText = definition.defaultText};
  if (definition.defaultValue) {
    column.defaultValue =
        context
            .evaluate(*definition.defaultValue, ErrorCode::DefaultNotConstant, "A DEFAULT", &column)
            .value;
  }
  if (!isKey) table.layout.values.push_back(column.id);
  return table.columns.emplace_back(std::move(column));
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

}  // namespace bennu
