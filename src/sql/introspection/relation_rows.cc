// The rows of the tables of pg_catalog that describe schemas, relations and constraints.
#include <fmt/ranges.h>
#include <map>

#include "sql/introspection/catalog_table.h"
#include "sql/introspection/definitions.h"

namespace bennu::introspection {
namespace {

constexpr Oid classCatalog = 1259;
constexpr Oid constraintCatalog = 2606;
constexpr Oid defaultCatalog = 2604;
constexpr Oid namespaceCatalog = 2615;

Value letter(char code) { return Value(std::string_view(&code, 1)); }
Oid collationOf(const DataType& type) { return type.scalarType().isText() ? defaultCollation : 0; }

// An object to which nothing has been granted has no list.
Value accessListValue(const Objects& objects, const ObjectDetails& details, Privileges all) {
  if (std::ranges::all_of(details.grants, [](const Grant& grant) { return grant.granted == 0; }))
    return {};
  return arrayOf(TypeId::Varchar, accessListOf(objects.ownerOf(details), details.grants, all));
}

Value numbersOf(const Class& table, const std::vector<ColumnId>& columns) {
  std::vector<std::int64_t> numbers;
  numbers.reserve(columns.size());
  for (const ColumnId column : columns) numbers.push_back(table.numberOf(column));
  return arrayOf(TypeId::SmallInt, numbers);
}

std::vector<ColumnId> allColumnsOfIndex(const Class& index) {
  std::vector<ColumnId> columns;
  for (const KeyPart& part : index.keyParts()) columns.push_back(part.column);
  std::ranges::copy(index.includedColumns(), std::back_inserter(columns));
  return columns;
}

void addNamespaces(CatalogTable& rows, const Viewpoint& view) {
  for (const auto& [stored, schema] : view.objects().namespaces()) {
    const ObjectDetails& details = view.catalog.detailsOfSchema(stored);
    // pg_dump expects this owner and this list of the schema public, and otherwise dumps how they
    // differ.
    constexpr Oid databaseOwner = 6171;
    std::vector<Grant> grants = details.grants;
    if (stored.empty() && (grants.empty() || !grants[0].user.empty()))
      grants.insert(grants.begin(), {"", privileges::usage});
    const bool isUsual = stored.empty() && details.owner.empty();
    rows.add({{"oid", schema.oid},
              {"nspname", schema.name},
              {"nspowner", isUsual ? databaseOwner : view.objects().roleOf(details)},
              {"nspacl", accessListValue(view.objects(),
                                         {.owner = isUsual ? "pg_database_owner" : details.owner,
                                          .grants = grants},
                                         privileges::ofSchema)}});
  }
}

void addClasses(CatalogTable& rows, const Viewpoint& view) {
  constexpr Oid heapMethod = 2;
  rows.setUsual({{"relispopulated", true}});
  for (const Class& entry : view.objects().classes()) {
    const bool isTable = entry.kind == Class::OfTable;
    const bool isIndex = entry.kind == Class::OfIndex;
    const Oid indexMethod =
        entry.index && entry.index->kind == IndexKind::Inverted ? ginMethod : btreeMethod;
    const Oid tableMethod = isTable ? heapMethod : 0;
    // A count of a shared table's rows would tell a tenant about the others.
    const bool showsRows = isTable && view.tenant.empty() && entry.table->hasStore();
    rows.add(
        {{"oid", entry.oid},
         {"relname", entry.name},
         {"relnamespace", entry.schema->oid},
         {"relowner", view.objects().roleOf(*entry.details)},
         {"relam", isIndex ? indexMethod : tableMethod},
         {"relfilenode", entry.oid},
         {"reltuples", Value(showsRows ? static_cast<double>(static_cast<float>(
                                             view.session.estimateRows(entry.table->id)))
                                       : -1.0)},
         {"relhasindex", isTable && (!entry.table->hasRowId() || !entry.table->indexes.empty())},
         {"relpersistence", entry.schema->stored == temporarySchema ? "t" : "p"},
         {"relkind", letter(entry.kind)},
         {"relnatts", isIndex ? allColumnsOfIndex(entry).size() : entry.columns.size()},
         {"relchecks", isTable ? entry.table->checks.size() : 0},
         {"relhastriggers", isTable && (!entry.table->foreignKeys.empty() ||
                                        view.catalog.isReferenced(entry.table->id))},
         {"relreplident", isTable ? "d" : "n"},
         {"relacl", isIndex ? Value()
                            : accessListValue(
                                  view.objects(), *entry.details,
                                  entry.sequence ? privileges::ofSequence : privileges::ofTable)}});
  }
}

void addAttribute(CatalogTable& rows, const Viewpoint& view, const Class& entry,
                  const Column& column, std::size_t number) {
  const bool isOfTable = entry.kind == Class::OfTable;
  const bool isIdentity = isOfTable && column.identity && !column.identity->isSerial;
  const char* generation = isIdentity && column.identity->isAlways ? "a" : "d";
  const std::int16_t size =
      column.type.isArray() ? std::int16_t{-1} : postgres::entryOf(column.type).size;
  rows.add({{"attrelid", entry.oid},
            {"attname", column.storedExpression ? "expr" : postgres::swapCase(column.name)},
            {"atttypid", postgres::oidOf(column.type)},
            {"attlen", size},
            {"attnum", number},
            {"attndims", column.type.isArray()},
            {"atttypmod", postgres::modifierOf(column.type)},
            {"attbyval", size > 0 && size <= 8},
            {"attstorage", size > 0 ? "p" : "x"},
            {"attnotnull", isOfTable && !column.isNullable},
            {"atthasdef", isOfTable && !defaultOf(view, column).empty()},
            {"attidentity", isIdentity ? generation : ""},
            {"attcollation", collationOf(column.type)}});
}

void addAttributes(CatalogTable& rows, const Viewpoint& view) {
  rows.setUsual(
      {{"attstattarget", -1}, {"attcacheoff", -1}, {"attalign", "i"}, {"attislocal", true}});
  for (const Class& entry : view.objects().classes()) {
    std::size_t number = 0;
    if (entry.kind == Class::OfIndex) {
      for (const ColumnId column : allColumnsOfIndex(entry))
        addAttribute(rows, view, entry, entry.table->column(column), ++number);
    } else {
      for (const ListedColumn& listed : entry.columns)
        addAttribute(rows, view, entry, *listed.column, ++number);
    }
  }
}

template <typename Visit>
void forEachTableColumn(const Viewpoint& view, const Visit& visit) {
  for (const Class& entry : view.objects().classes()) {
    for (std::size_t i = 0; entry.kind == Class::OfTable && i < entry.columns.size(); ++i)
      visit(entry, *entry.columns[i].column, i + 1);
  }
}

void addDefaults(CatalogTable& rows, const Viewpoint& view) {
  forEachTableColumn(view, [&](const Class& table, const Column& column, std::size_t number) {
    if (const std::string text = defaultOf(view, column); !text.empty())
      rows.add({{"oid", Objects::oidOfDefault(table, column)},
                {"adrelid", table.oid},
                {"adnum", number},
                {"adbin", text}});
  });
}

void addIndexes(CatalogTable& rows, const Viewpoint& view) {
  constexpr std::int64_t descendingWithNullsFirst = 3;
  rows.setUsual({{"indimmediate", true}, {"indisready", true}, {"indislive", true}});
  for (const Class& entry : view.objects().classes()) {
    if (entry.kind != Class::OfIndex) continue;
    std::vector<std::int64_t> collations;
    std::vector<std::int64_t> classes;
    std::vector<std::int64_t> options;
    std::vector<std::string> expressions;
    for (const KeyPart& part : entry.keyParts()) {
      collations.push_back(collationOf(part.type));
      classes.push_back(postgres::entryOf(part.type).oid);
      options.push_back(part.isDescending ? descendingWithNullsFirst : 0);
      if (const auto& stored = entry.table->column(part.column).storedExpression)
        expressions.push_back(stored->text);
    }
    const Index* index = entry.index;
    rows.add({{"indexrelid", entry.oid},
              {"indrelid", entry.indexed->oid},
              {"indnatts", allColumnsOfIndex(entry).size()},
              {"indnkeyatts", options.size()},
              {"indisunique", !index || index->isUnique},
              {"indisprimary", !index},
              {"indisvalid", !index || index->isComplete()},
              {"indkey", numbersOf(entry, allColumnsOfIndex(entry))},
              {"indcollation", arrayOf(TypeId::BigInt, collations)},
              {"indclass", arrayOf(TypeId::BigInt, classes)},
              {"indoption", arrayOf(TypeId::SmallInt, options)},
              {"indexprs", textUnlessEmpty(fmt::to_string(fmt::join(expressions, ", ")))},
              {"indpred",
               index && index->condition ? Value('(' + index->condition->text + ')') : Value()}});
  }
}

void addConstraints(CatalogTable& rows, const Viewpoint& view) {
  const auto codeOf = [](ReferentialAction action) {
    return letter(std::string_view("arcnd").at(static_cast<std::size_t>(action)));
  };
  rows.setUsual({{"convalidated", true}, {"conislocal", true}});
  for (const Constraint& each : view.objects().constraints()) {
    const ReferenceRules rules = each.key ? each.key->rules : ReferenceRules();
    const Value none(" ");
    rows.add({{"oid", each.oid},
              {"conname", each.name},
              {"connamespace", each.table->schema->oid},
              {"contype", letter(each.kind)},
              {"condeferrable", rules.deferral != Deferral::NotDeferrable},
              {"condeferred", rules.deferral == Deferral::InitiallyDeferred},
              {"conrelid", each.table->oid},
              {"conindid", each.index ? each.index->oid : 0},
              {"confrelid", each.parent ? each.parent->oid : 0},
              {"confupdtype", each.key ? codeOf(rules.onUpdate) : none},
              {"confdeltype", each.key ? codeOf(rules.onDelete) : none},
              {"confmatchtype", each.key ? Value(rules.matchesFull ? "f" : "s") : none},
              {"connoinherit", !each.check},
              {"conkey", numbersOf(*each.table, each.columns)},
              {"confkey", each.key ? numbersOf(*each.parent, each.key->parentColumns) : Value()},
              {"conbin", each.check ? Value('(' + each.check->violation.text + ')') : Value()}});
  }
}

void addDescriptions(CatalogTable& rows, const Viewpoint& view) {
  const auto add = [&](Oid catalog, Oid object, std::size_t part, const std::string& comment) {
    if (!comment.empty())
      rows.add({{"objoid", object},
                {"classoid", catalog},
                {"objsubid", part},
                {"description", comment}});
  };
  for (const auto& [stored, schema] : view.objects().namespaces()) {
    const std::string& comment = view.catalog.detailsOfSchema(stored).comment;
    add(namespaceCatalog, schema.oid, 0,
        stored.empty() && comment.empty() ? "standard public schema" : comment);
  }
  for (const Class& entry : view.objects().classes()) {
    if (!entry.index || !entry.index->isConstraint)
      add(classCatalog, entry.oid, 0, entry.comment());
    for (std::size_t i = 0; entry.hasColumns() && i < entry.columns.size(); ++i)
      add(classCatalog, entry.oid, i + 1, entry.columns[i].column->comment);
  }
  for (const Constraint& each : view.objects().constraints())
    add(constraintCatalog, each.oid, 0, each.comment);
}

// pg_dump orders its output by these rows.
void addDependencies(CatalogTable& rows, const Viewpoint& view) {
  const Objects& objects = view.objects();
  const auto add = [&](Oid catalog, Oid object, const Class* needed, std::size_t column,
                       std::string_view kind) {
    if (needed)
      rows.add({{"classid", catalog},
                {"objid", object},
                {"refclassid", classCatalog},
                {"refobjid", needed->oid},
                {"refobjsubid", column},
                {"deptype", kind}});
  };
  forEachTableColumn(view, [&](const Class& table, const Column& column, std::size_t number) {
    if (const Class* owned =
            column.identity ? objects.findClass(column.identity->sequence.name) : nullptr)
      add(classCatalog, owned->oid, &table, number, column.identity->isSerial ? "a" : "i");
    if (defaultOf(view, column).empty()) return;
    add(defaultCatalog, Objects::oidOfDefault(table, column), &table, number, "a");
    for (const std::vector<std::string>& name : sequencesInDefault(column))
      add(defaultCatalog, Objects::oidOfDefault(table, column),
          objects.findClass(
              {name.size() > 1 ? name.front() : column.writtenDefault->schema, name.back()}),
          0, "n");
  });
  for (const Class& entry : objects.classes()) {
    if (entry.index && !entry.index->isConstraint)
      add(classCatalog, entry.oid, entry.indexed, 0, "a");
    if (entry.kind != Class::OfView) continue;
    for (const TableId source : entry.table->as<ViewDefinition>().sources)
      add(classCatalog, entry.oid, objects.findClass(Objects::oidOfTable(source)), 0, "n");
  }
  for (const Constraint& each : objects.constraints()) {
    add(constraintCatalog, each.oid, each.table, 0, "a");
    if (!each.key) continue;
    add(constraintCatalog, each.oid, each.parent, 0, "n");
    add(constraintCatalog, each.oid, each.index, 0, "n");
  }
}

// Calls `add` for each relation of one kind.
template <Class::Kind kind, auto add>
void addEach(CatalogTable& rows, const Viewpoint& view) {
  for (const Class& entry : view.objects().classes()) {
    if (entry.kind == kind) add(rows, view, entry);
  }
}

// Values are reserved for the whole database and not for one session, so the cache that PostgreSQL
// means is 1.
void addSequence(CatalogTable& rows, const Viewpoint& /*view*/, const Class& entry) {
  const SequenceRecord record = entry.sequence->record();
  rows.add({{"seqrelid", entry.oid},
            {"seqtypid", postgres::oidOf(typeOfSequence(record))},
            {"seqstart", record.start},
            {"seqincrement", record.increment},
            {"seqmax", record.highest},
            {"seqmin", record.lowest},
            {"seqcache", 1},
            {"seqcycle", record.cycles}});
}

void addSequenceSummary(CatalogTable& rows, const Viewpoint& view, const Class& entry) {
  const SequenceRecord record = entry.sequence->exactRecord();
  const bool showsValue = record.isCalled && (view.principal.privilegesOn(*entry.details) &
                                              (privileges::usage | privileges::select)) != 0;
  rows.add({{"schemaname", entry.schema->name},
            {"sequencename", entry.name},
            {"sequenceowner", view.objects().ownerOf(*entry.details)},
            {"data_type", postgres::oidOf(typeOfSequence(record))},
            {"start_value", record.start},
            {"min_value", record.lowest},
            {"max_value", record.highest},
            {"increment_by", record.increment},
            {"cycle", record.cycles},
            {"cache_size", 1},
            {"last_value", showsValue ? Value(lastValueOf(record)) : Value()}});
}

void addTableSummary(CatalogTable& rows, const Viewpoint& view, const Class& entry) {
  rows.add({{"schemaname", entry.schema->name},
            {"tablename", entry.name},
            {"tableowner", view.objects().ownerOf(*entry.details)},
            {"hasindexes", !entry.table->hasRowId() || !entry.table->indexes.empty()},
            {"hasrules", false},
            {"hastriggers", false},
            {"rowsecurity", false}});
}

void addViewSummary(CatalogTable& rows, const Viewpoint& view, const Class& entry) {
  rows.add({{"schemaname", entry.schema->name},
            {"viewname", entry.name},
            {"viewowner", view.objects().ownerOf(*entry.details)},
            {"definition", viewDefinitionOf(entry)}});
}

void addIndexSummary(CatalogTable& rows, const Viewpoint& /*view*/, const Class& entry) {
  rows.add({{"schemaname", entry.schema->name},
            {"tablename", entry.indexed->name},
            {"indexname", entry.name},
            {"indexdef", indexDefinitionOf(entry, qualifiedNameOf(*entry.indexed))}});
}

void addTableName(CatalogTable& rows, const Viewpoint& /*view*/, const Class& table) {
  rows.add({{"relid", table.oid}, {"schemaname", table.schema->name}, {"relname", table.name}});
}

void addTableStatistics(CatalogTable& rows, const Viewpoint& view, const Class& entry) {
  const bool showsRows = view.tenant.empty() && entry.table->hasStore();
  rows.add({{"relid", entry.oid},
            {"schemaname", entry.schema->name},
            {"relname", entry.name},
            {"n_live_tup", showsRows ? Value(static_cast<std::int64_t>(
                                           view.session.estimateRows(entry.table->id)))
                                     : Value()}});
}

}  // namespace

RowMaker findRelationRows(std::string_view table) {
  constexpr auto makers = std::to_array<std::pair<std::string_view, RowMaker>>(
      {{"pg_namespace", addNamespaces},
       {"pg_class", addClasses},
       {"pg_attribute", addAttributes},
       {"pg_attrdef", addDefaults},
       {"pg_index", addIndexes},
       {"pg_constraint", addConstraints},
       {"pg_description", addDescriptions},
       {"pg_depend", addDependencies},
       {"pg_sequence", addEach<Class::OfSequence, addSequence>},
       {"pg_sequences", addEach<Class::OfSequence, addSequenceSummary>},
       {"pg_tables", addEach<Class::OfTable, addTableSummary>},
       {"pg_views", addEach<Class::OfView, addViewSummary>},
       {"pg_indexes", addEach<Class::OfIndex, addIndexSummary>},
       {"pg_stat_user_tables", addEach<Class::OfTable, addTableStatistics>},
       {"pg_stat_all_tables", addEach<Class::OfTable, addTableStatistics>},
       {"pg_statio_all_tables", addEach<Class::OfTable, addTableName>},
       {"pg_statio_user_tables", addEach<Class::OfTable, addTableName>}});
  return makerNamed(makers, table);
}

}  // namespace bennu::introspection
