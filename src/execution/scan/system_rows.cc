#include "execution/scan/system_rows.h"

#include "base/types/array_value.h"
#include "base/types/named_rows.h"
#include "base/types/value_text.h"
#include "sql/introspection/constraint_listing.h"
#include "storage/catalog/listing.h"

namespace bennu {
namespace {

using namespace cells;

// The values of LINK_TYPE in SYSTEM.CATALOG.
enum class Link : std::uint8_t { ToIndex = 1, ToTable, ToParentView };

Value code(char letter) { return Value(std::string_view(&letter, 1)); }

// Produces the rows of SYSTEM.CATALOG.
class CatalogRows {
 public:
  CatalogRows(NamedRows& rows, const CatalogVersion& version, const std::string& tenant)
      : rows_(rows), version_(version), tenant_(tenant) {}

  void addAll() {
    const std::vector<Relation> relations = tenant_.empty()
                                                ? allRelations(version_.catalog)
                                                : relationsSeenBy(version_.catalog, tenant_);
    for (const Relation& relation : relations) {
      if (!relation.index) names_[relation.table->id] = &relation.name;
    }
    for (const Relation& relation : relations) add(relation);
  }

 private:
  void startRowsOf(const OwnedName& name) {
    rows_.setCommon({{"TENANT_ID", textOrNull(name.tenant)},
                     {"TABLE_SCHEM", textOrNull(name.name.schema)},
                     {"TABLE_NAME", Value(name.name.name)}});
  }

  void add(const Relation& relation) {
    const Table& table = *relation.table;
    const std::vector<ListedColumn> columns = relation.columnsFor(tenant_);
    startRowsOf(relation.name);
    if (relation.index) {
      addIndexRow(relation, columns.size());
    } else {
      table.is<ViewDefinition>() ? addViewRows(table, columns.size())
                                 : addTableRow(table, columns.size());
    }
    for (std::size_t i = 0; i < columns.size(); ++i) addColumnRow(table, columns[i], i + 1);
    if (!relation.index) return;
    startRowsOf({relation.name.tenant, relation.indexedName()});
    addLink(Link::ToIndex, relation.name.name.name);
  }

  void addLink(Link link, const std::string& name) {
    rows_.add({{"COLUMN_FAMILY", Value(name)}, {"LINK_TYPE", number(static_cast<int>(link))}});
  }

  void addColumnRow(const Table& table, const ListedColumn& listed, std::size_t ordinal) {
    constexpr int descending = 1;
    constexpr int ascending = 2;
    const Column& column = *listed.column;
    const std::optional<std::size_t> position = listed.keyPosition;
    rows_.add({{"COLUMN_NAME", Value(listed.name)},
               {"COLUMN_FAMILY", position ? Value() : Value(column.family)},
               {"DATA_TYPE", number(column.type.jdbcNumber())},
               {"COLUMN_SIZE", numberIf(column.type.length > 0, column.type.length)},
               {"DECIMAL_DIGITS", numberIf(column.type.scale >= 0, column.type.scale)},
               {"NULLABLE", number(column.isNullable)},
               {"ORDINAL_POSITION", number(ordinal)},
               {"KEY_SEQ", numberIf(position.has_value(), position.value_or(0) + 1)},
               {"SORT_ORDER", number(listed.isDescending ? descending : ascending)},
               {"COLUMN_DEF", textOrNull(column.defaultText)},
               {"IS_ROW_TIMESTAMP", Value::boolean(column.id == table.rowTimestampColumn)}});
  }

  void addIndexRow(const Relation& relation, std::size_t columns) {
    const Index& index = *relation.index;
    const bool isBuilding = index.state == IndexState::Building;
    rows_.add({{"TABLE_TYPE", code('i')},
               {"TABLE_SEQ_NUM", number(0)},
               {"COLUMN_COUNT", number(columns)},
               {"SALT_BUCKETS", numberIf(index.layout.saltBuckets > 0, index.layout.saltBuckets)},
               {"DATA_TABLE_NAME", Value(relation.indexedName().name)},
               {"INDEX_STATE", code(static_cast<char>(index.state))},
               {"INDEX_TYPE", number(static_cast<int>(index.kind))},
               {"INDEX_WHERE", textOrNull(index.condition ? index.condition->text : "")},
               {"IS_UNIQUE", Value::boolean(index.isUnique)},
               {"INDEX_PROGRESS",
                numberIf(isBuilding, version_.store(index.layout).build().percent.load())},
               // The reason for a failure may quote any tenant's row, so a tenant sees it only for
               // a tenant's index.
               {"INDEX_FAILURE",
                textOrNull(tenant_.empty() || !index.tenant().empty() ? index.failure : "")},
               {"LAST_DDL_TIMESTAMP", number(index.lastDdlTime)}});
  }

