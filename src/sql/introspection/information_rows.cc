// The rows of the views of information_schema.

#include "sql/introspection/catalog_table.h"
#include "sql/introspection/definitions.h"

namespace bennu::introspection {
namespace {

std::string_view yesOrNo(bool isSo) { return isSo ? "YES" : "NO"; }
Value numberWhere(bool applies, std::int64_t number) { return applies ? Value(number) : Value(); }

// The standard shows a user only the objects on which that user has a privilege.
bool isShown(const Viewpoint& view, const Class& entry) {
  return (view.principal.privilegesOn(*entry.details) &
          (entry.sequence ? privileges::ofSequence : privileges::ofTable)) != 0;
}

bool takesWrites(const Class& entry) {
  return entry.table->is<ViewDefinition>()
             ? entry.table->as<ViewDefinition>().kind == ViewDefinition::Kind::Updatable
             : !entry.table->is<ExternalTable>();
}

// Calls `add` for each table and view, with the columns that name it already set.
template <auto add>
void addForRelations(CatalogTable& rows, const Viewpoint& view) {
  for (const Class& entry : view.objects().classes()) {
    if (!entry.hasColumns() || !isShown(view, entry)) continue;
    rows.setUsual({{"table_catalog", view.session.databaseName()},
                   {"table_schema", entry.schema->name},
                   {"table_name", entry.name}});
    add(rows, view, entry);
  }
}

template <auto add>
void addForConstraints(CatalogTable& rows, const Viewpoint& view) {
  for (const Constraint& each : view.objects().constraints()) {
    if (!isShown(view, *each.table)) continue;
    rows.setUsual({{"constraint_catalog", view.session.databaseName()},
                   {"constraint_schema", each.table->schema->name},
                   {"constraint_name", each.name}});
    add(rows, view.session.databaseName(), each);
  }
}

void addSchemata(CatalogTable& rows, const Viewpoint& view) {
  for (const auto& [stored, schema] : view.objects().namespaces()) {
    const ObjectDetails& details = view.catalog.detailsOfSchema(stored);
    if (view.principal.privilegesOn(details, usualPrivilegesOn(stored)) != 0)
      rows.add({{"catalog_name", view.session.databaseName()},
                {"schema_name", schema.name},
                {"schema_owner", view.objects().ownerOf(details)}});
  }
}

void addTable(CatalogTable& rows, const Viewpoint& /*view*/, const Class& entry) {
  const char* kindOfTable = entry.table->temporary ? "LOCAL TEMPORARY" : "BASE TABLE";
  rows.add({{"table_type", entry.kind == Class::OfView ? "VIEW" : kindOfTable},
            {"is_insertable_into", yesOrNo(takesWrites(entry))},
            {"is_typed", "NO"}});
}

void addView(CatalogTable& rows, const Viewpoint& /*view*/, const Class& entry) {
  if (entry.kind != Class::OfView) return;
  rows.add({{"view_definition", viewDefinitionOf(entry)},
            {"check_option", "NONE"},
            {"is_updatable", yesOrNo(takesWrites(entry))},
            {"is_insertable_into", yesOrNo(takesWrites(entry))},
            {"is_trigger_updatable", "NO"},
            {"is_trigger_deletable", "NO"},
            {"is_trigger_insertable_into", "NO"}});
}

Value precisionOf(const DataType& type) {
  if (type.isFloating()) return Value(std::int64_t{type.id == TypeId::Float ? 24 : 53});
  if (type.isIntegral()) return Value(std::int64_t{8} * postgres::entryOf(type).size);
  return numberWhere(type.id == TypeId::Decimal && type.length > 0, type.length);
}

Value precisionOfTime(const DataType& type) {
  if (type.id == TypeId::LocalDate) return Value(std::int64_t{0});
  return numberWhere(
      type.isTemporal() || type.id == TypeId::LocalTime || type.id == TypeId::Interval,
      postgres::modifierOf(type) < 0 ? 6 : postgres::modifierOf(type));
}

void addColumns(CatalogTable& rows, const Viewpoint& view, const Class& entry) {
  rows.setUsual({{"udt_catalog", view.session.databaseName()},
                 {"udt_schema", "pg_catalog"},
                 {"is_self_referencing", "NO"},
                 {"is_generated", "NEVER"},
                 {"is_updatable", yesOrNo(takesWrites(entry))}});
  for (std::size_t i = 0; i < entry.columns.size(); ++i) {
    const Column& column = *entry.columns[i].column;
    const DataType& type = column.type;
    const bool isOfTable = entry.kind == Class::OfTable;
    const Class* identity = isOfTable && column.identity && !column.identity->isSerial
                                ? view.objects().findClass(column.identity->sequence.name)
                                : nullptr;
    const SequenceRecord sequence = identity ? identity->sequence->record() : SequenceRecord();
    const auto ofIdentity = [&](std::int64_t number) {
      return identity ? Value(std::to_string(number)) : Value();
    };
    rows.add(
        {{"column_name", postgres::swapCase(column.name)},
         {"ordinal_position", i + 1},
         {"column_default", textUnlessEmpty(isOfTable ? defaultOf(view, column) : "")},
         {"is_nullable", yesOrNo(column.isNullable || !isOfTable)},
         {"data_type", type.isArray() ? "ARRAY" : postgres::entryOf(type).sqlName},
         {"character_maximum_length", numberWhere(type.isText() && type.length > 0, type.length)},
         {"character_octet_length",
          numberWhere(type.isText(), type.length > 0 ? std::min(std::int64_t{4} * type.length,
                                                                std::int64_t{1} << 30)
                                                     : 1 << 30)},
         {"numeric_precision", precisionOf(type)},
         {"numeric_precision_radix",
          numberWhere(type.isNumber(), type.id == TypeId::Decimal ? 10 : 2)},
         {"numeric_scale",
          numberWhere(type.isIntegral() || (type.id == TypeId::Decimal && type.length > 0),
                      std::max<int>(type.scale, 0))},
         {"datetime_precision", precisionOfTime(type)},
         {"udt_name", (type.isArray() ? "_" : "") + std::string(postgres::entryOf(type).name)},
         {"dtd_identifier", std::to_string(i + 1)},
         {"is_identity", yesOrNo(identity != nullptr)},
         {"identity_generation",
          identity ? Value(column.identity->isAlways ? "ALWAYS" : "BY DEFAULT") : Value()},
         {"identity_start", ofIdentity(sequence.start)},
         {"identity_increment", ofIdentity(sequence.increment)},
         {"identity_maximum", ofIdentity(sequence.highest)},
         {"identity_minimum", ofIdentity(sequence.lowest)},
         {"identity_cycle", yesOrNo(sequence.cycles)}});
  }
}

void addGrants(CatalogTable& rows, const Viewpoint& view, const Class& entry) {
  const std::string& owner = view.objects().ownerOf(*entry.details);
  std::vector<Grant> grants = entry.details->grants;
  std::erase_if(grants, [&](const Grant& grant) { return grant.user == owner; });
  grants.push_back({owner, privileges::ofTable});
  for (const Grant& grant : grants) {
    for (std::size_t bit = 0; bit < privileges::names.size(); ++bit) {
      if ((grant.granted >> bit & 1U) == 0) continue;
      rows.add({{"grantor", owner},
                {"grantee", grant.user.empty() ? "PUBLIC" : grant.user},
                {"privilege_type", privileges::names.at(bit)},
                {"is_grantable", yesOrNo(grant.user == owner)},
                {"with_hierarchy", yesOrNo((1U << bit) == privileges::select)}});
    }
  }
}

void addSequences(CatalogTable& rows, const Viewpoint& view) {
  for (const Class& entry : view.objects().classes()) {
    if (!entry.sequence || !isShown(view, entry)) continue;
    const SequenceRecord record = entry.sequence->record();
    const DataType type = typeOfSequence(record);
    rows.add({{"sequence_catalog", view.session.databaseName()},
              {"sequence_schema", entry.schema->name},
              {"sequence_name", entry.name},
              {"data_type", postgres::entryOf(type).sqlName},
              {"numeric_precision", precisionOf(type)},
              {"numeric_precision_radix", 2},
              {"numeric_scale", 0},
              {"start_value", std::to_string(record.start)},
              {"minimum_value", std::to_string(record.lowest)},
              {"maximum_value", std::to_string(record.highest)},
              {"increment", std::to_string(record.increment)},
              {"cycle_option", yesOrNo(record.cycles)}});
  }
}

void addTableConstraint(CatalogTable& rows, const std::string& database, const Constraint& each) {
  const Deferral deferral = each.key ? each.key->rules.deferral : Deferral::NotDeferrable;
  const char* ofKey = each.kind == Constraint::Unique ? "UNIQUE" : "PRIMARY KEY";
  if (each.key) ofKey = "FOREIGN KEY";
  rows.add({{"table_catalog", database},
            {"table_schema", each.table->schema->name},
            {"table_name", each.table->name},
            {"constraint_type", each.check ? "CHECK" : ofKey},
            {"is_deferrable", yesOrNo(deferral != Deferral::NotDeferrable)},
            {"initially_deferred", yesOrNo(deferral == Deferral::InitiallyDeferred)},
            {"enforced", "YES"},
            {"nulls_distinct", each.kind == Constraint::Unique ? Value("YES") : Value()}});
}

void addKeyColumns(CatalogTable& rows, const std::string& database, const Constraint& each) {
  const std::vector<KeyPart> referenced =
      each.key && each.index ? each.index->keyParts() : std::vector<KeyPart>();
  for (std::size_t i = 0; !each.check && i < each.columns.size(); ++i) {
    const std::size_t position =
        std::ranges::find(each.key ? each.key->columns : each.columns, each.columns[i]) -
        (each.key ? each.key->columns : each.columns).begin();
    const std::int64_t inParent =
        each.key
            ? std::ranges::find(referenced, each.key->parentColumns[position], &KeyPart::column) -
                  referenced.begin()
            : 0;
    rows.add({{"table_catalog", database},
              {"table_schema", each.table->schema->name},
              {"table_name", each.table->name},
              {"column_name", postgres::swapCase(each.table->table->column(each.columns[i]).name)},
              {"ordinal_position", i + 1},
              {"position_in_unique_constraint", numberWhere(each.key != nullptr, inParent + 1)}});
  }
}

void addUsedColumns(CatalogTable& rows, const std::string& database, const Constraint& each) {
  const Class& table = each.key ? *each.parent : *each.table;
  for (const ColumnId column : each.key ? each.key->parentColumns : each.columns) {
    if (table.numberOf(column) > 0)
      rows.add({{"table_catalog", database},
                {"table_schema", table.schema->name},
                {"table_name", table.name},
                {"column_name", postgres::swapCase(table.table->column(column).name)}});
  }
}

void addReference(CatalogTable& rows, const std::string& database, const Constraint& each) {
  if (!each.key) return;
  const ReferenceRules& rules = each.key->rules;
  rows.add({{"unique_constraint_catalog", database},
            {"unique_constraint_schema", each.parent->schema->name},
            {"unique_constraint_name", each.index ? Value(each.index->name) : Value()},
            {"match_option", rules.matchesFull ? "FULL" : "NONE"},
            {"update_rule", nameOf(rules.onUpdate)},
            {"delete_rule", nameOf(rules.onDelete)}});
}

void addCheck(CatalogTable& rows, const std::string& /*database*/, const Constraint& each) {
  if (each.check) rows.add({{"check_clause", "((" + each.check->violation.text + "))"}});
}

}  // namespace

RowMaker findInformationRows(std::string_view table) {
  constexpr auto makers = std::to_array<std::pair<std::string_view, RowMaker>>(
      {{"schemata", addSchemata},
       {"tables", addForRelations<addTable>},
       {"views", addForRelations<addView>},
       {"columns", addForRelations<addColumns>},
       {"table_privileges", addForRelations<addGrants>},
       {"role_table_grants", addForRelations<addGrants>},
       {"sequences", addSequences},
       {"table_constraints", addForConstraints<addTableConstraint>},
       {"key_column_usage", addForConstraints<addKeyColumns>},
       {"constraint_column_usage", addForConstraints<addUsedColumns>},
       {"referential_constraints", addForConstraints<addReference>},
       {"check_constraints", addForConstraints<addCheck>}});
  return makerNamed(makers, table);
}

}  // namespace bennu::introspection
