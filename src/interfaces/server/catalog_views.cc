#include "interfaces/server/catalog_views.h"

#include "interfaces/server/sql_tokens.h"
#include "interfaces/server/types.h"

namespace bennu::server {
namespace {

std::string typeNameSql() {
  std::string sql = "CASE data_type";
  for (const WireType& wire : wireTypes()) {
    for (const int type : wire.types) sql += fmt::format(" WHEN {} THEN '{}'", type, wire.name);
  }
  return sql + " ELSE 'ARRAY' END";
}

}  // namespace

std::optional<std::string> catalogView(std::string_view schema, std::string_view name,
                                       std::string_view database) {
  // PostgreSQL's JDBC driver reads only this one setting from pg_settings.
  if (schema == "pg_catalog" && name == "pg_settings")
    return "SELECT 'default_transaction_isolation' AS name, 'read committed' AS setting";
  if (schema != "information_schema") return std::nullopt;

  const std::string table = fmt::format(
      "SELECT {} AS table_catalog, COALESCE(table_schem, 'public') AS table_schema, table_name",
      engineLiteral(database));
  if (name == "tables") {
    return table +
           ", CASE table_type WHEN 'u' THEN 'BASE TABLE' WHEN 's' THEN 'SYSTEM TABLE' ELSE 'VIEW' "
           "END AS table_type "
           "FROM SYSTEM.CATALOG c WHERE c.table_type <> 'i'";
  }
  if (name == "columns") {
    return fmt::format(
        "{0}, column_name, ordinal_position, column_def AS column_default, CASE nullable WHEN 0 "
        "THEN 'NO' ELSE 'YES' END AS is_nullable, "
        "{1} AS data_type, CASE WHEN data_type IN ({2}, {3}) THEN column_size END AS "
        "character_maximum_length, "
        "CASE data_type WHEN {4} THEN column_size END AS numeric_precision, CASE data_type WHEN "
        "{4} THEN decimal_digits END AS numeric_scale "
        "FROM SYSTEM.CATALOG c WHERE column_name IS NOT NULL AND (COALESCE(table_schem, ''), "
        "table_name) NOT IN "
        "(SELECT COALESCE(table_schem, ''), table_name FROM SYSTEM.CATALOG WHERE table_type = 'i')",
        table, typeNameSql(), Types::Char, Types::Varchar, Types::Decimal);
  }
  return std::nullopt;
}

}  // namespace bennu::server