  void addTableRow(const Table& table, std::size_t columns) {
    const TableOptions& options = table.options;
    const bool hasOwnFamily = options.defaultFamily != TableOptions().defaultFamily;
    const Table* source = table.is<StreamDefinition>()
                              ? version_.catalog.findTable(table.as<StreamDefinition>().source)
                              : nullptr;
    const char storedKind = table.is<StreamDefinition>() ? 'c' : 'u';
    rows_.add(
        {{"TABLE_TYPE", code(table.is<SystemTable>() ? 's' : storedKind)},
         {"TABLE_SEQ_NUM", number(table.sequenceNumber)},
         {"PK_NAME", textOrNull(table.keyName)},
         {"COLUMN_COUNT", number(columns)},
         {"SALT_BUCKETS", numberIf(table.layout.saltBuckets > 0, table.layout.saltBuckets)},
         {"DATA_TABLE_NAME", textOrNull(source ? source->name.name : "")},
         {"DEFAULT_COLUMN_FAMILY", hasOwnFamily ? Value(options.defaultFamily) : Value()},
         {"IMMUTABLE_ROWS", Value::boolean(options.isImmutable)},
         {"DISABLE_WAL", Value::boolean(options.disablesLogSync)},
         {"MULTI_TENANT", Value::boolean(options.isMultiTenant)},
         {"TTL", textOrNull(table.ttl ? table.ttl->text() : "")},
         {"GUIDE_POSTS_WIDTH", options.guidepostWidth ? number(*options.guidepostWidth) : Value()},
         {"LAST_DDL_TIMESTAMP", number(table.lastDdlTime)},
         {"VERSIONS", number(options.versions)},
         {"COMPRESSION", Value(options.compression)},
         {"COLUMNAR", Value::boolean(options.isColumnar)}});
  }

  void addViewRows(const Table& view, std::size_t columns) {
    const auto& definition = view.as<ViewDefinition>();
    rows_.add({{"TABLE_TYPE", code('v')},
               {"TABLE_SEQ_NUM", number(view.sequenceNumber)},
               {"COLUMN_COUNT", number(columns)},
               {"VIEW_STATEMENT", textOrNull(definition.text)},
               {"VIEW_TYPE", number(static_cast<int>(definition.kind))},
               {"MULTI_TENANT", Value::boolean(view.options.isMultiTenant)},
               {"LAST_DDL_TIMESTAMP", number(view.lastDdlTime)}});
    if (!definition.sharesRows) return;
    // Each source was created after the source that it reads, so the table comes first and the
    // parent view last.
    const auto addLinkTo = [&](Link link, TableId source) {
      if (names_.contains(source)) addLink(link, names_.at(source)->name.toString());
    };
    addLinkTo(Link::ToTable, definition.sources.front());
    if (definition.sources.size() > 1) addLinkTo(Link::ToParentView, definition.sources.back());
  }

