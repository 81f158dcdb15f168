#include "schema/table.h"

#include <algorithm>

namespace bennu {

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
  const auto index = std::ranges::find(indexes, indexName, &Index::name);
  return index == indexes.end() ? nullptr : &*index;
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
  std::erase_if(visible, [](const Column* each) { return each->isHidden; });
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
