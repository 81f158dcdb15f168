#include "base/types/named_rows.h"

#include <algorithm>
#include <utility>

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

void NamedRows::rewrite(const std::function<Value(std::string_view, const Value&)>& change) {
  const RowBuffer before = std::exchange(rows_, NamedRows(columns_).finish());
  std::vector<Value> row(columns_.size());
  Batch batch;
  for (std::size_t first = 0; first < before.size(); first += batch.size) {
    before.view(batch, first);
    for (RowIndex i = 0; i < batch.size; ++i) {
      for (std::size_t column = 0; column < row.size(); ++column)
        row[column] = change(columns_[column].name, batch.columns[column].valueAt(i));
      rows_.append(row);
    }
  }
}

void NamedRows::fill(std::vector<Value>& row, std::initializer_list<Cell> cells) const {
  for (const Cell& cell : cells) {
    row.at(std::ranges::find(columns_, cell.column, &Column::name) - columns_.begin()) = cell.value;
  }
}

}  // namespace bennu
