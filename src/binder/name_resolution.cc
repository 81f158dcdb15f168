#include "binder/name_resolution.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "common/near_names.h"
#include "common/text.h"

namespace bennu {
namespace {

using Qualifiers = std::span<const std::string>;
using Alias = std::optional<std::string>;

bool namesTable(Qualifiers qualifiers, const Table& table, const Alias& alias) {
  if (qualifiers.size() == 1) return qualifiers[0] == alias.value_or(table.name.name);
  return qualifiers.empty() || (qualifiers.size() == 2 && !alias &&
                                QualifiedName{qualifiers[0], qualifiers[1]} == table.name);
}

bool namesFamily(Qualifiers qualifiers, const Table& table, const Alias& alias) {
  return !qualifiers.empty() && namesTable(qualifiers.first(qualifiers.size() - 1), table, alias) &&
         std::ranges::count(table.columns, qualifiers.back(), &Column::family) > 0;
}

[[noreturn]] void failQualifier(Qualifiers qualifiers, const Table& table, const Alias& alias,
                                Position at) {
  std::vector<std::string> known{quoteIfNeeded(alias.value_or(table.name.name))};
  for (const Column& column : table.columns) {
    if (!column.isKey()) known.push_back(quoteIfNeeded(column.family));
  }
  const std::string written = fmt::format("{}", fmt::join(qualifiers, "."));
  failAt(at, ErrorCode::FamilyNotFound, "{} is neither the table {} nor one of its families.{}",
         text::excerpt(written), known.front(), didYouMean(qualifiers.back(), known));
}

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

TablePtr indexAsTable(const Table& table, const Index& index) {
  Table seen = table;
  seen.name.name = index.name;
  seen.layout = index.layout;
  seen.indexes.clear();
  for (Column& column : seen.columns) {
    column.isHidden = !index.layout.holds(column.id) || (column.isHidden && !column.formula);
    column.name = column.nameInIndex();
  }
  return std::make_shared<const Table>(std::move(seen));
}

}  // namespace

std::string hintForColumn(const ast::Name& name, const std::vector<std::string>& known) {
  const std::string near = didYouMean(name.text, known);
  return near.empty() && name.isQuoted ? " Double quotes make a name; text goes in single quotes."
                                       : near;
}

TablePtr resolveTable(const BindContext& context, const ast::TableName& name) {
  const QualifiedName wanted = context.qualify(name);
  if (TablePtr table = context.catalog.findTable(wanted)) return table;
  if (context.catalog.findView(wanted))
    failAt(name.name.position, ErrorCode::ReadOnlyTable, "{} is a view, and is read-only.",
           wanted.toSql());
  if (const TablePtr indexed = context.catalog.findTableOfIndex(wanted)) {
    failAt(name.name.position, ErrorCode::TableNotFound, "{} is an index of {}, not a table.",
           wanted.toSql(), indexed->name.toSql());
  }
  std::vector<std::string> known;
  std::string hint;
  for (const auto& [other, table] : context.catalog.tables()) {
    known.push_back(other.toSql());
    if (other.name == wanted.name) hint = fmt::format(" Did you mean {}?", other.toSql());
  }
  for (const auto& [other, view] : context.catalog.views()) known.push_back(other.toSql());
  failAt(name.name.position, ErrorCode::TableNotFound, "There is no table {}.{}",
         text::excerpt(wanted.toSql()), hint.empty() ? didYouMean(wanted.toString(), known) : hint);
}

TablePtr resolveUserTable(const BindContext& context, const ast::TableName& name) {
  if (const TablePtr indexed = context.catalog.findTableOfIndex(context.qualify(name))) {
    failAt(name.name.position, ErrorCode::ReadOnlyTable,
           "{} is an index, and changes only with its table {}.", context.qualify(name).toSql(),
           indexed->name.toSql());
  }
  TablePtr table = resolveTable(context, name);
  if (table->system) {
    failAt(name.name.position, ErrorCode::ReadOnlyTable, "{} is read-only.", table->name.toSql());
  }
  return table;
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

TableScope::TableScope(BindContext& context, TablePtr table, std::optional<std::string> alias)
    : table_(std::move(table)), alias_(std::move(alias)) {
  for (const Column& column : table_->columns) slots_.push_back({context.newSlot(), column.id});
}

TableScope::TableScope(BindContext& context, const ast::TableReference& from) {
  const QualifiedName name = context.qualify(from.name);
  const TablePtr owner = context.catalog.findTableOfIndex(name);
  const Index* index = owner ? owner->findIndex(name.name) : nullptr;
  if (index && !index->isComplete()) {
    failAt(from.name.name.position, ErrorCode::BadIndexStateChange,
           "The index {} is {}, so it lacks entries and cannot be read.", name.toSql(),
           nameOf(index->state));
  }
  *this = TableScope(
      context, index ? indexAsTable(*owner, *index) : resolveTable(context, from.name), from.alias);
  indexedTable_ = owner;
  index_ = index;
}

bool TableScope::has(const ast::ColumnName& name) const {
  return findColumn(*table_, name, alias_) != nullptr;
}

bool TableScope::answersTo(Qualifiers qualifiers) const {
  return namesTable(qualifiers, *table_, alias_) || namesFamily(qualifiers, *table_, alias_);
}

const Column& TableScope::resolve(const ast::ColumnName& name) const {
  return resolveColumn(*table_, name, alias_);
}

std::vector<const Column*> TableScope::expandStar(const ast::SelectItem& star) const {
  std::vector<const Column*> columns =
      index_ ? table_->visibleColumns(table_->layout) : table_->visibleColumns();
  if (namesTable(star.starQualifiers, *table_, alias_)) return columns;
  if (!namesFamily(star.starQualifiers, *table_, alias_)) {
    failQualifier(star.starQualifiers, *table_, alias_, star.position);
  }
  std::erase_if(columns,
                [&](const Column* each) { return each->family != star.starQualifiers.back(); });
  return columns;
}

ExprPtr TableScope::read(const Column& column) const {
  const SlotId slot = slots_[&column - table_->columns.data()].slot;
  return makeExpr(expr::Column{slot, quoteIfNeeded(column.name)}, column.type);
}

const Column* TableScope::columnOf(const Expr& expression) const {
  const auto* column = expression.as<expr::Column>();
  return column ? columnIn(column->slot) : nullptr;
}

const Column* TableScope::columnIn(SlotId slot) const {
  const auto found = std::ranges::lower_bound(slots_, slot, {}, &ColumnSlot::slot);
  return found != slots_.end() && found->slot == slot ? &table_->column(found->column) : nullptr;
}

}  // namespace bennu
