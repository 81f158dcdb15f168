#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "base/types/array_value.h"
#include "sql/introspection/layouts.h"
#include "sql/introspection/viewpoint.h"

namespace bennu::introspection {

// The rows of one table of pg_catalog or information_schema. Each column is held as one array.
class CatalogTable {
 public:
  struct Column {
    std::string_view name;
    DataType type;
    DataType listType;  // The type of `values`.
    std::string values;
    Value usual;  // The value in a row that does not name the column.
  };

  struct Cell {
    Cell(std::string_view name, Value given) : column(name), value(std::move(given)) {}
    Cell(std::string_view name, std::string_view text) : column(name), value(text) {}
    Cell(std::string_view name, std::integral auto number)
        : column(name), value(static_cast<std::int64_t>(number)) {}

    std::string_view column;
    Value value;
  };

  // Makes the rows. Most of PostgreSQL's tables list what Bennu does not have, and so are empty.
  CatalogTable(const Layout& layout, const Viewpoint& view);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

  // Sets the values that the rows added from now on have, unless they give their own.
  void setUsual(std::initializer_list<Cell> cells);
  void add(std::initializer_list<Cell> cells);

 private:
  std::vector<Column> columns_;
};

// Returns null if there is no such table. Both names are stored names.
[[nodiscard]] const Layout* findLayout(const QualifiedName& name);

template <typename Items>
[[nodiscard]] Value arrayOf(TypeId element, const Items& items) {
  std::string array;
  for (const auto& item : items) arrays::append(array, DataType::arrayOf(element), Value(item));
  return Value(array);
}

[[nodiscard]] inline Value textUnlessEmpty(std::string_view text) {
  return text.empty() ? Value() : Value(text);
}

using RowMaker = void (*)(CatalogTable& rows, const Viewpoint& view);

[[nodiscard]] inline RowMaker makerNamed(
    std::span<const std::pair<std::string_view, RowMaker>> makers, std::string_view table) {
  const auto found =
      std::ranges::find(makers, table, &std::pair<std::string_view, RowMaker>::first);
  return found == makers.end() ? nullptr : found->second;
}

// The functions that drivers look for in pg_type, to tell that a type is an array.
inline constexpr auto arrayFunctions = std::to_array<std::pair<std::string_view, Oid>>(
    {{"array_in", 750}, {"array_out", 751}, {"array_recv", 2400}, {"array_send", 2401}});

// These return null for a table that has no rows.
[[nodiscard]] RowMaker findRelationRows(std::string_view table);
[[nodiscard]] RowMaker findServerRows(std::string_view table);
[[nodiscard]] RowMaker findInformationRows(std::string_view table);

}  // namespace bennu::introspection
