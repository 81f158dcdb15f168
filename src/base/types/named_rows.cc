#include "base/types/named_rows.h"

#include <algorithm>

namespace bennu {

NamedRows::NamedRows(std::vector<Column> columns)
    : columns_(std::move(columns)), common_(columns_.size()) {
  std::vector<DataType> types;
  types.reserve(columns_.size());
  for (const Column& column : columns_) types.push_back(column.type);
  rows_ = RowBuffer(types);
}

void NamedRows::setCommon(std::initializer_list<Cell> cells) {
  common_.assign(columns_.size(), Value());
  fill(common_, cells);
}

void NamedRows::add(std::initializer_list<Cell> cells) {
  std::vector<Value> row = common_;
  fill(row, cells);
  rows_.append(row);
}

void NamedRows::fill(std::vector<Value>& row, std::initializer_list<Cell> cells) const {
  for (const Cell& cell : cells) {
    row.at(std::ranges::find(columns_, cell.column, &Column::name) - columns_.begin()) = cell.value;
  }
}

}  // namespace bennu
