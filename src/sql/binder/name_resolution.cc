#include "sql/binder/name_resolution.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/common/name_suggestions.h"
#include "base/common/text.h"

namespace bennu {
namespace {

using Qualifiers = std::span<const std::string>;
using Alias = std::optional<std::string>;

const Column* findInAnyFamily(const Table& table, const ast::Name& name) {
  std::vector<const Column*> matches;
  for (const Column& column : table.columns) {
    if (column.isHidden || column.name != name.text) continue;
    if (column.isKey() || column.family == table.options.defaultFamily) return &column;
    matches.push_back(&column);
  }
  if (matches.size() > 1) {
    failAt(name.position, ErrorCode::AmbiguousColumn, "{0} is ambiguous: write {1}.{0} or {2}.{0}.",
           quoteIfNeeded(name.text), quoteIfNeeded(matches[0]->family),
           quoteIfNeeded(matches[1]->family));
  }
  return matches.empty() ? nullptr : matches.front();
}

std::optional<Relation> findOwnedBy(const Catalog& catalog, const OwnedName& name) {
  if (TablePtr table = name.tenant.empty() ? catalog.findTable(name.name) : nullptr)
    return Relation{name, std::move(table)};
  if (const TablePtr table = catalog.findTableOfIndex(name)) {
    for (const Index* index : table->visibleIndexes()) {
      if (table->nameOf(*index) == name) return Relation{name, table, index};
    }
  }
  if (TablePtr view = catalog.findView(name)) return Relation{name, std::move(view)};
  return std::nullopt;
}

}  // namespace

bool namesTable(Qualifiers qualifiers, const Table& table, const Alias& alias) {
  if (qualifiers.size() == 1) return qualifiers[0] == alias.value_or(table.name.name);
  return qualifiers.empty() || (qualifiers.size() == 2 && !alias &&
                                QualifiedName{qualifiers[0], qualifiers[1]} == table.name);
}

bool namesFamily(Qualifiers qualifiers, const Table& table, const Alias& alias) {
  return !qualifiers.empty() && namesTable(qualifiers.first(qualifiers.size() - 1), table, alias) &&
         hasFamily(table, qualifiers.back());
}

void failQualifier(Qualifiers qualifiers, const Table& table, const Alias& alias, Position at) {
  std::vector<std::string> known{quoteIfNeeded(alias.value_or(table.name.name))};
  for (const Column& column : table.columns) {
    if (!column.isKey() && !column.isHidden) known.push_back(quoteIfNeeded(column.family));
  }
  const std::string written = fmt::format("{}", fmt::join(qualifiers, "."));
  failAt(at, ErrorCode::FamilyNotFound, "{} is neither the table {} nor one of its families.{}",
         text::excerpt(written), known.front(), didYouMean(qualifiers.back(), known));
}

std::string hintForColumn(const ast::Name& name, const std::vector<std::string>& known) {
  const std::string near = didYouMean(name.text, known);
  return near.empty() && name.isQuoted ? " Double quotes make a name; text goes in single quotes."
                                       : near;
}

std::optional<Relation> findRelation(const Catalog& catalog, const OwnedName& name) {
  std::optional<Relation> own = findOwnedBy(catalog, name);
  return own || name.tenant.empty() ? own : findOwnedBy(catalog, {"", name.name});
}

Relation resolveRelation(const BindContext& context, const ast::TableName& name,
                         Privileges wanted) {
  const QualifiedName qualified = context.qualify(name);
  if (std::optional<Relation> found = findRelation(context.catalog, {context.owner, qualified})) {
    requirePrivileges(context, *found, wanted, name.name.position);
    return *found;
  }

  std::vector<std::string> known;
  std::string hint;
  for (const Relation& other : relationsSeenBy(context.catalog, context.owner)) {
    if (other.index) continue;
    known.push_back(other.name.name.toSql());
    if (other.name.name.name == qualified.name)
      hint = fmt::format(" Did you mean {}?", known.back());
  }
  failAt(name.name.position, ErrorCode::TableNotFound, "There is no table {}.{}",
         text::excerpt(qualified.toSql()),
         hint.empty() ? didYouMean(qualified.toString(), known) : hint);
}

TablePtr resolveTableOrView(const BindContext& context, const ast::TableName& name,
                            Privileges wanted) {
  const Relation relation = resolveRelation(context, name, wanted);
  if (!relation.index) return relation.table;
  failAt(name.name.position, ErrorCode::TableNotFound, "{} is an index of {}, not a table.",
         relation.name.name.toSql(), relation.indexedName().toSql());
}

TablePtr resolveUserTable(const BindContext& context, const ast::TableName& name,
                          Privileges wanted) {
  const Relation relation = resolveRelation(context, name, wanted);
  const std::string named = relation.name.name.toSql();
  const Position at = name.name.position;
  if (relation.index) {
    failAt(at, ErrorCode::ReadOnlyTable, "{} is an index, and changes only with its table {}.",
           named, relation.indexedName().toSql());
  }
  if (relation.table->is<ViewDefinition>())
    failAt(at, ErrorCode::ReadOnlyTable, "{} is a view, not a table.", named);
  if (relation.table->is<SystemTable>())
    failAt(at, ErrorCode::ReadOnlyTable, "{} is read-only.", named);
  return relation.table;
}

bool hasFamily(const Table& table, std::string_view family) {
  return std::ranges::any_of(table.columns, [&](const Column& column) {
    return !column.isHidden && column.family == family;
  });
}

// The key and the default family share one namespace, because both are named without a qualifier.
const Column* findNameConflict(const Table& table, const ast::ColumnName& name) {
  const std::string& plain = table.options.defaultFamily;
  const std::string& family = name.qualifiers.empty() ? plain : name.qualifiers.back();
  for (const Column& column : table.columns) {
    if (column.isHidden || column.name != name.name.text) continue;
    if ((column.isKey() ? plain : column.family) == family) return &column;
  }
  return nullptr;
}

const Column* findColumn(const Table& table, const ast::ColumnName& name, const Alias& alias) {
  if (namesFamily(name.qualifiers, table, alias)) {
    for (const Column& column : table.columns) {
      if (column.isHidden || column.family != name.qualifiers.back()) continue;
      if (column.name == name.name.text) return &column;
    }
  }
  return namesTable(name.qualifiers, table, alias) ? findInAnyFamily(table, name.name) : nullptr;
}

const Column& resolveColumn(const Table& table, const ast::ColumnName& name, const Alias& alias) {
  if (const Column* column = findColumn(table, name, alias)) return *column;
  const bool isInTable = namesTable(name.qualifiers, table, alias);
  if (!isInTable && !namesFamily(name.qualifiers, table, alias)) {
    failQualifier(name.qualifiers, table, alias, name.name.position);
  }
  std::vector<std::string> known;
  for (const Column* column : table.visibleColumns()) {
    if (isInTable || column->family == name.qualifiers.back()) {
      known.push_back(quoteIfNeeded(column->name));
    }
  }

  failAt(name.name.position, ErrorCode::ColumnNotFound, "Table {} has no column {}{}.{}",
         table.name.toSql(), isInTable ? "" : quoteIfNeeded(name.qualifiers.back()) + '.',
         text::excerpt(quoteIfNeeded(name.name.text)), hintForColumn(name.name, known));
}

}  // namespace bennu
