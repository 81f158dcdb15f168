#include <bennu/metadata.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "binder/expression_binder.h"
#include "client/statement_state.h"
#include "functions/like_pattern.h"
#include "functions/window_function.h"
#include "types/decimal_math.h"
#include "types/named_rows.h"

namespace bennu {
namespace {

using namespace cells;
using TypeId::BigInt, TypeId::Boolean, TypeId::Integer, TypeId::SmallInt;
using Filter = DatabaseMetaData::Filter;
using Connected = std::shared_ptr<detail::ConnectionState>;

bool matches(const Filter& pattern, std::string_view name) {
  return !pattern.text() || LikePattern(*pattern.text()).matches(name);
}

bool equals(const Filter& wanted, std::string_view name) {
  return !wanted.text() || wanted.text() == name;
}

EditionPtr editionOf(const Connected& connection) {
  if (!connection) detail::ConnectionState::failClosed();
  return connection->session().engine().tables().current();
}

ResultSet present(const Connected& connection, NamedRows& rows) {
  (void)editionOf(connection);
  std::vector<ResultColumn> columns;
  for (const auto& [name, type] : rows.columns())
    columns.push_back({std::string(name), std::string(name), type});
  auto result = std::make_unique<StoredResult>(std::move(columns));
  result->rows() = rows.finish();
  const auto statement = std::make_shared<detail::StatementState>(connection);
  statement->present(std::move(result));
  return statement->takeResultSet();
}

// A table, or an index seen as one.
struct Relation {
  const Table* table;
  const Index* index;
};

std::map<QualifiedName, Relation> relationsMatching(const Catalog& catalog,
                                                    const Filter& schemaPattern,
                                                    const Filter& namePattern) {
  std::map<QualifiedName, Relation> relations;
  for (const auto& [name, table] : catalog.tables()) {
    if (!matches(schemaPattern, name.schema)) continue;
    if (matches(namePattern, name.name)) relations[name] = {table.get(), nullptr};
    for (const Index* index : table->namedIndexes()) {
      if (matches(namePattern, index->name))
        relations[{name.schema, index->name}] = {table.get(), index};
    }
  }
  for (const auto& [name, view] : catalog.views()) {
    if (matches(schemaPattern, name.schema) && matches(namePattern, name.name))
      relations[name] = {view.get(), nullptr};
  }
  return relations;
}

Value direction(const KeyPart& part) { return Value(part.isDescending ? "D" : "A"); }

}  // namespace

DatabaseMetaData::DatabaseMetaData(Connected connection) : connection_(std::move(connection)) {}

ResultSet DatabaseMetaData::getSchemas(const Filter& /*catalog*/,
                                       const Filter& schemaPattern) const {
  const EditionPtr edition = editionOf(connection_);
  std::set<std::string> schemas = edition->catalog.schemas();
  for (const auto& [name, table] : edition->catalog.tables()) schemas.insert(name.schema);
  for (const auto& [name, view] : edition->catalog.views()) schemas.insert(name.schema);
  NamedRows rows({{"TABLE_SCHEM"}, {"TABLE_CATALOG"}});
  for (const std::string& schema : schemas) {
    if (!schema.empty() && matches(schemaPattern, schema))
      rows.add({{"TABLE_SCHEM", Value(schema)}});
  }
  return present(connection_, rows);
}

ResultSet DatabaseMetaData::getTables(const Filter& /*catalog*/, const Filter& schemaPattern,
                                      const Filter& tablePattern,
                                      const std::vector<std::string>& types) const {
  const EditionPtr edition = editionOf(connection_);
  const auto relations = relationsMatching(edition->catalog, schemaPattern, tablePattern);
  NamedRows rows({{"TABLE_CAT"},
                  {"TABLE_SCHEM"},
                  {"TABLE_NAME"},
                  {"TABLE_TYPE"},
                  {"REMARKS"},
                  {"TYPE_CAT"},
                  {"TYPE_SCHEM"},
                  {"TYPE_NAME"},
                  {"SELF_REFERENCING_COL_NAME"},
                  {"REF_GENERATION"}});
  for (const std::string_view type : {"INDEX", "SYSTEM TABLE", "TABLE", "VIEW"}) {
    if (!types.empty() && std::ranges::count(types, type) == 0) continue;
    for (const auto& [name, relation] : relations) {
      std::string_view tableType = relation.table->view ? "VIEW" : "TABLE";
      if (relation.table->system) tableType = "SYSTEM TABLE";
      if (type != (relation.index ? "INDEX" : tableType)) continue;
      rows.add({{"TABLE_SCHEM", textOrNull(name.schema)},
                {"TABLE_NAME", Value(name.name)},
                {"TABLE_TYPE", Value(type)}});
    }
  }
  return present(connection_, rows);
}

ResultSet DatabaseMetaData::getColumns(const Filter& /*catalog*/, const Filter& schemaPattern,
                                       const Filter& tablePattern,
                                       const Filter& columnPattern) const {
  const EditionPtr edition = editionOf(connection_);
  NamedRows rows({{"TABLE_CAT"},
                  {"TABLE_SCHEM"},
                  {"TABLE_NAME"},
                  {"COLUMN_NAME"},
                  {"DATA_TYPE", Integer},
                  {"TYPE_NAME"},
                  {"COLUMN_SIZE", Integer},
                  {"BUFFER_LENGTH", Integer},
                  {"DECIMAL_DIGITS", Integer},
                  {"NUM_PREC_RADIX", Integer},
                  {"NULLABLE", Integer},
                  {"REMARKS"},
                  {"COLUMN_DEF"},
                  {"SQL_DATA_TYPE", Integer},
                  {"SQL_DATETIME_SUB", Integer},
                  {"CHAR_OCTET_LENGTH", Integer},
                  {"ORDINAL_POSITION", Integer},
                  {"IS_NULLABLE"},
                  {"SCOPE_CATALOG"},
                  {"SCOPE_SCHEMA"},
                  {"SCOPE_TABLE"},
                  {"SOURCE_DATA_TYPE", SmallInt},
                  {"IS_AUTOINCREMENT"},
                  {"IS_GENERATEDCOLUMN"},
                  {"COLUMN_FAMILY"},
                  {"KEY_SEQ", SmallInt}});
  for (const auto& [name, relation] :
       relationsMatching(edition->catalog, schemaPattern, tablePattern)) {
    const auto& [table, index] = relation;
    const RowLayout& layout = index ? index->layout : table->layout;
    rows.setCommon({{"TABLE_SCHEM", textOrNull(name.schema)},
                    {"TABLE_NAME", Value(name.name)},
                    {"IS_AUTOINCREMENT", Value("NO")},
                    {"IS_GENERATEDCOLUMN", Value("NO")}});
    int ordinal = 0;
    for (const Column* column : index ? table->visibleColumns(layout) : table->visibleColumns()) {
      const std::string columnName = index ? column->nameInIndex() : column->name;
      const DataType& type = column->type;
      const std::optional<std::size_t> position = layout.keyPosition(column->id);
      ++ordinal;
      if (!matches(columnPattern, columnName)) continue;
      rows.add({{"COLUMN_NAME", Value(columnName)},
                {"DATA_TYPE", number(type.jdbcNumber())},
                {"TYPE_NAME", Value(type.name())},
                {"COLUMN_SIZE", numberIf(type.precision() > 0, type.precision())},
                {"DECIMAL_DIGITS", numberIf(type.scale >= 0, type.scale)},
                {"NUM_PREC_RADIX", numberIf(type.isNumber(), 10)},
                {"NULLABLE", number(column->isNullable)},
                {"COLUMN_DEF", textOrNull(column->defaultText)},
                {"ORDINAL_POSITION", number(ordinal)},
                {"IS_NULLABLE", Value(column->isNullable ? "YES" : "NO")},
                {"COLUMN_FAMILY", position ? Value() : Value(column->family)},
                {"KEY_SEQ", numberIf(position.has_value(), position.value_or(0) + 1)}});
    }
  }
  return present(connection_, rows);
}

ResultSet DatabaseMetaData::getPrimaryKeys(const Filter& /*catalog*/, const Filter& schema,
                                           const Filter& table) const {
  const EditionPtr edition = editionOf(connection_);
  NamedRows rows({{"TABLE_CAT"},
                  {"TABLE_SCHEM"},
                  {"TABLE_NAME"},
                  {"COLUMN_NAME"},
                  {"KEY_SEQ", SmallInt},
                  {"PK_NAME"},
                  {"ASC_OR_DESC"}});
  for (const auto& [name, found] : edition->catalog.tables()) {
    if (!equals(schema, name.schema) || !equals(table, name.name) || found->hasRowId()) continue;
    const std::vector<KeyPart>& key = found->layout.key;
    std::map<std::string_view, std::size_t> byName;
    for (std::size_t i = 0; i < key.size(); ++i) byName[found->column(key[i].column).name] = i;
    for (const auto& [column, position] : byName) {
      rows.add({{"TABLE_SCHEM", textOrNull(name.schema)},
                {"TABLE_NAME", Value(name.name)},
                {"COLUMN_NAME", Value(column)},
                {"KEY_SEQ", number(position + 1)},
                {"PK_NAME", textOrNull(found->keyName)},
                {"ASC_OR_DESC", direction(key[position])}});
    }
  }
  return present(connection_, rows);
}

ResultSet DatabaseMetaData::getIndexInfo(const Filter& /*catalog*/, const Filter& schema,
                                         const Filter& table, bool unique,
                                         bool /*approximate*/) const {
  constexpr int otherKindOfIndex = 3;
  const EditionPtr edition = editionOf(connection_);
  NamedRows rows({{"TABLE_CAT"},
                  {"TABLE_SCHEM"},
                  {"TABLE_NAME"},
                  {"NON_UNIQUE", Boolean},
                  {"INDEX_QUALIFIER"},
                  {"INDEX_NAME"},
                  {"TYPE", SmallInt},
                  {"ORDINAL_POSITION", SmallInt},
                  {"COLUMN_NAME"},
                  {"ASC_OR_DESC"},
                  {"CARDINALITY", BigInt},
                  {"PAGES", BigInt},
                  {"FILTER_CONDITION"},
                  {"INDEX_STATE"}});
  for (const auto& [name, relation] : relationsMatching(edition->catalog, {}, {})) {
    const auto& [owner, index] = relation;
    if (!index || (unique && !index->isUnique)) continue;
    if (!equals(schema, name.schema) || !equals(table, owner->name.name)) continue;
    for (std::size_t i = 0; i < index->indexedColumns; ++i) {
      const KeyPart& part = index->layout.key[i];
      rows.add({{"TABLE_SCHEM", textOrNull(name.schema)},
                {"TABLE_NAME", Value(owner->name.name)},
                {"NON_UNIQUE", Value::boolean(!index->isUnique)},
                {"INDEX_NAME", Value(index->name)},
                {"TYPE", number(otherKindOfIndex)},
                {"ORDINAL_POSITION", number(i + 1)},
                {"COLUMN_NAME", Value(owner->column(part.column).name)},
                {"ASC_OR_DESC", direction(part)},
                {"FILTER_CONDITION", index->condition ? Value(index->condition->text) : Value()},
                {"INDEX_STATE", Value(nameOf(index->state))}});
    }
  }
  return present(connection_, rows);
}

ResultSet DatabaseMetaData::getTypeInfo() const {
  constexpr int searchableButForLike = 2;
  constexpr int searchable = 3;
  NamedRows rows({{"TYPE_NAME"},
                  {"DATA_TYPE", Integer},
                  {"PRECISION", Integer},
                  {"LITERAL_PREFIX"},
                  {"LITERAL_SUFFIX"},
                  {"CREATE_PARAMS"},
                  {"NULLABLE", SmallInt},
                  {"CASE_SENSITIVE", Boolean},
                  {"SEARCHABLE", SmallInt},
                  {"UNSIGNED_ATTRIBUTE", Boolean},
                  {"FIXED_PREC_SCALE", Boolean},
                  {"AUTO_INCREMENT", Boolean},
                  {"LOCAL_TYPE_NAME"},
                  {"MINIMUM_SCALE", SmallInt},
                  {"MAXIMUM_SCALE", SmallInt},
                  {"SQL_DATA_TYPE", Integer},
                  {"SQL_DATETIME_SUB", Integer},
                  {"NUM_PREC_RADIX", Integer}});
  std::vector<NamedType> types(allTypes().begin(), allTypes().end());
  std::ranges::sort(types, {}, &NamedType::jdbcNumber);
  for (const auto& [name, type, jdbcNumber] : types) {
    const bool isDecimal = type.id == TypeId::Decimal;
    const bool hasLength = type.isText() || type.isBinary();
    std::string prefix = type.isTemporal() ? std::string(name) + " '" : "";
    if (hasLength) prefix = type.isText() ? "'" : "x'";
    rows.add({{"TYPE_NAME", Value(name)},
              {"DATA_TYPE", number(jdbcNumber)},
              {"PRECISION", numberIf(type.isNumber(), type.precision())},
              {"LITERAL_PREFIX", textOrNull(prefix)},
              {"LITERAL_SUFFIX", prefix.empty() ? Value() : Value("'")},
              {"CREATE_PARAMS",
               isDecimal ? Value("precision,scale") : textOrNull(hasLength ? "length" : "")},
              {"NULLABLE", number(1)},
              {"CASE_SENSITIVE", Value::boolean(type.isText())},
              {"SEARCHABLE", number(type.isText() ? searchable : searchableButForLike)},
              {"UNSIGNED_ATTRIBUTE", Value::boolean(type.isUnsigned)},
              {"FIXED_PREC_SCALE", Value::boolean(false)},
              {"AUTO_INCREMENT", Value::boolean(false)},
              {"MINIMUM_SCALE", number(0)},
              {"MAXIMUM_SCALE", number(isDecimal ? decimal::maxDigits : 0)},
              {"NUM_PREC_RADIX", numberIf(type.isNumber(), 10)}});
  }
  return present(connection_, rows);
}

ResultSet DatabaseMetaData::getFunctions(const Filter& /*catalog*/, const Filter& schemaPattern,
                                         const Filter& functionPattern) const {
  constexpr int returnsNoTable = 1;
  const FunctionRegistry& registry = FunctionRegistry::builtIn();
  std::map<std::string, std::string> summaries;
  for (const WindowFunction& function : windowFunctions)
    summaries.emplace(function.name, function.summary);
  for (const auto& [name, aggregate] : registry.aggregates())
    summaries.emplace(name, aggregate.summary);
  for (const std::string& name : registry.callableNames()) {
    if (const auto signatures = registry.findScalar(name); !signatures.empty())
      summaries.emplace(name, signatures.front().info.summary);
  }
  for (const auto& [name, summary] : specialForms()) summaries.emplace(name, summary);

  NamedRows rows({{"FUNCTION_CAT"},
                  {"FUNCTION_SCHEM"},
                  {"FUNCTION_NAME"},
                  {"REMARKS"},
                  {"FUNCTION_TYPE", SmallInt},
                  {"SPECIFIC_NAME"}});
  for (const auto& [name, summary] : summaries) {
    if (!matches(schemaPattern, "") || !matches(functionPattern, name)) continue;
    rows.add({{"FUNCTION_NAME", Value(name)},
              {"REMARKS", Value(summary)},
              {"FUNCTION_TYPE", number(returnsNoTable)},
              {"SPECIFIC_NAME", Value(name)}});
  }
  return present(connection_, rows);
}

}  // namespace bennu
