#include <bennu/metadata.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <utility>

#include "base/functions/like_pattern.h"
#include "base/functions/window_function.h"
#include "base/schema/postgres_names.h"
#include "base/types/decimal_math.h"
#include "base/types/named_rows.h"
#include "engine/admin/show.h"
#include "interfaces/client/statement_state.h"
#include "sql/binder/expression_binder.h"
#include "sql/introspection/constraint_listing.h"
#include "storage/catalog/listing.h"

namespace bennu {
namespace {

using namespace cells;
using TypeId::BigInt, TypeId::Boolean, TypeId::Integer, TypeId::SmallInt;
using Filter = DatabaseMetaData::Filter;
using Connected = std::shared_ptr<detail::ConnectionState>;

Session& sessionOf(const Connected& connection) {
  if (!connection) detail::ConnectionState::failClosed();
  return connection->session();
}

bool matches(const Filter& pattern, std::string_view name) {
  return !pattern.text() || LikePattern(*pattern.text()).matches(name);
}

bool equals(const Filter& wanted, std::string_view name) {
  return !wanted.text() || wanted.text() == name;
}

// Gives stored names the form that they have in a connection's dialect.
class ShownNames {
 public:
  explicit ShownNames(const Connected& connection)
      : isPostgres_(sessionOf(connection).isPostgres()) {}

  [[nodiscard]] std::string name(std::string_view stored) const {
    return isPostgres_ ? postgres::swapCase(stored) : std::string(stored);
  }
  [[nodiscard]] std::string schema(std::string_view stored) const {
    return isPostgres_ ? postgres::shownSchema(stored) : std::string(stored);
  }
  [[nodiscard]] bool selects(const Filter& wantedSchema, const Filter& wantedTable,
                             const QualifiedName& stored) const {
    return equals(wantedSchema, schema(stored.schema)) && equals(wantedTable, name(stored.name));
  }

  // Converts the columns that JDBC's labels mark as names.
  void convert(NamedRows& rows) const {
    if (!isPostgres_) return;
    rows.rewrite([&](std::string_view label, const Value& cell) {
      if (label.ends_with("TABLE_SCHEM"))
        return Value(schema(cell.isNull() ? "" : cell.as<std::string_view>()));
      const bool isName = label.ends_with("_NAME") && !label.ends_with("TYPE_NAME");
      return isName && !cell.isNull() ? Value(name(cell.as<std::string_view>())) : cell;
    });
  }

