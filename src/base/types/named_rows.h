#pragma once

#include <concepts>
#include <functional>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "base/types/row_buffer.h"

namespace bennu {

// Builds wide, sparse rows, such as the catalog's, from cells that name their columns. A column
// that a row does not name is NULL.
class NamedRows {
 public:
  struct Column {
    std::string_view name;
    DataType type = TypeId::Varchar;
  };
  struct Cell {
    std::string_view column;
    Value value;
  };

  explicit NamedRows(std::vector<Column> columns);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

  // Sets the default cells for the rows that are added from now on.
  void setCommon(std::initializer_list<Cell> cells);
  void add(std::initializer_list<Cell> cells);
  // Replaces each cell by what `change` returns for it.
  void rewrite(const std::function<Value(std::string_view column, const Value& cell)>& change);
  [[nodiscard]] RowBuffer finish() { return std::move(rows_); }

 private:
  void fill(std::vector<Value>& row, std::initializer_list<Cell> cells) const;

  std::vector<Column> columns_;
  RowBuffer rows_;
  std::vector<Value> common_;
};

namespace cells {

Value number(std::integral auto value) { return Value(static_cast<std::int64_t>(value)); }
Value numberIf(bool isPresent, std::integral auto value) {
  return isPresent ? number(value) : Value();
}
inline Value textOrNull(std::string_view text) { return text.empty() ? Value() : Value(text); }

}  // namespace cells
}  // namespace bennu
