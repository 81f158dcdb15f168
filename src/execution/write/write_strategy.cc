#include "execution/write/write_strategy.h"

#include <algorithm>

#include "storage/constraints/reference_values.h"

namespace bennu {
namespace {

using Access = StatementWrites::Access;

bool omitsRequiredColumn(const WriteTarget& target) {
  return std::ranges::any_of(target.table->columns, [&](const Column& column) {
    return isRequired(column) &&
           std::ranges::count(target.values, column.id, &ColumnSlot::column) == 0;
  });
}

std::shared_ptr<UpsertRule> ruleFor(const WriteTarget& target) {
  const Table& table = *target.table;
  // An upsert must not bring back the other columns of a row that has expired.
  const auto isKept = [&](ColumnId column) {
    return column == dynamicValuesColumn ||
           (column != writeTimeColumn &&
            std::ranges::count(target.values, column, &ColumnSlot::column) == 0);
  };
  const bool mayRevive = table.ttl && std::ranges::any_of(table.layout.values, isKept);
  const bool dependsOnRow =
      target.onDuplicate || table.rowTsColumn != 0 || mayRevive || !target.defaulted.empty();
  if (target.verb != WriteVerb::Upsert || !dependsOnRow) return nullptr;
  return std::make_shared<UpsertRule>(target.table, target.onDuplicate, target.defaulted);
}

bool affectsForeignKeys(const Catalog& catalog, const WriteTarget& target) {
  const Table& table = *target.table;
  const auto isWritten = [&](ColumnId column) {
    return target.verb != WriteVerb::Update || !target.newKey.empty() ||
           std::ranges::count(target.values, column, &ColumnSlot::column) > 0;
  };
  const auto affectsChild = [&](const ForeignKey& key) {
    return target.verb != WriteVerb::Delete && std::ranges::any_of(key.columns, isWritten);
  };
  const auto affectsParent = [&](const Catalog::Reference& reference) {
    const std::vector<ColumnId>& columns = reference.key->parentColumns;
    if (target.verb == WriteVerb::Insert)
      return target.onConflict && !target.onConflict->values.empty();
    return target.verb == WriteVerb::Upsert ? !table.isPrimaryKey(columns)
                                            : std::ranges::any_of(columns, isWritten);
  };
  return std::ranges::any_of(table.foreignKeys, affectsChild) ||
         std::ranges::any_of(catalog.referencesTo(table.id), affectsParent);
}

// An upsert locks its rows only if their state decides whether it succeeds or what it returns.
Access accessFor(const Catalog& catalog, const WriteTarget& target, bool hasRule,
                 bool readsOwnTable) {
  const Table& table = *target.table;
  if (target.verb == WriteVerb::Update || target.verb == WriteVerb::Delete)
    return Access::LocksAndRestarts;
  if (readsOwnTable && (target.verb == WriteVerb::Upsert || target.onConflict))
    return Access::LocksAndRestarts;
  if (target.verb == WriteVerb::Insert || !table.checks.empty() ||
      upsertsAffectReferences(catalog, table))
    return Access::Locks;
  if (hasRule && (target.returning || catalog.isReferenced(table.id))) return Access::Locks;
  return hasRule || target.returning || omitsRequiredColumn(target) ? Access::Reads : Access::Blind;
}

}  // namespace

WriteStrategy::WriteStrategy(const Catalog& catalog, const WriteTarget& target, bool readsOwnTable,
                             std::string_view tenant)
    : rule(ruleFor(target)),
      enforcesForeignKeys(affectsForeignKeys(catalog, target)),
      checksIndexes(StatementIndexCheck::isNeededFor(*target.table, tenant)),
      mayCommitInBulk(!target.returning && !target.onDuplicate && !target.onConflict &&
                      !enforcesForeignKeys),
      access(accessFor(catalog, target, rule != nullptr, readsOwnTable)) {}

}  // namespace bennu
