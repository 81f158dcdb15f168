#include "sql/introspection/constraint_listing.h"

#include <fmt/ranges.h>

#include "sql/parser/sql_names.h"

namespace bennu {
namespace {

// The names of some columns, as they are and as a bracketed SQL list.
struct ColumnNames {
  std::vector<std::string> plain;
  std::string sql;
};

ColumnNames namesOfColumns(const Table& table, std::span<const ColumnId> columns,
                           const std::string& tenant) {
  ColumnNames names;
  std::vector<std::string> formatted;
  for (const ColumnId id : columns) {
    const Column& column = table.column(id);
    if (column.isHidden || (!tenant.empty() && id == table.tenantColumn())) continue;
    names.plain.push_back(column.name);
    formatted.push_back(formatColumn(table, column));
  }
  names.sql = fmt::format("({})", fmt::join(formatted, ", "));
  return names;
}

ListedConstraint listKey(const Table& table, std::string name, std::string_view type,
                         std::span<const KeyPart> parts, const std::string& tenant) {
  std::vector<ColumnId> columns;
  for (const KeyPart& part : parts) columns.push_back(part.column);
  ColumnNames names = namesOfColumns(table, columns, tenant);
  return {std::move(name), type, fmt::format("{} {}", type, names.sql), std::move(names.plain)};
}

}  // namespace

std::string textOfRules(const ReferenceRules& rules) {
  std::string text = rules.matchesFull ? " MATCH FULL" : "";
  if (rules.onUpdate != ReferentialAction::NoAction)
    text += fmt::format(" ON UPDATE {}", nameOf(rules.onUpdate));
  if (rules.onDelete != ReferentialAction::NoAction)
    text += fmt::format(" ON DELETE {}", nameOf(rules.onDelete));
  if (rules.deferral != Deferral::NotDeferrable) text += " DEFERRABLE";
  return rules.deferral == Deferral::InitiallyDeferred ? text + " INITIALLY DEFERRED" : text;
}

std::vector<ListedConstraint> listConstraints(const Catalog& catalog, const Table& table,
                                              const std::string& tenant) {
  std::vector<ListedConstraint> listed;
  if (!table.is<BaseTable>()) return listed;
  if (!table.hasRowId())
    listed.push_back(
        listKey(table, table.primaryKeyName(), "PRIMARY KEY", table.layout.key, tenant));
  for (const Index* index : table.visibleIndexes()) {
    if (index->isConstraint)
      listed.push_back(listKey(table, index->name, "UNIQUE",
                               std::span(index->layout.key).first(index->indexedColumns), tenant));
  }
  for (const auto& [name, violation, comment] : table.checks)
    listed.push_back({name, "CHECK", "CHECK (" + violation.text + ')',
                      namesOfColumns(table, violation.columns, tenant).plain});
  for (const ForeignKey& key : table.foreignKeys) {
    const Table& parent = *catalog.findTable(key.parent);
    ColumnNames own = namesOfColumns(table, key.columns, tenant);
    ColumnNames theirs = namesOfColumns(parent, key.parentColumns, tenant);
    const std::string definition =
        fmt::format("FOREIGN KEY {} REFERENCES {} {}{}", own.sql, sqlName(parent.name), theirs.sql,
                    textOfRules(key.rules));
    listed.push_back({key.name, "FOREIGN KEY", definition, std::move(own.plain), &key, &parent,
                      std::move(theirs.plain)});
  }
  return listed;
}

}  // namespace bennu
