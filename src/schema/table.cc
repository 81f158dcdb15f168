#include "schema/table.h"

#include <algorithm>
#include <utility>

namespace bennu {

bool Formula::reads(ColumnId column) const { return std::ranges::binary_search(columns, column); }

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

const Column& Table::column(ColumnId columnId) const {
  return *std::ranges::lower_bound(columns, columnId, {}, &Column::id);
}

const Index* Table::findIndex(std::string_view indexName) const {
  const auto index = std::ranges::find_if(
      indexes, [&](const Index& each) { return !each.isOutgoing && each.name == indexName; });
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

std::vector<const Index*> Table::namedIndexes() const {
  std::vector<const Index*> named;
  for (const Index& index : indexes) {
    if (!index.isOutgoing) named.push_back(&index);
  }
  return named;
}

std::vector<const RowLayout*> Table::filledLayouts() const {
  std::vector<const RowLayout*> filled{&layout};
  for (const Index* index : namedIndexes()) {
    if (index->isComplete()) filled.push_back(&index->layout);
  }
  return filled;
}

void Table::dropUnusedFormulas() {
  std::erase_if(columns, [&](const Column& each) {
    const auto holdsIt = [&](const Index& index) { return index.layout.holds(each.id); };
    return each.formula && std::ranges::none_of(indexes, holdsIt);
  });
}

std::vector<const Column*> Table::visibleColumns() const {
  std::vector<const Column*> visible;
  for (const Column& each : columns) {
    if (!each.isHidden) visible.push_back(&each);
  }
  return visible;
}

std::vector<const Column*> Table::visibleColumns(const RowLayout& indexLayout) const {
  std::vector<const Column*> visible;
  for (const KeyPart& part : indexLayout.key) visible.push_back(&column(part.column));
  for (const ColumnId value : indexLayout.values) visible.push_back(&column(value));
  std::erase_if(visible, [](const Column* each) { return each->isHidden && !each->formula; });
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
  return all;
}

}  // namespace bennu
