// Plain descriptions of tables and indexes. Once it is in the catalog, one never changes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "schema/names.h"
#include "types/value.h"

namespace bennu {

// None of these is ever used twice: a column's within its table, the others within the database.
using ColumnId = std::uint32_t;
using TableId = std::uint32_t;
using StoreId = std::uint32_t;

struct Column {
  ColumnId id = 0;
  std::string name;
  std::string family;  // Empty for a key column.
  DataType type;
  bool isNullable = true;
  bool isHidden = false;  // The row id of a table that was given no key.
  Value defaultValue;     // What a row shows if the column was never written to it.
  std::string defaultText;

  [[nodiscard]] bool isKey() const { return family.empty(); }
  // What it is called when an index is seen as a table.
  [[nodiscard]] std::string nameInIndex() const { return family + ':' + name; }
};

struct KeyPart {
  ColumnId column = 0;
  DataType type;
  bool isNullable = false;
  bool isDescending = false;
};

// How a table's columns are laid out in one sorted store: the table's own, or an index's.
struct RowLayout {
  StoreId store = 0;
  int saltBuckets = 0;
  std::vector<KeyPart> key;
  std::vector<ColumnId> values;  // In ascending order.

  [[nodiscard]] std::optional<std::size_t> keyPosition(ColumnId column) const;
  [[nodiscard]] bool holds(ColumnId column) const;
};

// Its key is the indexed columns, and then the rest of the table's key.
struct Index {
  std::string name;  // In its table's schema.
  RowLayout layout;
  std::size_t indexedColumns = 0;
  std::int64_t lastDdlTime = 0;
};

struct TableOptions {
  static constexpr std::int64_t defaultGuidepostWidth = std::int64_t{2} << 20;

  std::string defaultFamily = "0";
  std::string compression = "LZ4";
  std::optional<std::int64_t> guidepostWidth;
  int versions = 1;
  bool isImmutable = false;
  bool disablesLogSync = false;  // DISABLE_WAL
  bool isColumnar = true;
};

enum class SystemTable : std::uint8_t { Catalog, Stats };

struct Table {
  TableId id = 0;
  QualifiedName name;
  std::optional<SystemTable> system;  // Such a table has no store: its rows are made on demand.
  std::vector<Column> columns;        // As declared.
  std::string keyName;
  RowLayout layout;
  std::vector<Index> indexes;
  TableOptions options;
  ColumnId nextColumnId = 1;  // Zero is kept for columns that the catalog does not know.
  std::int64_t sequenceNumber = 0;
  std::int64_t lastDdlTime = 0;

  // Requires that the table has the column. Ids rise in the declared order.
  [[nodiscard]] const Column& column(ColumnId columnId) const;
  [[nodiscard]] const Index* findIndex(std::string_view indexName) const;
  [[nodiscard]] bool hasRowId() const { return column(layout.key.front().column).isHidden; }
  // Those that SQL can see: of the table as declared, and of an index as it stores them.
  [[nodiscard]] std::vector<const Column*> visibleColumns() const;
  [[nodiscard]] std::vector<const Column*> visibleColumns(const RowLayout& indexLayout) const;
  // The table's own layout, and then those of its indexes.
  [[nodiscard]] std::vector<const RowLayout*> layouts() const;
  // Null if the store is none of these.
  [[nodiscard]] const RowLayout* findLayout(StoreId store) const;
};

using TablePtr = std::shared_ptr<const Table>;

}  // namespace bennu