  NamedRows& rows_;
  const CatalogVersion& version_;
  const std::string& tenant_;
  std::map<TableId, const OwnedName*> names_;
};

void addGuidepostRows(NamedRows& rows, const Relation& relation, const Guideposts& guideposts) {
  rows.setCommon({{"PHYSICAL_NAME", Value(relation.name.name.toString())},
                  {"COLUMN_FAMILY", Value(relation.table->options.defaultFamily)},
                  {"LAST_STATS_UPDATE_TIME", number(guideposts.summary().collectedAt)}});
  DataSize previous;
  for (std::size_t i = 0; i < guideposts.size(); ++i) {
    const DataSize since = guideposts.sizeBelow(i) - previous;
    rows.add({{"GUIDE_POST_KEY", Value(guideposts.key(i))},
              {"GUIDE_POSTS_WIDTH", number(since.bytes)},
              {"GUIDE_POSTS_ROW_COUNT", number(since.rows)}});
    previous = guideposts.sizeBelow(i);
  }
}

// Adds the rows of SYSTEM.STATS. A guidepost is a row key, so a tenant sees no guideposts of a
// table that also holds other tenants' rows.
void addStatsRows(NamedRows& rows, const CatalogVersion& version, const std::string& tenant) {
  for (const Relation& relation : relationsSeenBy(version.catalog, tenant)) {
    const Table& table = *relation.table;
    const auto* store =
        version.stores.find((relation.index ? relation.index->layout : table.layout).store);
    if (!table.hasStore() || !store || (table.options.isMultiTenant && !tenant.empty())) continue;
    addGuidepostRows(rows, relation, *(*store)->guideposts());
  }
}

void addSequenceRow(NamedRows& rows, const SequenceRecord& sequence) {
  rows.add({{"TENANT_ID", textOrNull(sequence.name.tenant)},
            {"SEQUENCE_SCHEMA", textOrNull(sequence.name.name.schema)},
            {"SEQUENCE_NAME", Value(sequence.name.name.name)},
            {"START_WITH", number(sequence.start)},
            {"CURRENT_VALUE", number(sequence.unreserved.value)},
            {"INCREMENT_BY", number(sequence.increment)},
            {"CACHE_SIZE", number(sequence.cacheSize)},
            {"MIN_VALUE", number(sequence.lowest)},
            {"MAX_VALUE", number(sequence.highest)},
            {"CYCLE_FLAG", Value::boolean(sequence.cycles)},
            {"LIMIT_REACHED_FLAG", Value::boolean(sequence.unreserved.isPastLimit)}});
}

Value arrayOfNames(std::span<const std::string> names) {
  std::string array;
  for (const std::string& name : names)
    arrays::append(array, DataType::arrayOf(TypeId::Varchar), Value(name));
  return names.empty() ? Value() : Value(array);
}

void addConstraintRows(NamedRows& rows, const Catalog& catalog, const Table& table,
                       const std::string& tenant) {
  rows.setCommon(
      {{"TABLE_SCHEM", textOrNull(table.name.schema)}, {"TABLE_NAME", Value(table.name.name)}});
  for (const auto& [name, type, definition, columns, key, parent, parentColumns] :
       listConstraints(catalog, table, tenant)) {
    const Deferral deferral = key ? key->rules.deferral : Deferral::NotDeferrable;
    rows.add({{"CONSTRAINT_NAME", Value(name)},
              {"CONSTRAINT_TYPE", Value(type)},
              {"DEFINITION", Value(definition)},
              {"COLUMN_NAMES", arrayOfNames(columns)},
              {"PARENT_SCHEM", textOrNull(parent ? parent->name.schema : "")},
              {"PARENT_NAME", textOrNull(parent ? parent->name.name : "")},
              {"PARENT_COLUMN_NAMES", arrayOfNames(parentColumns)},
              {"UPDATE_RULE", textOrNull(key ? nameOf(key->rules.onUpdate) : "")},
              {"DELETE_RULE", textOrNull(key ? nameOf(key->rules.onDelete) : "")},
              {"IS_DEFERRABLE", Value::boolean(deferral != Deferral::NotDeferrable)},
              {"INITIALLY_DEFERRED", Value::boolean(deferral == Deferral::InitiallyDeferred)}});
  }
}

void addFunctionRows(NamedRows& rows, const NativeFunction& function) {
  rows.setCommon({{"FUNCTION_NAME", Value(function.name)}});
  rows.add({{"NUM_ARGS", number(function.parameters.size())},
            {"CLASS_NAME", Value(function.symbol)},
            {"JAR_PATH", Value(function.library)},
            {"RETURN_TYPE", Value(function.result.name())}});
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const NativeFunction::Parameter& parameter = function.parameters[i];
    const auto textOf = [&](const Value& value) {
      return value.isNull() ? value : Value(toText(value, parameter.type));
    };
    std::string position;
    appendBigEndian(position, i, sizeof(std::uint16_t));
    rows.add({{"TYPE", Value(parameter.type.name())},
              {"ARG_POSITION", Value(position)},
              {"IS_ARRAY", Value::boolean(parameter.type.isArray())},
              {"IS_CONSTANT", Value::boolean(parameter.isConstant)},
              {"DEFAULT_VALUE", textOf(parameter.defaultValue)},
              {"MIN_VALUE", textOf(parameter.lowest)},
              {"MAX_VALUE", textOf(parameter.highest)}});
  }
}

}  // namespace

RowBuffer makeSystemRows(const Table& system, const CatalogVersion& version,
                         const Sequences& sequences, const std::string& tenant,
                         const AddActivityRows& addActivityRows) {
  std::vector<NamedRows::Column> columns;
  for (const Column& column : system.columns) columns.push_back({column.name, column.type});
  NamedRows rows(std::move(columns));
  switch (system.as<SystemTable>()) {
    case SystemTable::Catalog: CatalogRows(rows, version, tenant).addAll(); break;
    case SystemTable::Stats: addStatsRows(rows, version, tenant); break;
    case SystemTable::Sequence:
      for (const SequenceRecord& sequence : sequences.list(version.catalog)) {
        if (tenant.empty() || sequence.name.isSeenBy(tenant)) addSequenceRow(rows, sequence);
      }
      break;
    case SystemTable::Constraints:
      for (const auto& [name, table] : version.catalog.tables())
        addConstraintRows(rows, version.catalog, *table, tenant);
      break;
    case SystemTable::PipelineErrors: break;  // It may be large, so it has a scan of its own.
    case SystemTable::Pipelines:
    case SystemTable::Metrics:
    case SystemTable::Queries:
    case SystemTable::Log: addActivityRows(system.as<SystemTable>(), rows); break;
    case SystemTable::Function:
      for (const auto& [name, function] : version.catalog.functions())
        addFunctionRows(rows, *function);
      break;
  }
  return rows.finish();
}

}  // namespace bennu
