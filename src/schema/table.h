// Plain descriptions of tables and indexes. Once it is in the catalog, one never changes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "schema/names.h"
#include "types/key_part.h"
#include "types/value.h"

namespace bennu {

// Neither is ever used twice within a database.
using TableId = std::uint32_t;
using StoreId = std::uint32_t;

struct Expr;

// An expression of a table's columns that is part of an index.
struct Formula {
  std::string text;                   // As it was written. This is what is stored.
  std::vector<ColumnId> columns;      // Those that it names, in ascending order.
  std::shared_ptr<const Expr> bound;  // The slot of each column is its id.

  [[nodiscard]] bool reads(ColumnId column) const;
};

struct Column {
  ColumnId id = 0;
  std::string name;
  std::string family;  // Empty for a key column.
  DataType type;
  bool isNullable = true;
  bool isHidden = false;  // The row id of a table that was given no key, or a formula.
  Value defaultValue;     // What a row shows if the column was never written to it.
  std::string defaultText;
  std::optional<Formula> formula;  // If set, it is computed, and only the keys of indexes hold it.

  [[nodiscard]] bool isKey() const { return family.empty(); }
  // What it is called when an index is seen as a table.
  [[nodiscard]] std::string nameInIndex() const { return (formula ? "" : family) + ':' + name; }
};

// How a table's columns are laid out in one sorted store: the table's own, or an index's.
struct RowLayout {
  StoreId store = 0;
  int saltBuckets = 0;
  std::vector<KeyPart> key;
  std::vector<ColumnId> values;  // In ascending order.
  std::size_t saltedParts = 0;  // If not zero, the salt comes from only that many parts of the key.

  [[nodiscard]] std::optional<std::size_t> keyPosition(ColumnId column) const;
  [[nodiscard]] bool holds(ColumnId column) const;
};

// These have the codes of SYSTEM.CATALOG.
enum class IndexKind : std::uint8_t { Global = 1, Local, Uncovered };
enum class IndexState : char { Building = 'b', Active = 'a', Inactive = 'i', Disabled = 'x' };

[[nodiscard]] std::string_view nameOf(IndexState state);

// Its key is the indexed columns, and then the rest of the table's key.
struct Index {
  std::string name;  // In its table's schema.
  RowLayout layout;
  std::size_t indexedColumns = 0;
  IndexKind kind = IndexKind::Global;
  IndexState state = IndexState::Active;
  bool isUnique = false;
  // It has given its name to a rebuild. It is kept up until that ends, and SQL does not see it.
  bool isOutgoing = false;
  std::optional<Formula> condition;  // It has only the rows for which this is TRUE.
  std::string failure;               // Why its last build failed, if it did.
  std::int64_t lastDdlTime = 0;

  // Whether it has an entry for each row that should have one.
  [[nodiscard]] bool isComplete() const {
    return state == IndexState::Active || state == IndexState::Inactive;
  }
  [[nodiscard]] bool servesQueries() const { return state == IndexState::Active && !isOutgoing; }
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

// A view is its query, which is bound again wherever the view is named.
struct ViewDefinition {
  std::string text;
  std::string schema;                    // Of the names in the text that have none.
  std::vector<std::string> columnNames;  // Empty if the query gives them.
  std::vector<TableId> sources;          // The tables and views that it reads, by any way.
};

enum class SystemTable : std::uint8_t { Catalog, Stats };

struct Table {
  TableId id = 0;
  QualifiedName name;
  std::optional<SystemTable> system;   // Such a table has no store: its rows are made on demand.
  std::optional<ViewDefinition> view;  // A view has only an id, a name and columns beside this.
  std::vector<Column> columns;         // As declared.
  std::string keyName;
  RowLayout layout;
  std::vector<Index> indexes;
  TableOptions options;
  ColumnId nextColumnId = 1;  // Zero is kept for columns that the catalog does not know.
  std::int64_t sequenceNumber = 0;
  std::int64_t lastDdlTime = 0;

  // Requires that the table has the column. Ids rise in the declared order.
  [[nodiscard]] const Column& column(ColumnId columnId) const;
  // These return null if there is none.
  [[nodiscard]] const Index* findIndex(std::string_view indexName) const;
  [[nodiscard]] Index* findIndex(std::string_view indexName);
  [[nodiscard]] const Index* findIndex(StoreId store) const;
  // All but the outgoing ones.
  [[nodiscard]] std::vector<const Index*> namedIndexes() const;
  [[nodiscard]] bool hasRowId() const { return column(layout.key.front().column).isHidden; }
  // Those that SQL can see: of the table as declared, and of an index as it stores them.
  [[nodiscard]] std::vector<const Column*> visibleColumns() const;
  [[nodiscard]] std::vector<const Column*> visibleColumns(const RowLayout& indexLayout) const;
  // The table's own layout, and then those of its indexes.
  [[nodiscard]] std::vector<const RowLayout*> layouts() const;
  // Null if the store is none of these.
  [[nodiscard]] const RowLayout* findLayout(StoreId store) const;
  // Those of the table and of its complete indexes.
  [[nodiscard]] std::vector<const RowLayout*> filledLayouts() const;

  // Removes the computed columns that no index has any more.
  void dropUnusedFormulas();
};

using TablePtr = std::shared_ptr<const Table>;

}  // namespace bennu