 private:
  bool isPostgres_;
};

// Wraps `rows` in a ResultSet.
ResultSet present(const Connected& connection, NamedRows rows) {
  ShownNames(connection).convert(rows);
  const auto statement = std::make_shared<detail::StatementState>(connection);
  statement->present(std::make_unique<StoredResult>(resultOf(std::move(rows))));
  return statement->takeResultSet();
}

const std::string& tenantOf(const Connected& connection) {
  return sessionOf(connection).settings().tenant;
}

std::vector<Relation> relationsMatching(const Connected& connection, const Filter& schemaPattern,
                                        const Filter& namePattern) {
  std::vector<Relation> relations =
      relationsSeenBy(sessionOf(connection).transaction().version()->catalog, tenantOf(connection));
  const ShownNames shown(connection);
  std::erase_if(relations, [&](const Relation& each) {
    return !matches(schemaPattern, shown.schema(each.name.name.schema)) ||
           !matches(namePattern, shown.name(each.name.name.name));
  });
  return relations;
}

// Returns JDBC's number for an action.
int ruleOf(ReferentialAction action) {
  constexpr std::array jdbcOrder{ReferentialAction::Cascade, ReferentialAction::Restrict,
                                 ReferentialAction::SetNull, ReferentialAction::NoAction,
                                 ReferentialAction::SetDefault};
  return static_cast<int>(std::ranges::find(jdbcOrder, action) - jdbcOrder.begin());
}

// Lists the foreign keys that `isWanted` accepts, by the name of the parent or else of the child.
NamedRows listForeignKeys(
    const Connected& connection, bool sortsByParent,
    const std::function<bool(const QualifiedName& child, const QualifiedName& parent)>& isWanted) {
  constexpr int notDeferrable = 7;
  const CatalogVersionPtr version = sessionOf(connection).transaction().version();
  std::multimap<QualifiedName, std::pair<const Table*, ListedConstraint>> keys;
  for (const auto& [name, table] : version->catalog.tables()) {
    for (ListedConstraint& each : listConstraints(version->catalog, *table, tenantOf(connection))) {
      if (!each.key || !isWanted(name, each.parent->name)) continue;
      const QualifiedName& order = sortsByParent ? each.parent->name : name;
      keys.emplace(order, std::pair(table.get(), std::move(each)));
    }
  }
  NamedRows rows({{"PKTABLE_CAT"},
                  {"PKTABLE_SCHEM"},
                  {"PKTABLE_NAME"},
                  {"PKCOLUMN_NAME"},
                  {"FKTABLE_CAT"},
                  {"FKTABLE_SCHEM"},
                  {"FKTABLE_NAME"},
                  {"FKCOLUMN_NAME"},
                  {"KEY_SEQ", SmallInt},
                  {"UPDATE_RULE", SmallInt},
                  {"DELETE_RULE", SmallInt},
                  {"FK_NAME"},
                  {"PK_NAME"},
                  {"DEFERRABILITY", SmallInt}});
  for (const auto& [child, listed] : std::views::values(keys)) {
    const Table& parent = *listed.parent;
    const ForeignKey& key = *listed.key;
    rows.setCommon(
        {{"PKTABLE_SCHEM", textOrNull(parent.name.schema)},
         {"PKTABLE_NAME", Value(parent.name.name)},
         {"FKTABLE_SCHEM", textOrNull(child->name.schema)},
         {"FKTABLE_NAME", Value(child->name.name)},
         {"UPDATE_RULE", number(ruleOf(key.rules.onUpdate))},
         {"DELETE_RULE", number(ruleOf(key.rules.onDelete))},
         {"FK_NAME", Value(key.name)},
         {"PK_NAME", Value(parent.isPrimaryKey(key.parentColumns)
                               ? parent.primaryKeyName()
                               : parent.findUniqueIndex(key.parentColumns)->name)},
         {"DEFERRABILITY", number(notDeferrable - static_cast<int>(key.rules.deferral))}});
    for (std::size_t i = 0; i < std::min(listed.columns.size(), listed.parentColumns.size()); ++i)
      rows.add({{"PKCOLUMN_NAME", Value(listed.parentColumns[i])},
                {"FKCOLUMN_NAME", Value(listed.columns[i])},
                {"KEY_SEQ", number(i + 1)}});
  }
  return rows;
}

Value direction(const ListedColumn& column) { return Value(column.isDescending ? "D" : "A"); }

}  // namespace

DatabaseMetaData::DatabaseMetaData(Connected connection) : connection_(std::move(connection)) {}

ResultSet DatabaseMetaData::getSchemas(const Filter& /*catalog*/,
                                       const Filter& schemaPattern) const {
  const CatalogVersionPtr version = sessionOf(connection_).transaction().version();
  const auto isWanted = [&, shown = ShownNames(connection_)](std::string_view stored) {
    const std::string name = shown.schema(stored);
    return !name.empty() && matches(schemaPattern, name);
  };
  return present(connection_, listSchemas(version->catalog, tenantOf(connection_), isWanted));
}

ResultSet DatabaseMetaData::getTables(const Filter& /*catalog*/, const Filter& schemaPattern,
                                      const Filter& tablePattern,
                                      const std::vector<std::string>& types) const {
  std::vector<Relation> relations = relationsMatching(connection_, schemaPattern, tablePattern);
  std::erase_if(relations, [&](const Relation& each) {
    return !types.empty() && std::ranges::count(types, each.typeName()) == 0;
  });
  return present(connection_, listTables(std::move(relations)));
}

ResultSet DatabaseMetaData::getColumns(const Filter& /*catalog*/, const Filter& schemaPattern,
                                       const Filter& tablePattern,
                                       const Filter& columnPattern) const {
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
  for (const Relation& relation : relationsMatching(connection_, schemaPattern, tablePattern)) {
    const QualifiedName& name = relation.name.name;
    rows.setCommon({{"TABLE_SCHEM", textOrNull(name.schema)},
                    {"TABLE_NAME", Value(name.name)},

                    {"IS_GENERATEDCOLUMN", Value("NO")}});
    int ordinal = 0;
    for (const auto& [column, columnName, position, isDescending, isIndexed] :
         relation.columnsFor(tenantOf(connection_))) {
      const DataType& type = column->type;
      ++ordinal;
      if (!matches(columnPattern, ShownNames(connection_).name(columnName))) continue;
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
                {"IS_AUTOINCREMENT", Value(column->identity ? "YES" : "NO")},
                {"COLUMN_FAMILY", position ? Value() : Value(column->family)},
                {"KEY_SEQ", numberIf(position.has_value(), position.value_or(0) + 1)}});
    }
  }
  return present(connection_, std::move(rows));
}

