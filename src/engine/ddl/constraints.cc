#include "engine/ddl/constraints.h"

#include <algorithm>

#include "base/schema/postgres_names.h"
#include "engine/ddl/create_index.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/index_building.h"
#include "sql/binder/name_resolution.h"
#include "sql/binder/stored_expression_binder.h"
#include "sql/introspection/constraint_listing.h"
#include "storage/constraints/reference_rules.h"
#include "storage/integrity/constraint_check.h"

namespace bennu {
namespace {

using Kind = ast::Constraint::Kind;

// A constraint without a name gets the one that PostgreSQL would give it.
std::string nameFor(const Catalog& catalog, const Table& table, const ast::Constraint& constraint,
                    std::span<const ColumnId> columns) {
  if (constraint.name) {
    requireFreeConstraintName(catalog, table, *constraint.name);
    return constraint.name->text;
  }
  std::vector<std::string> parts{table.name.name};
  for (const ColumnId column : columns) parts.push_back(table.column(column).name);
  const char* ofKey = constraint.kind == Kind::Unique ? "KEY" : "FKEY";
  parts.emplace_back(constraint.kind == Kind::Check ? "CHECK" : ofKey);
  const std::string stem = postgres::joinNames(parts);
  const auto namesRelation = [&](const std::string& name) {
    return constraint.kind == Kind::Unique &&
           findRelation(catalog, {"", {table.name.schema, name}});
  };
  std::string name = stem;
  for (int number = 1; hasConstraint(catalog, table, name) || namesRelation(name); ++number)
    name = stem + std::to_string(number);
  return name;
}

std::vector<ColumnId> resolveAll(const Table& table, std::span<const ast::ColumnName> names) {
  std::vector<ColumnId> columns;
  for (const ast::ColumnName& name : names) {
    const ColumnId column = resolveColumn(table, name).id;
    if (std::ranges::count(columns, column) > 0)
      failAt(name.name.position, ErrorCode::DuplicateColumn, "The constraint names {} twice.",
             quoteIfNeeded(name.name.text));
    columns.push_back(column);
  }
  return columns;
}

void addCheck(const CommandContext& context, const Catalog& catalog, Table& table,
              const ast::Constraint& constraint) {
  StoredExpression violation =
      bindCheck(catalog, &context.session.engine().functions(), table, *constraint.condition,
                constraint.conditionText, context.session.textOrigin());
  const std::span<const ColumnId> named =
      violation.columns.size() == 1 ? violation.columns : std::span<const ColumnId>();
  table.checks.push_back({nameFor(catalog, table, constraint, named), std::move(violation)});
}

StoreId addUnique(const CommandContext& context, SchemaChange& change, Table& table,
                  const ast::Constraint& constraint) {
  ast::CreateIndex create{
      .name = {nameFor(change.catalog(), table, constraint, resolveAll(table, constraint.columns)),
               constraint.position},
      .isUnique = true};
  requireFreeName(change.catalog(), {"", {table.name.schema, create.name.text}},
                  constraint.position);
  for (const ast::ColumnName& column : constraint.columns)
    create.keys.push_back({{column, {}, column.name.position}, column.name.text});
  Index& index = defineIndex(context, change, change.catalog().shareTable(table.id), table, create);
  index.isConstraint = true;
  index.state = IndexState::Active;
  return index.layout.store;
}

std::vector<ColumnId> referencedColumnsOf(const Table& parent, const ast::Constraint& constraint) {
  std::vector<ast::ColumnName> names;
  for (const ast::Name& name : constraint.parentColumns) names.push_back({.name = name});
  if (!names.empty()) return resolveAll(parent, names);
  if (parent.hasRowId())
    failAt(constraint.position, ErrorCode::InvalidForeignKey,
           "{} has no primary key. Name the columns that are referred to.", parent.name.toSql());
  std::vector<ColumnId> columns;
  for (const KeyPart& part : parent.layout.key) columns.push_back(part.column);
  return columns;
}

std::uint32_t addForeignKey(const CommandContext& context, SchemaChange& change, Table& table,
                            const ast::Constraint& constraint) {
  const TablePtr parent = resolveUserTable(context.bindContext(change.catalog()), constraint.parent,
                                           privileges::references);
  change.excludeWriters(*parent);
  ForeignKey key{.id = change.newId(),
                 .columns = resolveAll(table, constraint.columns),
                 .parent = parent->id,
                 .parentColumns = referencedColumnsOf(*parent, constraint),
                 .rules = constraint.rules};
  key.name = nameFor(change.catalog(), table, constraint, key.columns);
  // A row refers only to rows of its own tenant, so the tenant columns need not be named.
  if (table.tenantColumn() && parent->tenantColumn()) {
    for (const auto& [columns, tenant] : {std::pair(&key.columns, *table.tenantColumn()),
                                          std::pair(&key.parentColumns, *parent->tenantColumn())}) {
      if (std::ranges::count(*columns, tenant) == 0) columns->insert(columns->begin(), tenant);
    }
  }
  if (parent->tiers.dropAfter)
    failAt(constraint.position, ErrorCode::ChangeNotAllowed,
           "{} has DROP_AFTER, so no foreign key can refer to it.", parent->name.toSql());
  const std::string problem = key.columns.size() == key.parentColumns.size()
                                  ? problemWith(table, key, *parent)
                                  : fmt::format("It has {} columns, and refers to {}.",
                                                key.columns.size(), key.parentColumns.size());
  if (!problem.empty())
    failAt(constraint.position, ErrorCode::InvalidForeignKey,
           "The foreign key {} cannot be kept. {}", quoteIfNeeded(key.name), problem);
  return table.foreignKeys.emplace_back(std::move(key)).id;
}

[[noreturn]] void failViolation(const SQLException& violation) { throw violation; }

}  // namespace

std::vector<ast::Constraint> constraintsOf(std::span<const ast::ColumnDefinition> columns,
                                           std::span<const ast::Constraint> others) {
  std::vector<ast::Constraint> all;
  for (const ast::ColumnDefinition& column : columns)
    all.insert(all.end(), column.constraints.begin(), column.constraints.end());
  all.insert(all.end(), others.begin(), others.end());
  return all;
}

UntriedConstraints addConstraints(const CommandContext& context, SchemaChange& change,
                                  TableId table, std::span<const ast::Constraint> constraints) {
  UntriedConstraints untried;
  // Foreign keys come last, because one may refer to a UNIQUE constraint of the same statement.
  for (const Kind kind : {Kind::Check, Kind::Unique, Kind::ForeignKey}) {
    for (const ast::Constraint& constraint : constraints) {
      if (constraint.kind != kind) continue;
      Table changed = *change.catalog().findTable(table);
      if (!changed.is<BaseTable>())
        failAt(constraint.position, ErrorCode::NotSupported,
               "A Parquet table takes no constraints.");
      change.excludeWriters(changed);
      switch (kind) {
        case Kind::Check:
          addCheck(context, change.catalog(), changed, constraint);
          untried.hasRowConstraints = true;
          break;
        case Kind::Unique:
          untried.indexes.push_back(addUnique(context, change, changed, constraint));
          break;
        case Kind::ForeignKey:
          untried.foreignKeys.push_back(addForeignKey(context, change, changed, constraint));
      }
      change.put(std::move(changed));
    }
  }
  return untried;
}

void tryConstraints(const CommandContext& context, TableId table,
                    const UntriedConstraints& untried) {
  for (const StoreId index : untried.indexes) buildInTransaction(context, {table, index});
  const ReadPoint point = context.transaction().latestPoint();
  const ViewMaker views = context.transaction().latestViews(point);
  const Catalog& catalog = point.version->catalog;
  const Table& tried = *catalog.findTable(table);
  if (untried.hasRowConstraints)
    checkRowConstraints(tried, views, context.cancellation, failViolation);
  for (const std::uint32_t id : untried.foreignKeys) {
    const ForeignKey& key = *tried.findForeignKey(id);
    checkForeignKey(tried, key, *catalog.findTable(key.parent), views, context.cancellation,
                    failViolation);
  }
}

void excludeWritersOfChildren(SchemaChange& change, const Table& parent) {
  for (const Catalog::Reference& reference : change.catalog().referencesTo(parent.id))
    change.excludeWriters(*reference.child);
}

void tryReferencesTo(const CommandContext& context, TableId parent) {
  for (const auto& [child, key] :
       context.transaction().catalog().latest()->catalog.referencesTo(parent))
    try {
      tryConstraints(context, child->id, {.foreignKeys = {key->id}});
    } catch (const SQLException& error) {
      if (!hasCode(error, ErrorCode::ConstraintViolated)) throw;
      throw withReason(error, error.getReason() + " This statement would remove that row.");
    }
}

void dropBrokenForeignKeys(SchemaChange& change, TableId parent) {
  for (const auto& [child, key] : change.catalog().referencesTo(parent)) {
    const Table* changed = change.catalog().findTable(parent);
    if (changed && problemWith(*child, *key, *changed).empty()) continue;
    Table without = *change.catalog().findTable(child->id);
    removeConstraint(without, key->name);
    change.put(std::move(without));
  }
}

bool removeConstraint(Table& table, const std::string& name) {
  const auto isNamed = [&](const auto& each) { return each.name == name; };
  const auto isNamedUnique = [&](const Index& index) {
    return index.isConstraint && index.name == name;
  };
  return std::erase_if(table.checks, isNamed) + std::erase_if(table.foreignKeys, isNamed) +
             std::erase_if(table.indexes, isNamedUnique) >
         0;
}

bool hasConstraint(const Catalog& catalog, const Table& table, const std::string& name) {
  return std::ranges::count(listConstraints(catalog, table, ""), name, &ListedConstraint::name) > 0;
}

void requireFreeConstraintName(const Catalog& catalog, const Table& table, const ast::Name& name) {
  if (hasConstraint(catalog, table, name.text))
    failAt(name.position, ErrorCode::ConstraintExists, "{} already has a constraint {}.",
           table.name.toSql(), quoteIfNeeded(name.text));
}

void failNoConstraint(const Table& table, const ast::Name& name) {
  failAt(name.position, ErrorCode::ConstraintNotFound, "{} has no constraint {}.",
         table.name.toSql(), quoteIfNeeded(name.text));
}

}  // namespace bennu
