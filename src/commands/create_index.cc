#include <algorithm>

#include "binder/index_binder.h"
#include "binder/name_resolution.h"
#include "commands/column_definition.h"
#include "commands/index_building.h"
#include "commands/table_properties.h"
#include "common/clock.h"
#include "common/limits.h"
#include "expr/expr_text.h"

namespace bennu {
namespace {

void refuseContradictions(const ast::CreateIndex& create) {
  const Position at = create.name.position;
  if (create.isUncovered && !create.included.empty()) {
    failAt(at, ErrorCode::ChangeNotAllowed, "An UNCOVERED index takes no INCLUDE.");
  }
  if (!create.isLocal) return;
  if (create.where) failAt(at, ErrorCode::NotSupported, "A LOCAL index takes no WHERE.");
  if (!create.splitPoints.empty())
    failAt(at, ErrorCode::LocalIndexSplit, "A LOCAL index takes no SPLIT ON.");
}

// The column that a part of the key is, or else a hidden one that its expression computes.
const Column& columnFor(Table& table, const ast::IndexKey& key) {
  Formula formula = bindIndexKey(table, key.expression, key.text);
  if (const auto* column = formula.bound->as<expr::Column>()) {
    return table.column(static_cast<ColumnId>(column->slot));
  }
  if (formula.bound->isFixed()) {
    failAt(key.expression.position, ErrorCode::ConstantIndex,
           "{} is the same in every row, and cannot be indexed.", key.text);
  }
  const auto known = std::ranges::find_if(table.columns, [&](const Column& column) {
    return column.formula && isSameExpr(*column.formula->bound, *formula.bound);
  });
  if (known != table.columns.end()) return *known;

  const DataType type = formula.bound->type;
  table.columns.push_back({.id = table.nextColumnId++,
                           .name = describeExpr(*formula.bound),
                           .family = table.options.defaultFamily,
                           .type = type.isNull() ? TypeId::Varchar : type,
                           .isHidden = true,
                           .formula = std::move(formula)});
  return table.columns.back();
}

IndexKind kindOf(const ast::CreateIndex& create) {
  if (create.isLocal) return IndexKind::Local;
  return create.isUncovered ? IndexKind::Uncovered : IndexKind::Global;
}

Index defineIndex(Table& table, const ast::CreateIndex& create) {
  Index index{.name = create.name.text,
              .layout = {.saltBuckets = table.layout.saltBuckets},
              .indexedColumns = create.keys.size(),
              .kind = kindOf(create),
              .state = IndexState::Building,
              .isUnique = create.isUnique,
              .lastDdlTime = currentTimeMillis()};
  RowLayout& layout = index.layout;
  // The entries that could clash must lie together.
  if (index.isUnique) layout.saltedParts = index.indexedColumns;
  for (const ast::IndexKey& key : create.keys) {
    const Column& column = columnFor(table, key);
    if (layout.holds(column.id)) {
      failAt(key.expression.position, ErrorCode::DuplicateColumn, "The index names {} twice.",
             key.text);
    }
    appendKeyColumn(layout, column, key.isDescending, key.expression.position);
  }
  for (const KeyPart& part : table.layout.key) {
    if (!layout.holds(part.column)) layout.key.push_back(part);
  }
  for (const ast::ColumnName& name : create.included) {
    const ColumnId column = resolveColumn(table, name).id;
    if (layout.holds(column)) continue;
    layout.values.insert(std::ranges::lower_bound(layout.values, column), column);
  }
  if (create.where) index.condition = bindIndexCondition(table, *create.where, create.whereText);
  return index;
}

}  // namespace

void execute(const DefinitionContext& context, const ast::CreateIndex& create) {
  refuseContradictions(create);
  SchemaChange change = context.beginChange();
  Table table = *resolveUserTable(context.bindContext(change.catalog()), create.table);
  const Position at = create.name.position;
  if (!isNameFree(change.catalog(), {table.name.schema, create.name.text}, at, create.ifNotExists))
    return;
  if (table.namedIndexes().size() >= limits::indexesPerTable) {
    failAt(at, ErrorCode::TooManyIndexes, "A table has at most {} indexes.",
           limits::indexesPerTable);
  }
  Index index = defineIndex(table, create);
  applyIndexProperties(context, create.properties, PropertyMoment::Creation, index);
  checkSplitPoints(context, create.splitPoints);

  // Commits leave it alone until its build tells them otherwise, so they need not stop.
  index.layout.store = change.newStore(table);
  const BuildTarget target{table.id, index.layout.store};
  table.indexes.push_back(std::move(index));
  change.put(std::move(table));
  publishAndBuild(context, change, target, create.isAsync, Leftover::Nothing);
}

}  // namespace bennu