ResultSet DatabaseMetaData::getPrimaryKeys(const Filter& /*catalog*/, const Filter& schema,
                                           const Filter& table) const {
  NamedRows rows({{"TABLE_CAT"},
                  {"TABLE_SCHEM"},
                  {"TABLE_NAME"},
                  {"COLUMN_NAME"},
                  {"KEY_SEQ", SmallInt},
                  {"PK_NAME"},
                  {"ASC_OR_DESC"}});
  for (const Relation& relation : relationsMatching(connection_, {}, {})) {
    const QualifiedName& name = relation.name.name;
    if (relation.index || !ShownNames(connection_).selects(schema, table, name)) continue;
    std::vector<ListedColumn> columns = relation.columnsFor(tenantOf(connection_));
    std::ranges::sort(columns, {}, &ListedColumn::name);
    for (const ListedColumn& column : columns) {
      if (!column.keyPosition) continue;
      rows.add({{"TABLE_SCHEM", textOrNull(name.schema)},
                {"TABLE_NAME", Value(name.name)},
                {"COLUMN_NAME", Value(column.name)},
                {"KEY_SEQ", number(*column.keyPosition + 1)},
                {"PK_NAME", textOrNull(relation.table->keyName)},
                {"ASC_OR_DESC", direction(column)}});
    }
  }
  return present(connection_, std::move(rows));
}

ResultSet DatabaseMetaData::getIndexInfo(const Filter& /*catalog*/, const Filter& schema,
                                         const Filter& table, bool unique,
                                         bool /*approximate*/) const {
  constexpr int otherKindOfIndex = 3;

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
  for (const Relation& relation : relationsMatching(connection_, {}, {})) {
    const Index* index = relation.index;
    if (!index || (unique && !index->isUnique)) continue;
    const QualifiedName& name = relation.indexedName();
    if (!ShownNames(connection_).selects(schema, table, name)) continue;
    int ordinal = 0;
    for (const ListedColumn& column : relation.columnsFor(tenantOf(connection_))) {
      if (!column.isIndexed) continue;
      rows.add({{"TABLE_SCHEM", textOrNull(name.schema)},
                {"TABLE_NAME", Value(name.name)},
                {"NON_UNIQUE", Value::boolean(!index->isUnique)},
                {"INDEX_NAME", Value(index->visibleName())},
                {"TYPE", number(otherKindOfIndex)},
                {"ORDINAL_POSITION", number(++ordinal)},
                {"COLUMN_NAME", Value(column.column->name)},
                {"ASC_OR_DESC", direction(column)},
                {"FILTER_CONDITION", textOrNull(index->condition ? index->condition->text : "")},
                {"INDEX_STATE", Value(nameOf(index->state))}});
    }
  }
  return present(connection_, std::move(rows));
}

ResultSet DatabaseMetaData::getImportedKeys(const Filter& /*catalog*/, const Filter& schema,
                                            const Filter& table) const {
  const auto isWanted = [&](const QualifiedName& child, const QualifiedName& /*parent*/) {
    return ShownNames(connection_).selects(schema, table, child);
  };
  return present(connection_, listForeignKeys(connection_, /*sortsByParent=*/true, isWanted));
}

ResultSet DatabaseMetaData::getExportedKeys(const Filter& catalog, const Filter& schema,
                                            const Filter& table) const {
  return getCrossReference(catalog, schema, table, {}, {}, {});
}

ResultSet DatabaseMetaData::getCrossReference(const Filter& /*parentCatalog*/,
                                              const Filter& parentSchema, const Filter& parentTable,
                                              const Filter& /*foreignCatalog*/,
                                              const Filter& foreignSchema,
                                              const Filter& foreignTable) const {
  const auto isWanted = [&](const QualifiedName& child, const QualifiedName& parent) {
    const ShownNames shown(connection_);
    return shown.selects(parentSchema, parentTable, parent) &&
           shown.selects(foreignSchema, foreignTable, child);
  };
  return present(connection_, listForeignKeys(connection_, /*sortsByParent=*/false, isWanted));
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
  return present(connection_, std::move(rows));
}

ResultSet DatabaseMetaData::getFunctions(const Filter& /*catalog*/, const Filter& schemaPattern,
                                         const Filter& functionPattern) const {
  constexpr int returnsNoTable = 1;
  const FunctionRegistry& registry = FunctionRegistry::builtIn();
  std::map<std::string, std::string> summaries;
  for (const WindowFunction& function : windowFunctions)
    summaries.emplace(function.name, function.summary);
  for (const auto& [name, aggregate] : registry.aggregates()) {
    if (aggregate.isCallable()) summaries.emplace(name, aggregate.summary);
  }
  for (const std::string& name : registry.callableNames()) {
    if (const auto signatures = registry.findScalar(name); !signatures.empty())
      summaries.emplace(name, signatures.front().info.summary);
  }
  for (const auto& [name, summary] : specialForms()) summaries.emplace(name, summary);
  Session& session = sessionOf(connection_);
  for (const std::string& name : session.engine().functions().names())
    summaries[name] = "Registered by the program.";
  for (const CatalogVersionPtr version = session.transaction().version();
       const auto& [name, function] : version->catalog.functions())
    summaries[name] = "Loaded from " + function->library + '.';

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
  return present(connection_, std::move(rows));
}

}  // namespace bennu
