#include "storage/constraints/reference_rules.h"

#include <algorithm>

#include "base/common/error.h"
#include "base/common/postgres_states.h"
#include "storage/constraints/reference_values.h"

namespace bennu {
namespace {

std::string problemWithColumns(const Table& child, const ForeignKey& key, const Table& parent) {
  const bool setsDefault = key.rules.onDelete == ReferentialAction::SetDefault ||
                           key.rules.onUpdate == ReferentialAction::SetDefault;
  for (std::size_t i = 0; i < key.columns.size(); ++i) {
    if (std::ranges::count(parent.columns, key.parentColumns[i], &Column::id) == 0)
      return fmt::format("It refers to a column that {} would not have.", parent.name.toSql());
    const Column& own = child.column(key.columns[i]);
    const Column& theirs = parent.column(key.parentColumns[i]);
    if (comparedTypeOf(own.type) != comparedTypeOf(theirs.type))
      return fmt::format("{} is {}, and cannot refer to {}, which is {}.", quoteIfNeeded(own.name),
                         own.type.toSql(), quoteIfNeeded(theirs.name), theirs.type.toSql());
    if (setsDefault && own.hasDefaultExpression())
      return fmt::format("SET DEFAULT needs the default of {} to be a constant.",
                         quoteIfNeeded(own.name));
    if (theirs.id == parent.tenantColumn() && own.id != child.tenantColumn())
      return "It would let a row refer to a row of another tenant.";
  }
  return "";
}

}  // namespace

std::string problemWith(const Table& child, const ForeignKey& key, const Table& parent) {
  const std::string name = parent.name.toSql();
  if (!child.is<BaseTable>() || !parent.is<BaseTable>())
    return "Both tables must be ordinary ones, and not Parquet tables or change streams.";
  if (child.temporary.has_value() != parent.temporary.has_value())
    return "Either both tables must be temporary, or neither.";
  if (parent.temporary > child.temporary)
    return fmt::format("A commit would empty or drop {}, and keep the table that refers to it.",
                       name);
  if (parent.ttl)
    return fmt::format("The rows of {} have a TTL, and would expire while others refer to them.",
                       name);
  if (std::string problem = problemWithColumns(child, key, parent); !problem.empty())
    return problem;
  if (!parent.isPrimaryKey(key.parentColumns) && !parent.findUniqueIndex(key.parentColumns))
    return fmt::format(
        "It needs a primary key or a unique index of {} on exactly the columns that it refers to.",
        name);
  return "";
}

void requireValidForeignKeys(const Catalog& catalog, TableId table) {
  std::vector<Catalog::Reference> references = catalog.referencesTo(table);
  if (const TablePtr child = catalog.shareTable(table)) {
    for (const ForeignKey& key : child->foreignKeys) references.push_back({child, &key});
  }
  for (const auto& [child, key] : references) {
    const Table* parent = catalog.findTable(key->parent);
    const std::string problem =
        parent ? problemWith(*child, *key, *parent)
               : "It refers to a table that would be dropped. Add CASCADE to drop the key too.";
    if (problem.empty()) continue;
    failAs(states::dependentObjectsStillExist, {}, ErrorCode::ChangeNotAllowed,
           "The change would break the foreign key {} of {}. {}", quoteIfNeeded(key->name),
           child->name.toSql(), problem);
  }
}

}  // namespace bennu
