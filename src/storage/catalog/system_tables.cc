#include "storage/catalog/system_tables.h"

#include <vector>

namespace bennu {
namespace {

struct Definition {
  std::string_view name;
  DataType type = TypeId::Varchar;
};

TablePtr define(SystemTable kind, std::string name, const std::vector<Definition>& key,
                const std::vector<Definition>& values) {
  Table table{.name = {std::string(systemSchema), std::move(name)}, .kind = kind, .keyName = "PK"};
  for (const Definition& column : key) {
    table.layout.key.push_back({table.nextColumnId, column.type, true});
    table.columns.push_back({table.nextColumnId++, std::string(column.name), "", column.type});
  }
  for (const Definition& column : values) {
    table.layout.values.push_back(table.nextColumnId);
    table.columns.push_back(
        {table.nextColumnId++, std::string(column.name), table.options.defaultFamily, column.type});
  }
  return std::make_shared<const Table>(std::move(table));
}

TablePtr defineCatalog() {
  using enum TypeId;
  DataType code(Char);
  code.length = 1;
  const DataType kind = *findType("UNSIGNED_TINYINT");
  return define(
      SystemTable::Catalog, "CATALOG",
      {{"TENANT_ID"}, {"TABLE_SCHEM"}, {"TABLE_NAME"}, {"COLUMN_NAME"}, {"COLUMN_FAMILY"}},
      {{"TABLE_TYPE", code},
       {"TABLE_SEQ_NUM", BigInt},
       {"PK_NAME"},
       {"COLUMN_COUNT", Integer},
       {"SALT_BUCKETS", Integer},
       {"DATA_TABLE_NAME"},
       {"INDEX_STATE", code},
       {"INDEX_TYPE", kind},
       {"INDEX_WHERE"},
       {"VIEW_STATEMENT"},
       {"VIEW_TYPE", kind},
       {"DEFAULT_COLUMN_FAMILY"},
       {"IMMUTABLE_ROWS", Boolean},
       {"DISABLE_WAL", Boolean},
       {"MULTI_TENANT", Boolean},
       {"TTL"},
       {"GUIDE_POSTS_WIDTH", BigInt},
       {"LAST_DDL_TIMESTAMP", BigInt},
       {"DATA_TYPE", Integer},
       {"COLUMN_SIZE", Integer},
       {"DECIMAL_DIGITS", Integer},
       {"NULLABLE", Integer},
       {"ORDINAL_POSITION", Integer},
       {"KEY_SEQ", SmallInt},
       {"SORT_ORDER", Integer},
       {"ARRAY_SIZE", Integer},
       {"COLUMN_DEF"},
       {"IS_ROW_TIMESTAMP", Boolean},
       {"LINK_TYPE", kind},
       {"VERSIONS", Integer},
       {"COMPRESSION"},
       {"COLUMNAR", Boolean},
       {"IS_UNIQUE", Boolean},
       {"INDEX_PROGRESS", Integer},
       {"INDEX_FAILURE"}});
}

TablePtr defineStats() {
  using enum TypeId;
  return define(SystemTable::Stats, "STATS",
                {{"PHYSICAL_NAME"}, {"COLUMN_FAMILY"}, {"GUIDE_POST_KEY", Varbinary}},
                {{"GUIDE_POSTS_WIDTH", BigInt},
                 {"LAST_STATS_UPDATE_TIME", Date},
                 {"GUIDE_POSTS_ROW_COUNT", BigInt}});
}

TablePtr defineSequence() {
  using enum TypeId;
  return define(SystemTable::Sequence, "SEQUENCE",
                {{"TENANT_ID"}, {"SEQUENCE_SCHEMA"}, {"SEQUENCE_NAME"}},
                {{"START_WITH", BigInt},
                 {"CURRENT_VALUE", BigInt},
                 {"INCREMENT_BY", BigInt},
                 {"CACHE_SIZE", BigInt},
                 {"MIN_VALUE", BigInt},
                 {"MAX_VALUE", BigInt},
                 {"CYCLE_FLAG", Boolean},
                 {"LIMIT_REACHED_FLAG", Boolean}});
}

TablePtr defineFunction() {
  using enum TypeId;
  return define(SystemTable::Function, "FUNCTION",
                {{"TENANT_ID"}, {"FUNCTION_NAME"}, {"TYPE"}, {"ARG_POSITION", Varbinary}},
                {{"NUM_ARGS", Integer},
                 {"CLASS_NAME"},
                 {"JAR_PATH"},
                 {"RETURN_TYPE"},
                 {"IS_ARRAY", Boolean},
                 {"IS_CONSTANT", Boolean},
                 {"DEFAULT_VALUE"},
                 {"MIN_VALUE"},
                 {"MAX_VALUE"}});
}

TablePtr defineConstraints() {
  using enum TypeId;
  return define(SystemTable::Constraints, "CONSTRAINTS",
                {{"TABLE_SCHEM"}, {"TABLE_NAME"}, {"CONSTRAINT_NAME"}},
                {{"CONSTRAINT_TYPE"},
                 {"DEFINITION"},
                 {"COLUMN_NAMES", DataType::arrayOf(Varchar)},
                 {"PARENT_SCHEM"},
                 {"PARENT_NAME"},
                 {"PARENT_COLUMN_NAMES", DataType::arrayOf(Varchar)},
                 {"UPDATE_RULE"},
                 {"DELETE_RULE"},
                 {"IS_DEFERRABLE", Boolean},
                 {"INITIALLY_DEFERRED", Boolean}});
}

TablePtr defineMetrics() {
  return define(SystemTable::Metrics, "METRICS", {{"NAME"}, {"LABELS"}},
                {{"VALUE", TypeId::Double}, {"TYPE"}, {"DESCRIPTION"}});
}

TablePtr defineQueries() {
  using enum TypeId;
  return define(
      SystemTable::Queries, "QUERIES", {{"CONNECTION_ID", BigInt}, {"START_TIME", Date}},
      {{"TENANT_ID"}, {"QUERY"}, {"ELAPSED_MS", Double}, {"PHASE"}, {"PROGRESS", Double}});
}

TablePtr defineLog() {
  using enum TypeId;
  return define(SystemTable::Log, "LOG", {{"QUERY_ID", BigInt}},
                {{"START_TIME", Date},
                 {"CONNECTION_ID", BigInt},
                 {"TENANT_ID"},
                 {"QUERY"},
                 {"TOTAL_MS", Double},
                 {"PARSE_MS", Double},
                 {"PLAN_MS", Double},
                 {"EXECUTE_MS", Double},
                 {"ROW_COUNT", BigInt},
                 {"ERROR_CODE", Integer}});
}

TablePtr definePipelines() {
  using enum TypeId;
  return define(SystemTable::Pipelines, "PIPELINES", {{"PIPELINE_NAME"}},
                {{"STATE"},
                 {"LAG", BigInt},
                 {"MESSAGES", BigInt},
                 {"BAD_MESSAGES", BigInt},
                 {"LAST_ERROR"},
                 {"DIRECTION"},
                 {"TABLE_SCHEM"},
                 {"TABLE_NAME"},
                 {"BROKERS"},
                 {"TOPIC"},
                 {"FORMAT"},
                 {"QUERY"}});
}

TablePtr definePipelineErrors() {
  using enum TypeId;
  return define(SystemTable::PipelineErrors, "PIPELINE_ERRORS",
                {{"PIPELINE_NAME"}, {"KAFKA_PARTITION", Integer}, {"KAFKA_OFFSET", BigInt}},
                {{"TOPIC"},
                 {"ERROR_TIME", Date},
                 {"ERROR_CODE", Integer},
                 {"CAUSE"},
                 {"MESSAGE"},
                 {"MESSAGE_BYTES", Varbinary},
                 {"KEY_BYTES", Varbinary}});
}

}  // namespace

std::span<const TablePtr> systemTables() {
  // The list is never destroyed, because a connection in a static variable may outlive any other
  // static object.
  static const auto* const tables = new std::vector<TablePtr>{
      defineCatalog(),   defineStats(),         defineSequence(), defineFunction(),
      defineMetrics(),   defineQueries(),       defineLog(),      defineConstraints(),
      definePipelines(), definePipelineErrors()};
  return *tables;
}

}  // namespace bennu
