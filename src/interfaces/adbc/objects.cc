// The tree of schemas, tables, columns and constraints, built from DatabaseMetaData.
#include <absl/strings/ascii.h>
#include <arrow-adbc/adbc.h>
#include <arrow/type.h>

#include <map>
#include <nlohmann/json.hpp>

#include "interfaces/adbc/metadata.h"
#include "interfaces/adbc/streams.h"

namespace bennu::adbc {
namespace {

using Json = nlohmann::json;
using TableName = std::pair<std::string, std::string>;

std::shared_ptr<arrow::Field> required(const std::string& name,
                                       const std::shared_ptr<arrow::DataType>& type) {
  return arrow::field(name, type, /*nullable=*/false);
}

std::shared_ptr<arrow::Field> listOf(const std::string& name, const arrow::FieldVector& fields) {
  return arrow::field(name, arrow::list(arrow::struct_(fields)));
}

// ADBC's specification fixes this layout.
arrow::FieldVector objectColumns() {
  using arrow::boolean, arrow::field, arrow::int16, arrow::int32, arrow::utf8;
  const arrow::FieldVector column{required("column_name", utf8()),
                                  field("ordinal_position", int32()),
                                  field("remarks", utf8()),
                                  field("xdbc_data_type", int16()),
                                  field("xdbc_type_name", utf8()),
                                  field("xdbc_column_size", int32()),
                                  field("xdbc_decimal_digits", int16()),
                                  field("xdbc_num_prec_radix", int16()),
                                  field("xdbc_nullable", int16()),
                                  field("xdbc_column_def", utf8()),
                                  field("xdbc_sql_data_type", int16()),
                                  field("xdbc_datetime_sub", int16()),
                                  field("xdbc_char_octet_length", int32()),
                                  field("xdbc_is_nullable", utf8()),
                                  field("xdbc_scope_catalog", utf8()),
                                  field("xdbc_scope_schema", utf8()),
                                  field("xdbc_scope_table", utf8()),
                                  field("xdbc_is_autoincrement", boolean()),
                                  field("xdbc_is_generatedcolumn", boolean())};
  const arrow::FieldVector usage{field("fk_catalog", utf8()), field("fk_db_schema", utf8()),
                                 required("fk_table", utf8()), required("fk_column_name", utf8())};
  const arrow::FieldVector constraint{field("constraint_name", utf8()),
                                      required("constraint_type", utf8()),
                                      required("constraint_column_names", arrow::list(utf8())),
                                      listOf("constraint_column_usage", usage)};
  const arrow::FieldVector table{required("table_name", utf8()), required("table_type", utf8()),
                                 listOf("table_columns", column),
                                 listOf("table_constraints", constraint)};
  const arrow::FieldVector schema{field("db_schema_name", utf8()),
                                  listOf("db_schema_tables", table)};
  return {field("catalog_name", utf8()), listOf("catalog_db_schemas", schema)};
}

template <typename T>
Json cellOf(const ResultSet& row, std::string_view label) {
  const auto value = row.get<std::optional<T>>(label);
  return value ? Json(*value) : Json();
}

TableName tableOf(const ResultSet& row, const std::string& prefix = "") {
  return {row.getString(prefix + "TABLE_SCHEM"), row.getString(prefix + "TABLE_NAME")};
}

Json columnOf(const ResultSet& row) {
  return {{"column_name", row.getString("COLUMN_NAME")},
          {"ordinal_position", row.getInt("ORDINAL_POSITION")},
          {"xdbc_data_type", row.getInt("DATA_TYPE")},
          {"xdbc_type_name", row.getString("TYPE_NAME")},
          {"xdbc_column_size", cellOf<int>(row, "COLUMN_SIZE")},
          {"xdbc_decimal_digits", cellOf<int>(row, "DECIMAL_DIGITS")},
          {"xdbc_num_prec_radix", cellOf<int>(row, "NUM_PREC_RADIX")},
          {"xdbc_nullable", row.getInt("NULLABLE")},
          {"xdbc_column_def", cellOf<std::string>(row, "COLUMN_DEF")},
          {"xdbc_is_nullable", row.getString("IS_NULLABLE")},
          {"xdbc_is_autoincrement", row.getString("IS_AUTOINCREMENT") == "YES"},
          {"xdbc_is_generatedcolumn", row.getString("IS_GENERATEDCOLUMN") == "YES"}};
}

class ObjectTree {
 public:
  ObjectTree(const Connection& connection, const ObjectFilter& filter)
      : metadata_(connection.getMetaData()), dialect_(connection.getDialect()), filter_(filter) {}

  Json schemas() {
    std::map<std::string, Json> tablesOfSchema;
    const std::optional<std::string> pattern =
        resolve(filter_.schema, [&](const Filter& each) { return metadata_.getSchemas({}, each); });
    for (ResultSet row = metadata_.getSchemas({}, filterOf(pattern)); row.next();)
      tablesOfSchema[row.getString("TABLE_SCHEM")] = Json::array();
    // JDBC does not list the schema that has no name.
    if (dialect_ == Dialect::Phoenix && matchesEmpty(filter_.schema))
      tablesOfSchema[""] = Json::array();
    const bool hasTables = filter_.depth != ADBC_OBJECT_DEPTH_DB_SCHEMAS;
    if (hasTables) listTables(filterOf(pattern));
    for (auto& [name, table] : tables_) tablesOfSchema[name.first].push_back(std::move(table));

    Json listed = Json::array();
    for (auto& [name, tables] : tablesOfSchema)
      listed.push_back(
          {{"db_schema_name", name}, {"db_schema_tables", hasTables ? tables : Json()}});
    return listed;
  }

