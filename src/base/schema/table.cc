#include "base/schema/table.h"

#include <algorithm>
#include <utility>

namespace bennu {

std::string_view nameOf(IndexState state) {
  switch (state) {
    case IndexState::Building: return "BUILDING";
    case IndexState::Active: return "ACTIVE";
    case IndexState::Inactive: return "INACTIVE";
    case IndexState::Disabled: break;
  }
  return "DISABLE";
}

std::optional<std::size_t> RowLayout::keyPosition(ColumnId column) const {
  const auto part = std::ranges::find(key, column, &KeyPart::column);
  return part == key.end() ? std::nullopt : std::optional<std::size_t>(part - key.begin());
}

bool RowLayout::holds(ColumnId column) const {
  return keyPosition(column) || std::ranges::binary_search(values, column);
}

void RowLayout::addValue(ColumnId column) {
  if (!holds(column)) values.insert(std::ranges::lower_bound(values, column), column);
}

const Column& Table::column(ColumnId columnId) const {
  // These are never destroyed, because a connection in a static variable may outlive any other
  // static object.
  static const auto* const dynamicValues = new Column{.id = dynamicValuesColumn,
                                                      .name = "EXTRAS",
                                                      .family = "0",
                                                      .type = TypeId::Varbinary,
                                                      .isHidden = true};
  static const auto* const writeTime = new Column{.id = writeTimeColumn,
                                                  .name = "WRITE_TIME",
                                                  .family = "0",
                                                  .type = TypeId::Date,
                                                  .isNullable = false,
                                                  .isHidden = true};
  if (columnId == dynamicValuesColumn) return *dynamicValues;
  if (columnId == writeTimeColumn) return *writeTime;
  return *std::ranges::lower_bound(columns, columnId, {}, &Column::id);
}

std::optional<ColumnId> Table::tenantColumn() const {
  if (!options.isMultiTenant) return std::nullopt;
  return is<StreamDefinition>() ? columns.front().id : layout.key.front().column;
}

const Index* Table::findIndex(std::string_view indexName) const {
  const auto index = std::ranges::find_if(
      indexes, [&](const Index& each) { return !each.isBeingReplaced && each.name == indexName; });
  return index == indexes.end() ? nullptr : &*index;
}

Index* Table::findIndex(std::string_view indexName) {
  return const_cast<Index*>(std::as_const(*this).findIndex(indexName));
}

const Index* Table::findIndex(StoreId store) const {
  const auto index =
      std::ranges::find(indexes, store, [](const Index& each) { return each.layout.store; });
  return index == indexes.end() ? nullptr : &*index;
}

const ForeignKey* Table::findForeignKey(std::uint32_t keyId) const {
  const auto found = std::ranges::find(foreignKeys, keyId, &ForeignKey::id);
  return found == foreignKeys.end() ? nullptr : &*found;
}

bool Table::isPrimaryKey(std::span<const ColumnId> columnIds) const {
  std::vector<ColumnId> declared;
  for (const KeyPart& part : layout.key) declared.push_back(part.column);
  return std::ranges::is_permutation(declared, columnIds);
}

const Index* Table::findUniqueIndex(std::span<const ColumnId> columnIds) const {
  for (const Index& index : indexes) {
    if (!index.isUnique || !index.isComplete() || index.condition || index.view) continue;
    std::vector<ColumnId> indexed;
    for (std::size_t i = 0; i < index.indexedColumns; ++i)
      indexed.push_back(index.layout.key[i].column);
    if (std::ranges::is_permutation(indexed, columnIds)) return &index;
  }
  return nullptr;
}

std::vector<const Index*> Table::visibleIndexes() const {
  std::vector<const Index*> named;
  for (const Index& index : indexes) {
    if (!index.isBeingReplaced) named.push_back(&index);
  }
  return named;
}

std::vector<const RowLayout*> Table::completeLayouts() const {
  std::vector<const RowLayout*> filled{&layout};
  for (const Index* index : visibleIndexes()) {
    if (index->isComplete() && !index->hasPostings()) filled.push_back(&index->layout);
  }
  return filled;
}

void Table::dropUnusedExpressionColumns() {
  std::erase_if(columns, [&](const Column& each) {
    const auto holdsIt = [&](const Index& index) { return index.layout.holds(each.id); };
    return each.storedExpression && std::ranges::none_of(indexes, holdsIt);
  });
}

void Table::setRanges(Ranges ranges) {
  layout.ranges = std::make_shared<const Ranges>(std::move(ranges));
  for (Index& index : indexes) {
    // Entries that could be duplicates must be adjacent, so a unique index is partitioned only if
    // the range column is one of its indexed columns.
    const bool spansRanges =
        index.isUnique && index.layout.keyPosition(layout.ranges->column) >= index.indexedColumns;
    if (index.kind == IndexKind::Local && !spansRanges) index.layout.ranges = layout.ranges;
  }
}

bool Table::hasRowId() const {
  return is<ParquetTable>() || is<ExternalTable>() || isRowId(column(layout.key.front().column));
}

std::span<const KeyPart> Table::partitionKey() const {
  if ((!is<ParquetTable>() && !is<ExternalTable>()) || layout.key.empty()) return {};
  return std::span(layout.key).first(layout.key.size() - 1);
}

bool Table::isPartitionColumn(ColumnId columnId) const {
  return std::ranges::count(partitionKey(), columnId, &KeyPart::column) > 0;
}

std::vector<const Column*> Table::visibleColumns() const {
  std::vector<const Column*> visible;
  for (const Column& each : columns) {
    if (!each.isHidden) visible.push_back(&each);
  }
  // Partition columns come last.
  std::ranges::stable_partition(visible,
                                [&](const Column* each) { return !isPartitionColumn(each->id); });
  return visible;
}

std::vector<const Column*> Table::visibleColumns(const Index& index) const {
  std::vector<const Column*> visible;
  const auto add = [&](const Column& held) {
    if (!held.isHidden || held.storedExpression) visible.push_back(&held);
    if (!index.view) return;
    for (const Column& dynamicColumn : index.view->dynamicColumns) {
      if (dynamicColumn.dynamic->host == held.id) visible.push_back(&dynamicColumn);
    }
  };
  for (const KeyPart& part : index.layout.key) add(column(part.column));
  for (const ColumnId value : index.layout.values) add(column(value));
  return visible;
}

const RowLayout* Table::findLayout(StoreId store) const {
  const std::vector<const RowLayout*> all = layouts();
  const auto found = std::ranges::find(all, store, &RowLayout::store);
  return found == all.end() ? nullptr : *found;
}

std::vector<const RowLayout*> Table::layouts() const {
  std::vector<const RowLayout*> all{&layout};
  for (const Index& index : indexes) all.push_back(&index.layout);
  if (history) all.push_back(&history->layout);
  return all;
}

}  // namespace bennu
