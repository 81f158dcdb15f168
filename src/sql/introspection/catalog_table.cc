#include "sql/introspection/catalog_table.h"

#include <absl/strings/str_split.h>
#include <algorithm>
#include <stdexcept>

namespace bennu::introspection {
namespace {

Value emptyValueOf(const DataType& type) {
  if (type.physical() == Physical::Bytes) return Value("");
  return type.isFloating() ? Value(0.0) : Value(std::int64_t{0});
}

}  // namespace

CatalogTable::CatalogTable(const Layout& layout, const Viewpoint& view) {
  Column column;
  for (const std::string_view entry : absl::StrSplit(layout.columns, ' ')) {
    column.name = entry.substr(0, entry.find(':'));
    if (column.name != entry) {
      const std::string_view type =
          entry.substr(column.name.size() + 1, entry.find('!') - column.name.size() - 1);
      column.type = type == "char" ? DataType(TypeId::Varchar, Domain::InternalChar)
                                   : postgres::findType(type).value();
      column.listType = DataType::arrayOf(column.type.isArray() ? TypeId::Varbinary : column.type);
      column.usual = entry.ends_with('!') ? emptyValueOf(column.type) : Value();
    }
    columns_.push_back(column);
  }
  for (const auto find : {findRelationRows, findServerRows, findInformationRows}) {
    if (const RowMaker make = find(layout.name)) make(*this, view);
  }
}

void CatalogTable::setUsual(std::initializer_list<Cell> cells) {
  for (const Cell& cell : cells) {
    const auto column = std::ranges::find(columns_, cell.column, &Column::name);
    if (column == columns_.end())
      throw std::logic_error("A row of the catalog has an unknown column");
    column->usual = cell.value;
  }
}

void CatalogTable::add(std::initializer_list<Cell> cells) {
  for (Column& column : columns_) {
    const Cell* cell = std::ranges::find(cells, column.name, &Cell::column);
    arrays::append(column.values, column.listType,
                   cell == cells.end() ? column.usual : cell->value);
  }
}

const Layout* findLayout(const QualifiedName& name) {
  const std::span<const Layout> layouts = layoutsIn(name.schema);
  const auto found = std::ranges::find(layouts, postgres::swapCase(name.name), &Layout::name);
  return found == layouts.end() ? nullptr : &*found;
}

}  // namespace bennu::introspection
