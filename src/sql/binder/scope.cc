#include "sql/binder/scope.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "sql/binder/expression_binder.h"
#include "sql/binder/name_resolution.h"

namespace bennu {

bool Scope::Relation::answersTo(std::span<const std::string> qualifiers) const {
  if (table) return table->answersTo(qualifiers);
  if (qualifiers.size() == 2) return QualifiedName{qualifiers[0], qualifiers[1]} == name;
  return qualifiers.empty() || (qualifiers.size() == 1 && qualifiers[0] == name.name);
}

Field Scope::Relation::fieldOf(const Column& column) const {
  // A row that was not written through a view has NULL in the key columns that the view adds.
  const bool mayBeMissing = isPadded || (column.dynamic && column.isKey());
  return {column.name, table->read(column), column.isNullable || mayBeMissing};
}

void Scope::Relation::collect(const ast::ColumnName& wanted, std::vector<Field>& found) const {
  if (wanted.qualifiers.empty() && mergedNames.contains(wanted.name.text)) return;
  if (table && table->has(wanted)) found.push_back(fieldOf(table->resolve(wanted)));
  for (const Field& field : fields) {
    if (field.name == wanted.name.text && answersTo(wanted.qualifiers)) found.push_back(field);
  }
}

Scope::Scope(const TableScope& table, OuterScopes outerScopes) : outerScopes_(outerScopes) {
  const Relation& relation = relations_.emplace_back(std::make_shared<const TableScope>(table));
  for (const Column* column : relation.table->expandStar({}))
    star_.push_back(relation.fieldOf(*column));
  for (const ColumnSlot& column : table.slots()) slots_.insert(column.slot);
}

Scope::Scope(QualifiedName name, std::vector<Field> fields, OuterScopes outerScopes)
    : outerScopes_(outerScopes), star_(std::move(fields)) {
  relations_.push_back({.name = std::move(name), .fields = star_});
  for (const Field& field : star_) slots_.insert(field.value->as<expr::Column>()->slot);
}

void Scope::addHidden(Field field) {
  slots_.insert(field.value->as<expr::Column>()->slot);
  relations_.back().fields.push_back(std::move(field));
  ++relations_.back().hiddenCount;
}

void Scope::add(Scope right) {
  std::ranges::move(right.relations_, std::back_inserter(relations_));
  std::ranges::move(right.merged_, std::back_inserter(merged_));
  std::ranges::move(right.star_, std::back_inserter(star_));
  slots_.merge(right.slots_);
}

bool Scope::markRowsByKeys() {
  for (Relation& relation : relations_) {
    if (relation.rowMark || !relation.table) continue;
    const Table& table = relation.table->table();
    if (table.is<BaseTable>() && !table.layout.key.front().isNullable)
      relation.rowMark = relation.table->read(table.column(table.layout.key.front().column));
  }
  return std::ranges::count(relations_, nullptr, &Relation::rowMark) == 0;
}

void Scope::markRows(const ExprPtr& mark) {
  slots_.insert(*mark->soleSlot);
  for (Relation& relation : relations_) {
    if (!relation.rowMark) relation.rowMark = mark;
  }
}

void Scope::pad() {
  const auto padAll = [](std::vector<Field>& fields) {
    for (Field& field : fields) field.isNullable = true;
  };
  padAll(merged_);
  padAll(star_);
  for (Relation& relation : relations_) {
    relation.isPadded = true;
    padAll(relation.fields);
  }
}

void Scope::merge(std::vector<Field> merged) {
  for (const Field& field : merged) {
    const auto hasName = [&](const Field& other) { return other.name == field.name; };
    std::erase_if(merged_, hasName);
    std::erase_if(star_, hasName);
    for (Relation& relation : relations_) relation.mergedNames.insert(field.name);
  }
  star_.insert(star_.begin(), merged.begin(), merged.end());
  std::ranges::move(merged, std::back_inserter(merged_));
}

const TableScope* Scope::soleTable() const {
  return relations_.size() == 1 ? relations_[0].table.get() : nullptr;
}

std::vector<const TableScope*> Scope::tablesToLock(const ast::Locking& locking) const {
  const auto nameOf = [](const Relation& relation) -> const std::string& {
    return relation.table ? relation.table->name() : relation.name.name;
  };
  for (const ast::Name& name : locking.tables) {
    if (std::ranges::count(relations_, name.text, nameOf) == 0)
      failAt(name.position, ErrorCode::TableNotFound, "There is no table {} in FROM to lock.",
             quoteIfNeeded(name.text));
  }
  std::vector<const TableScope*> tables;
  for (const Relation& relation : relations_) {
    const std::string& name = nameOf(relation);
    if (!locking.tables.empty() && std::ranges::count(locking.tables, name, &ast::Name::text) == 0)
      continue;
    if (!relation.table || relation.table->resolved().index ||
        !relation.table->resolved().stored->is<BaseTable>())
      failAt(locking.position, ErrorCode::NotSupported,
             "Only the rows of a table can be locked, and {} is none. Name the tables with OF.",
             name.empty() ? "a subquery" : quoteIfNeeded(name));
    if (relation.isPadded)
      failAt(locking.position, ErrorCode::NotSupported,
             "The rows of {} cannot be locked, because an outer join may pad them. Name the other "
             "tables with OF.",
             quoteIfNeeded(name));
    tables.push_back(relation.table.get());
  }
  return tables;
}

std::optional<Field> Scope::find(const ast::ColumnName& name) const {
  std::vector<Field> found;
  for (const Field& field : merged_) {
    if (name.qualifiers.empty() && field.name == name.name.text) found.push_back(field);
  }
  for (const Relation& relation : relations_) relation.collect(name, found);
  if (found.empty()) return std::nullopt;

  const auto isFirst = [&](const Field& field) {
    return isSameExpr(*field.value, *found[0].value);
  };
  if (!std::ranges::all_of(found, isFirst)) {
    const bool isTable = isJoin() && !name.qualifiers.empty();
    failAt(name.name.position, isTable ? ErrorCode::AmbiguousTable : ErrorCode::AmbiguousColumn,
           "{} is ambiguous: {}.", quoteIfNeeded(isTable ? name.qualifiers.back() : name.name.text),
           isTable ? "give each table an alias of its own" : "several columns have that name");
  }
  // In a join, the name keeps its qualifier so that plans and messages say which table is meant.
  const auto* column = found[0].value->as<expr::Column>();
  if (isJoin() && column && !name.qualifiers.empty()) {
    found[0].value = makeExpr(
        expr::Column{column->slot, quoteIfNeeded(name.qualifiers.back()) + '.' + column->name},
        found[0].value->type);
  }
  return found[0];
}

Field Scope::resolve(const ast::ColumnName& name) const {
  for (const Scope* scope = this; scope; scope = scope->outerScopes_.outer) {
    if (std::optional<Field> field = scope->find(name)) return *field;
    // A table hides any table of the same name in an enclosing query.
    for (const Relation& relation : scope->relations_) {
      if (!name.qualifiers.empty() && relation.answersTo(name.qualifiers)) scope->failUnknown(name);
    }
  }
  failUnknown(name);
}

int Scope::levelOf(const ast::ColumnName& name) const {
  return has(name) ? 0 : 1 + outerScopes_.outer->levelOf(name);
}

void Scope::failUnknown(const ast::ColumnName& name) const {
  std::vector<std::string> known;
  for (const Relation& relation : relations_) {
    const bool isNamed = !name.qualifiers.empty() && relation.answersTo(name.qualifiers);
    if (relation.table && (isNamed || !isJoin())) (void)relation.table->resolve(name);
  }
  for (const Field& field : star_) known.push_back(quoteIfNeeded(field.name));
  std::string written;
  for (const std::string& qualifier : name.qualifiers) written += quoteIfNeeded(qualifier) + '.';
  const auto isNamed = [&](const Relation& relation) {
    return relation.answersTo(name.qualifiers);
  };
  failAs(name.qualifiers.empty() || std::ranges::any_of(relations_, isNamed)
             ? ""
             : states::undefinedTable,
         name.name.position, ErrorCode::ColumnNotFound, "There is no column {}{}.{}",
         text::excerpt(written + quoteIfNeeded(name.name.text)),
         relations_.empty() ? ", as there is no table" : "", hintForColumn(name.name, known));
}

std::vector<Field> Scope::expandStar(const ast::SelectItem& star) const {
  if (relations_.empty())
    failAt(star.position, ErrorCode::StarWithoutTable, "* needs a table to take from.");
  if (star.starQualifiers.empty()) return star_;

  std::vector<const Relation*> named;
  for (const Relation& relation : relations_) {
    if (relation.answersTo(star.starQualifiers) || soleTable()) named.push_back(&relation);
  }
  if (named.size() != 1) {
    failAt(star.position, named.empty() ? ErrorCode::FamilyNotFound : ErrorCode::AmbiguousTable,
           "{} names {} table in FROM.",
           text::excerpt(fmt::format("{}", fmt::join(star.starQualifiers, "."))),
           named.empty() ? "no" : "more than one");
  }
  std::vector<Field> fields = named[0]->fields;
  fields.resize(fields.size() - named[0]->hiddenCount);
  if (!named[0]->table) return fields;
  for (const Column* column : named[0]->table->expandStar(star))
    fields.push_back(named[0]->fieldOf(*column));
  return fields;
}

std::optional<WholeRow> Scope::findRow(const ast::Name& name) const {
  for (const Scope* scope = this; scope; scope = scope->outerScopes_.outer) {
    if (scope->has({.name = name})) return std::nullopt;
  }
  for (const Scope* scope = this; scope; scope = scope->outerScopes_.outer) {
    const auto isNamed = [&](const Relation& relation) {
      return (relation.table ? relation.table->name() : relation.name.name) == name.text;
    };
    const auto named = std::ranges::find_if(scope->relations_, isNamed);
    if (named != scope->relations_.end())
      return WholeRow{scope->expandStar({.starQualifiers = {name.text}, .position = name.position}),
                      named->rowMark};
  }
  return std::nullopt;
}

const TableScope* Scope::findTable(std::span<const std::string> qualifiers) const {
  const auto isNamed = [&](const Relation& relation) {
    return qualifiers.empty() || relation.answersTo(qualifiers);
  };
  const auto count = std::ranges::count_if(relations_, isNamed);
  if (count == 0) return outerScopes_.outer ? outerScopes_.outer->findTable(qualifiers) : nullptr;
  return count == 1 ? std::ranges::find_if(relations_, isNamed)->table.get() : nullptr;
}

const TableScope* Scope::findTableOf(const Expr& value) const {
  for (const Relation& relation : relations_) {
    if (!relation.table) continue;
    bool readsOnlyTable = !value.isFixed();
    forEachColumn(value, [&](const expr::Column& column) {
      readsOnlyTable &=
          std::ranges::binary_search(relation.table->slots(), column.slot, {}, &ColumnSlot::slot);
    });
    if (readsOnlyTable) return relation.table.get();
  }
  return outerScopes_.outer ? outerScopes_.outer->findTableOf(value) : nullptr;
}

ColumnOrigin Scope::originOf(const Expr& value) const {
  for (const Relation& relation : relations_) {
    const Column* column = relation.table ? relation.table->columnOf(value) : nullptr;
    if (!column || column->isHidden || !relation.table->table().is<BaseTable>()) continue;
    const Table& table = relation.table->table();
    const auto number = std::count_if(table.columns.data(), column + 1,
                                      [](const Column& each) { return !each.isHidden; });
    return {table.id, static_cast<std::int16_t>(number)};
  }
  return {};
}

std::vector<ExprPtr> Scope::columnsFixedBy(const std::set<SlotId>& slots) const {
  std::vector<ExprPtr> columns;
  for (const Relation& relation : relations_) {
    if (!relation.table || !relation.table->table().is<BaseTable>()) continue;
    const Table& table = relation.table->table();
    const auto isGiven = [&](const KeyPart& part) {
      return slots.contains(slotOf(relation.table->slots(), part.column));
    };
    if (!std::ranges::all_of(table.layout.key, isGiven)) continue;
    for (const Column* column : table.visibleColumns())
      columns.push_back(relation.table->read(*column));
  }
  return columns;
}

ExprPtr Scope::writeTime(Position at) const {
  std::vector<ExprPtr> times;
  for (const Relation& relation : relations_) {
    if (relation.table && relation.table->table().hasRowStore())
      times.push_back(relation.table->read(relation.table->table().column(writeTimeColumn)));
  }
  if (times.size() == 1) return times.front();
  failAt(at, times.empty() ? ErrorCode::ColumnNotFound : ErrorCode::AmbiguousColumn,
         "PHOENIX_ROW_TIMESTAMP() needs just one table in FROM. Select it in a derived table of "
         "its own.");
}

bool Scope::isOuter(SlotId slot) const {
  const Scope* outer = outerScopes_.outer;
  if (!outer) return false;
  const std::vector<AggregateCall>* calls = outerScopes_.outerClause->aggregates;
  return outer->owns(slot) || outer->isOuter(slot) ||
         (calls && std::ranges::count(*calls, slot, &AggregateCall::slot) > 0);
}

bool Scope::readsOtherSlots(const Expr& expression) const {
  bool readsOthers = false;
  forEachColumn(expression, [&](const expr::Column& column) {
    readsOthers |= !owns(column.slot) && !isOuter(column.slot);
  });
  return readsOthers;
}

}  // namespace bennu