  static bool matchesEmpty(const char* pattern) {
    return !pattern || std::string_view(pattern).find_first_not_of('%') == std::string_view::npos;
  }

 private:
  using Filter = DatabaseMetaData::Filter;

  static Filter filterOf(const std::optional<std::string>& pattern) {
    return pattern ? Filter(*pattern) : Filter();
  }

  // Returns the pattern as it is if `list` finds anything with it, and otherwise folded as an
  // unquoted name would be. A table can then be found by the name that it was ingested under.
  std::optional<std::string> resolve(const char* pattern,
                                     const std::function<ResultSet(const Filter&)>& list) const {
    if (!pattern) return std::nullopt;
    if (list(pattern).next()) return pattern;
    return dialect_ == Dialect::Postgres ? absl::AsciiStrToLower(pattern)
                                         : absl::AsciiStrToUpper(pattern);
  }

  void listTables(const Filter& schema) {
    std::vector<std::string> types;
    for (const char** type = filter_.tableTypes; type && *type; ++type)
      types.push_back(absl::AsciiStrToUpper(*type));
    const Filter table = filterOf(resolve(
        filter_.table, [&](const Filter& each) { return metadata_.getTables({}, schema, each); }));
    const Json details = filter_.depth == ADBC_OBJECT_DEPTH_TABLES ? Json() : Json::array();
    for (ResultSet row = metadata_.getTables({}, schema, table, types); row.next();)
      tables_[tableOf(row)] = {{"table_name", row.getString("TABLE_NAME")},
                               {"table_type", row.getString("TABLE_TYPE")},
                               {"table_columns", details},
                               {"table_constraints", details}};
    if (details.is_null()) return;

    const Filter column = filterOf(resolve(filter_.column, [&](const Filter& each) {
      return metadata_.getColumns({}, schema, table, each);
    }));
    for (ResultSet row = metadata_.getColumns({}, schema, table, column); row.next();) {
      if (const auto owner = tables_.find(tableOf(row)); owner != tables_.end())
        owner->second["table_columns"].push_back(columnOf(row));
    }
    listConstraints();
  }

  void listConstraints() {
    for (ResultSet row = metadata_.getPrimaryKeys(); row.next();)
      addKeyColumn(tableOf(row), "PRIMARY KEY", cellOf<std::string>(row, "PK_NAME"),
                   row.getInt("KEY_SEQ"), row.getString("COLUMN_NAME"));
    for (ResultSet row = metadata_.getIndexInfo({}, {}, {}, /*unique=*/true); row.next();) {
      if (!row.getString("FILTER_CONDITION").empty()) continue;
      addKeyColumn(tableOf(row), "UNIQUE", row.getString("INDEX_NAME"),
                   row.getInt("ORDINAL_POSITION"), row.getString("COLUMN_NAME"));
    }
    for (ResultSet row = metadata_.getImportedKeys(); row.next();) {
      const int position = row.getInt("KEY_SEQ");
      Json* key = addKeyColumn(tableOf(row, "FK"), "FOREIGN KEY", row.getString("FK_NAME"),
                               position, row.getString("FKCOLUMN_NAME"));
      if (!key) continue;
      (*key)["constraint_column_usage"][position - 1] = {
          {"fk_catalog", ""},
          {"fk_db_schema", row.getString("PKTABLE_SCHEM")},
          {"fk_table", row.getString("PKTABLE_NAME")},
          {"fk_column_name", row.getString("PKCOLUMN_NAME")}};
    }
  }

  // Returns the constraint, or null if its table is not listed.
  Json* addKeyColumn(const TableName& table, std::string_view type, const Json& name, int position,
                     const std::string& column) {
    const auto owner = tables_.find(table);
    if (owner == tables_.end()) return nullptr;
    Json& constraints = owner->second["table_constraints"];
    auto key = std::ranges::find_if(constraints, [&](const Json& each) {
      return each["constraint_type"] == type && each["constraint_name"] == name;
    });
    if (key == constraints.end())
      key = constraints.insert(key, Json{{"constraint_name", name}, {"constraint_type", type}});
    (*key)["constraint_column_names"][position - 1] = column;
    return &*key;
  }

  DatabaseMetaData metadata_;
  Dialect dialect_;
  ObjectFilter filter_;
  std::map<TableName, Json> tables_;
};

}  // namespace

void getObjects(const Connection& connection, const ObjectFilter& filter, ArrowArrayStream* out) {
  Json catalogs = Json::array();
  // There is one catalog, which has no name.
  if (ObjectTree::matchesEmpty(filter.catalog)) {
    const bool hasSchemas = filter.depth != ADBC_OBJECT_DEPTH_CATALOGS;
    catalogs.push_back(
        {{"catalog_name", ""},
         {"catalog_db_schemas", hasSchemas ? ObjectTree(connection, filter).schemas() : Json()}});
  }
  streamOfJson(objectColumns(), catalogs, out);
}

}  // namespace bennu::adbc
