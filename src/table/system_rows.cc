#include "table/system_rows.h"

#include <string>
#include <vector>

#include "types/named_rows.h"

namespace bennu {
namespace {

using namespace cells;

void addColumnRow(NamedRows& rows, const Column& column, const std::string& name,
                  const RowLayout& layout, std::size_t ordinal) {
  constexpr int descending = 1;
  constexpr int ascending = 2;
  const std::optional<std::size_t> position = layout.keyPosition(column.id);
  const bool isDescending = position && layout.key[*position].isDescending;
  rows.add({{"COLUMN_NAME", Value(name)},
            {"COLUMN_FAMILY", position ? Value() : Value(column.family)},
            {"DATA_TYPE", number(column.type.jdbcNumber())},
            {"COLUMN_SIZE", numberIf(column.type.length > 0, column.type.length)},
            {"DECIMAL_DIGITS", numberIf(column.type.scale >= 0, column.type.scale)},
            {"NULLABLE", number(column.isNullable)},
            {"ORDINAL_POSITION", number(ordinal)},
            {"KEY_SEQ", numberIf(position.has_value(), position.value_or(0) + 1)},
            {"SORT_ORDER", number(isDescending ? descending : ascending)},
            {"COLUMN_DEF", textOrNull(column.defaultText)},
            {"IS_ROW_TIMESTAMP", Value::boolean(false)}});
}

void addIndexRows(NamedRows& rows, const Edition& edition, const Table& table, const Index& index) {
  const char state = static_cast<char>(index.state);
  const bool isBuilding = index.state == IndexState::Building;
  const std::vector<const Column*> columns = table.visibleColumns(index.layout);
  rows.setCommon(
      {{"TABLE_SCHEM", textOrNull(table.name.schema)}, {"TABLE_NAME", Value(index.name)}});
  rows.add(
      {{"TABLE_TYPE", Value("i")},
       {"TABLE_SEQ_NUM", number(0)},
       {"COLUMN_COUNT", number(columns.size())},
       {"SALT_BUCKETS", numberIf(index.layout.saltBuckets > 0, index.layout.saltBuckets)},
       {"DATA_TABLE_NAME", Value(table.name.name)},
       {"INDEX_STATE", Value(std::string_view(&state, 1))},
       {"INDEX_TYPE", number(static_cast<int>(index.kind))},
       {"INDEX_WHERE", index.condition ? Value(index.condition->text) : Value()},
       {"IS_UNIQUE", Value::boolean(index.isUnique)},
       {"INDEX_PROGRESS", numberIf(isBuilding, edition.store(index.layout).build().percent.load())},
       {"INDEX_FAILURE", textOrNull(index.failure)},
       {"LAST_DDL_TIMESTAMP", number(index.lastDdlTime)}});
  for (std::size_t i = 0; i < columns.size(); ++i) {
    addColumnRow(rows, *columns[i], columns[i]->nameInIndex(), index.layout, i + 1);
  }
}

void addTableRows(NamedRows& rows, const Edition& edition, const Table& table) {
  constexpr int linkToIndex = 1;
  const TableOptions& options = table.options;
  const bool hasOwnFamily = options.defaultFamily != TableOptions().defaultFamily;
  rows.setCommon(
      {{"TABLE_SCHEM", textOrNull(table.name.schema)}, {"TABLE_NAME", Value(table.name.name)}});
  rows.add(
      {{"TABLE_TYPE", Value(table.system ? "s" : "u")},
       {"TABLE_SEQ_NUM", number(table.sequenceNumber)},
       {"PK_NAME", textOrNull(table.keyName)},
       {"COLUMN_COUNT", number(table.visibleColumns().size())},
       {"SALT_BUCKETS", numberIf(table.layout.saltBuckets > 0, table.layout.saltBuckets)},
       {"DEFAULT_COLUMN_FAMILY", hasOwnFamily ? Value(options.defaultFamily) : Value()},
       {"IMMUTABLE_ROWS", Value::boolean(options.isImmutable)},
       {"DISABLE_WAL", Value::boolean(options.disablesLogSync)},
       {"MULTI_TENANT", Value::boolean(false)},
       {"GUIDE_POSTS_WIDTH", options.guidepostWidth ? number(*options.guidepostWidth) : Value()},
       {"LAST_DDL_TIMESTAMP", number(table.lastDdlTime)},
       {"VERSIONS", number(options.versions)},
       {"COMPRESSION", Value(options.compression)},
       {"COLUMNAR", Value::boolean(options.isColumnar)}});
  for (const Index* index : table.namedIndexes()) {
    rows.add({{"COLUMN_FAMILY", Value(index->name)}, {"LINK_TYPE", number(linkToIndex)}});
  }
  std::size_t ordinal = 0;
  for (const Column* column : table.visibleColumns()) {
    addColumnRow(rows, *column, column->name, table.layout, ++ordinal);
  }
  for (const Index* index : table.namedIndexes()) addIndexRows(rows, edition, table, *index);
}

void addViewRows(NamedRows& rows, const Table& view) {
  constexpr int readOnly = 2;
  rows.setCommon(
      {{"TABLE_SCHEM", textOrNull(view.name.schema)}, {"TABLE_NAME", Value(view.name.name)}});
  rows.add({{"TABLE_TYPE", Value("v")},
            {"TABLE_SEQ_NUM", number(view.sequenceNumber)},
            {"COLUMN_COUNT", number(view.columns.size())},
            {"VIEW_STATEMENT", Value(view.view->text)},
            {"VIEW_TYPE", number(readOnly)},
            {"LAST_DDL_TIMESTAMP", number(view.lastDdlTime)}});
  for (const Column& column : view.columns)
    addColumnRow(rows, column, column.name, view.layout, column.id);
}

void addGuidepostRows(NamedRows& rows, const Table& table, const std::string& name,
                      const Guideposts& guideposts) {
  rows.setCommon({{"PHYSICAL_NAME", Value(QualifiedName{table.name.schema, name}.toString())},
                  {"COLUMN_FAMILY", Value(table.options.defaultFamily)},
                  {"LAST_STATS_UPDATE_TIME", number(guideposts.summary().collectedAt)}});
  Extent previous;
  for (std::size_t i = 0; i < guideposts.size(); ++i) {
    const Extent since = guideposts.extentBelow(i) - previous;
    rows.add({{"GUIDE_POST_KEY", Value(guideposts.key(i))},
              {"GUIDE_POSTS_WIDTH", number(since.bytes)},
              {"GUIDE_POSTS_ROW_COUNT", number(since.rows)}});
    previous = guideposts.extentBelow(i);
  }
}

}  // namespace

RowBuffer makeSystemRows(const Table& system, const Edition& edition) {
  std::vector<NamedRows::Column> columns;
  for (const Column& column : system.columns) columns.push_back({column.name, column.type});
  NamedRows rows(std::move(columns));
  for (const auto& [name, table] : edition.catalog.tables()) {
    if (system.system == SystemTable::Catalog) {
      addTableRows(rows, edition, *table);
    } else if (!table->system) {
      addGuidepostRows(rows, *table, name.name, *edition.store(table->layout).guideposts());
      for (const Index* index : table->namedIndexes()) {
        addGuidepostRows(rows, *table, index->name, *edition.store(index->layout).guideposts());
      }
    }
  }
  for (const auto& [name, view] : edition.catalog.views()) {
    if (system.system == SystemTable::Catalog) addViewRows(rows, *view);
  }
  return rows.finish();
}

}  // namespace bennu
