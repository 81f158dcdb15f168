#include "sql/introspection/objects.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/common/hash.h"
#include "base/schema/postgres_names.h"

namespace bennu::introspection {
namespace {

// Some drivers read an OID as a signed integer, so each is below 2^31.
constexpr Oid firstUserOid = 16'384;
constexpr Oid firstDefaultOid = Oid{1} << 29;
constexpr Oid firstHashedOid = Oid{1} << 30;

template <typename Map, typename Key>
Map::mapped_type findOrNull(const Map& map, const Key& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : found->second;
}

std::vector<ColumnId> columnsOfKey(const Class& index) {
  std::vector<ColumnId> columns;
  for (const KeyPart& part : index.keyParts()) columns.push_back(part.column);
  return columns;
}

}  // namespace

const std::string& Class::comment() const {
  static const std::string none;
  if (kind != OfIndex) return details->comment;
  return index ? index->comment : none;
}

std::int64_t Class::numberOf(ColumnId column) const {
  const auto found =
      std::ranges::find(columns, column, [](const ListedColumn& each) { return each.column->id; });
  return found == columns.end() ? 0 : found - columns.begin() + 1;
}

std::vector<KeyPart> Class::keyParts() const {
  std::vector<KeyPart> parts = index ? index->layout.key : table->layout.key;
  if (index) parts.resize(index->indexedColumns);
  std::erase_if(parts, [&](const KeyPart& part) {
    return numberOf(part.column) == 0 && !table->column(part.column).storedExpression;
  });
  return parts;
}

std::vector<ColumnId> Class::includedColumns() const {
  std::vector<ColumnId> included =
      index && !index->isConstraint ? index->layout.values : std::vector<ColumnId>();
  std::erase_if(included, [&](ColumnId column) { return numberOf(column) == 0; });
  return included;
}

Objects::Objects(const Catalog& catalog, Sequences& sequences, const std::string& tenant,
                 const std::string& user)
    : user_(user), roles_{{user, bootstrapRole}} {
  for (const std::string_view schema :
       {std::string_view(), postgres::catalogSchema, postgres::informationSchema})
    addNamespace(std::string(schema));
  for (const std::string& schema : catalog.schemas()) addNamespace(schema);
  for (const Relation& relation : relationsSeenBy(catalog, tenant)) {
    if (!relation.index && !relation.table->is<SystemTable>() &&
        !relation.table->is<StreamDefinition>())
      addTable(relation, tenant);
  }
  for (const SequenceRecord& record : sequences.list(catalog)) {
    const SequencePtr sequence =
        record.name.isSeenBy(tenant) ? sequences.find(catalog, record.name) : nullptr;
    if (sequence)
      addClass(record.name.name, {.oid = newOid("sequence " + record.name.name.toSql()),
                                  .kind = Class::OfSequence,
                                  .details = &catalog.detailsOfSequence(record.name),
                                  .sequence = sequence});
  }
  for (const Class& entry : classes_) {
    if (entry.kind == Class::OfTable) addForeignKeys(entry);
  }
  for (const auto& [stored, schema] : namespaces_) addRoles(catalog.detailsOfSchema(stored));
}

Oid Objects::newOid(const std::string& identity) {
  auto hash = static_cast<Oid>(hashBytes(identity));
  while (!taken_.insert(firstHashedOid + hash % firstHashedOid).second) ++hash;
  return firstHashedOid + hash % firstHashedOid;
}

Oid Objects::oidOfTable(TableId id) { return firstUserOid + id; }

Oid Objects::oidOfDefault(const Class& table, const Column& column) {
  constexpr Oid columnsPerTable = 4'099;
  return firstDefaultOid + (table.table->id * columnsPerTable + column.id) % firstDefaultOid;
}

const Namespace& Objects::addNamespace(const std::string& stored) {
  const auto [entry, isNew] = namespaces_.try_emplace(stored);
  if (!isNew) return entry->second;
  constexpr Oid informationNamespace = 13'000;
  Oid oid = stored.empty() ? publicNamespace : newOid("schema " + stored);
  if (stored == postgres::catalogSchema) oid = catalogNamespace;
  if (stored == postgres::informationSchema) oid = informationNamespace;
  return entry->second = {oid, postgres::shownSchema(stored), stored};
}

void Objects::addRoles(const ObjectDetails& details) {
  const auto add = [&](const std::string& user) {
    if (!user.empty() && !roles_.contains(user)) roles_[user] = newOid("role " + user);
  };
  add(details.owner);
  for (const Grant& grant : details.grants) add(grant.user);
}

Oid Objects::roleOf(const ObjectDetails& details) const { return roles_.at(ownerOf(details)); }

const Class& Objects::addClass(const QualifiedName& stored, Class entry) {
  entry.name = postgres::swapCase(stored.name);
  entry.schema = &addNamespace(stored.schema);
  addRoles(*entry.details);
  const Class& added = classes_.emplace_back(std::move(entry));
  classesByOid_[added.oid] = &added;
  classesByName_.emplace(stored, &added);
  return added;
}

void Objects::addConstraint(const Class& table, const std::string& storedName,
                            Constraint constraint) {
  constraint.oid = newOid(fmt::format("constraint {} {}", table.oid, storedName));
  constraint.name = postgres::swapCase(storedName);
  constraint.table = &table;
  std::erase_if(constraint.columns, [&](ColumnId column) { return table.numberOf(column) == 0; });
  const Constraint& added = constraints_.emplace_back(std::move(constraint));
  constraintsByOid_[added.oid] = &added;
}

void Objects::addTable(const Relation& relation, const std::string& tenant) {
  const Table& table = *relation.table;
  const bool isView = table.is<ViewDefinition>() && !table.as<ViewDefinition>().mapping;
  const Class& entry = addClass(table.name, {.oid = oidOfTable(table.id),
                                             .kind = isView ? Class::OfView : Class::OfTable,
                                             .details = &table.details,
                                             .table = relation.table,
                                             .columns = relation.columnsFor(tenant)});
  if (!table.is<BaseTable>()) return;
  const auto addIndex = [&](const std::string& name, const Index* index) -> const Class& {
    return addClass({table.name.schema, name},
                    {.oid = newOid(fmt::format("index {} {}", table.id, name)),
                     .kind = Class::OfIndex,
                     .details = &table.details,
                     .table = relation.table,
                     .columns = entry.columns,
                     .indexed = &entry,
                     .index = index});
  };
  if (!table.hasRowId()) {
    const Class& key = addIndex(table.primaryKeyName(), nullptr);
    addConstraint(entry, table.primaryKeyName(),
                  {.kind = Constraint::PrimaryKey,
                   .columns = columnsOfKey(key),
                   .comment = table.keyComment,
                   .index = &key});
  }
  for (const Index* index : table.visibleIndexes()) {
    if (index->view) continue;
    const Class& added = addIndex(index->name, index);
    if (index->isConstraint)
      addConstraint(entry, index->name,
                    {.kind = Constraint::Unique,
                     .columns = columnsOfKey(added),
                     .comment = index->comment,
                     .index = &added});
  }
  for (const CheckConstraint& check : table.checks)
    addConstraint(entry, check.name,
                  {.kind = Constraint::Check,
                   .columns = check.violation.columns,
                   .comment = check.comment,
                   .check = &check});
}

void Objects::addForeignKeys(const Class& table) {
  for (const ForeignKey& key : table.table->foreignKeys) {
    const Class* parent = findClass(oidOfTable(key.parent));
    const Index* unique = parent->table->isPrimaryKey(key.parentColumns)
                              ? nullptr
                              : parent->table->findUniqueIndex(key.parentColumns);
    const Class* index = findClass(
        {parent->schema->stored, unique ? unique->name : parent->table->primaryKeyName()});
    addConstraint(table, key.name,
                  {.kind = Constraint::Foreign,
                   .columns = key.columns,
                   .comment = key.comment,
                   .index = index,
                   .key = &key,
                   .parent = parent});
  }
}

const Class* Objects::findClass(std::int64_t oid) const { return findOrNull(classesByOid_, oid); }
const Class* Objects::findClass(const QualifiedName& stored) const {
  return findOrNull(classesByName_, stored);
}
const Constraint* Objects::findConstraint(std::int64_t oid) const {
  return findOrNull(constraintsByOid_, oid);
}

const Namespace* Objects::findNamespace(std::int64_t oid) const {
  const auto found = std::ranges::find(
      namespaces_, oid, [](const auto& each) -> std::int64_t { return each.second.oid; });
  return found == namespaces_.end() ? nullptr : &found->second;
}

}  // namespace bennu::introspection
