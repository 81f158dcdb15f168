#include "sql/binder/table_scope.h"

#include <algorithm>
#include <utility>

#include "sql/binder/name_resolution.h"
#include "sql/logical/logical_tree.h"
#include "storage/scan/as_of_rows.h"

namespace bennu {

TableScope::TableScope(BindContext& context, ResolvedTable resolved,
                       std::optional<std::string> alias)
    : resolved_(std::make_shared<const ResolvedTable>(std::move(resolved))),
      alias_(std::move(alias)) {
  if (table().hasStore()) slots_.push_back({context.newSlot(), dynamicValuesColumn});
  for (const Column& column : table().columns) slots_.push_back({context.newSlot(), column.id});
  if (table().hasStore()) slots_.push_back({context.newSlot(), writeTimeColumn});
}

logical::NodePtr TableScope::rows(const BindContext& context, ScanHints hints) const {
  std::vector<ExprPtr> conditions = resolved_->conditions;
  if (resolved_->stored->ttl) conditions.push_back(resolved_->stored->ttl->liveCondition.bound);
  return rowsWhere(context, std::move(hints), conditions);
}

logical::NodePtr TableScope::storedRows(const BindContext& context, ScanHints hints) const {
  return rowsWhere(context, std::move(hints), resolved_->conditions);
}

logical::NodePtr TableScope::rowsWhere(const BindContext& context, ScanHints hints,
                                       std::span<const ExprPtr> conditions) const {
  const Table& stored = *resolved_->stored;
  if (context.asOf && (stored.is<ViewDefinition>() || stored.is<ExternalTable>()))
    failHistoryGone(stored, *context.asOf, "they belong to another program");
  if (context.asOf && *context.asOf <= stored.purgedUntil)
    failHistoryGone(
        stored, *context.asOf,
        "it has since been dropped or emptied, has lost a range, or has been given fewer VERSIONS");

  logical::Get get{resolved_->stored, {}, std::move(hints), resolved_->index, resolved_->views};
  std::vector<Computed> computed;
  for (const ColumnSlot& column : slots_) {
    const auto found = resolved_->computed.find(column.column);
    if (found == resolved_->computed.end()) {
      get.columns.push_back(column);
    } else {
      computed.push_back({column.slot, overSlots(found->second)});
    }
  }

  std::vector<ExprPtr> terms;
  for (const ExprPtr& condition : conditions) terms.push_back(overSlots(condition));
  return logical::extended(logical::filtered(logical::makeNode(std::move(get)), std::move(terms)),
                           computed);
}

bool TableScope::has(const ast::ColumnName& name) const {
  return findColumn(table(), name, alias_) != nullptr;
}

bool TableScope::answersTo(std::span<const std::string> qualifiers) const {
  return namesTable(qualifiers, table(), alias_) || namesFamily(qualifiers, table(), alias_);
}

const Column& TableScope::resolve(const ast::ColumnName& name) const {
  return resolveColumn(table(), name, alias_);
}

std::vector<const Column*> TableScope::expandStar(const ast::SelectItem& star) const {
  std::vector<const Column*> columns =
      resolved_->index ? std::vector<const Column*>() : table().visibleColumns();
  for (const ColumnId column : resolved_->star) columns.push_back(&table().column(column));
  if (namesTable(star.starQualifiers, table(), alias_)) return columns;
  if (!namesFamily(star.starQualifiers, table(), alias_))
    failQualifier(star.starQualifiers, table(), alias_, star.position);
  std::erase_if(columns,
                [&](const Column* each) { return each->family != star.starQualifiers.back(); });
  return columns;
}

SlotId TableScope::slotOf(ColumnId column) const { return bennu::slotOf(slots_, column); }

ExprPtr TableScope::read(const Column& column) const {
  return makeExpr(expr::Column{slotOf(column.id), quoteIfNeeded(column.name)}, column.type);
}

const Column* TableScope::columnOf(const Expr& expression) const {
  const auto* column = expression.as<expr::Column>();
  if (!column) return nullptr;
  const auto found = std::ranges::lower_bound(slots_, column->slot, {}, &ColumnSlot::slot);
  return found != slots_.end() && found->slot == column->slot ? &table().column(found->column)
                                                              : nullptr;
}

ExprPtr TableScope::overStoredColumns(const ExprPtr& expression) const {
  return rewrite(expression, [&](const ExprPtr& part) {
    const Column* column = columnOf(*part);
    return column ? resolved_->valueOf(*column) : nullptr;
  });
}

ExprPtr TableScope::overSlots(const ExprPtr& expression) const {
  return readingSlots(slots_, expression);
}

}  // namespace bennu
