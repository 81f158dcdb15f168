// The kinds of thing that SQL can name in FROM, each with what only that kind has.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/schema/column.h"

namespace bennu {

// Neither is ever used twice within a database.
using TableId = std::uint32_t;
using StoreId = std::uint32_t;

// An ordinary table. Its rows are in its store, sorted by key, apart from its archived ranges.
struct BaseTable {};

// A table that is STORED AS PARQUET. Its store lists the files that hold its rows. Its key is its
// partition columns and then a row id, which is never written to a file.
struct ParquetTable {};

// The Parquet files that another program has put in a folder. Its key is that of a ParquetTable,
// and its store holds nothing.
struct ExternalTable {};

// Another program's RocksDB, as a view reads it.
struct Mapping {
  std::string directory;
  std::string family;
  std::vector<ColumnId> littleEndian;  // The columns whose numbers are stored so.
};

// A view is its query, which is bound again wherever the view is named.
struct ViewDefinition {
  // These have the codes of SYSTEM.CATALOG.
  enum class Kind : std::uint8_t { Mapped = 1, ReadOnly, Updatable };

  std::string text;
  std::string schema;                    // Of the names in the text that have none.
  std::vector<std::string> columnNames;  // Empty if the query gives them.
  std::vector<TableId> sources;          // The tables and views that it reads, by any way.
  Kind kind = Kind::ReadOnly;
  std::optional<Mapping> mapping;  // In place of a query.

  // If its query is SELECT * of a table or of such a view, it shares the rows of that table.
  bool sharesRows = false;
  std::vector<Column> ownColumns;
  std::vector<std::string> droppedColumns;  // Inherited ones, each by its identityOf().
};

// Which forms of a row a change stream shows.
struct ChangeImages {
  bool pre = false;
  bool change = false;
  bool post = false;
};

// A change stream is a table that the commits to its source fill.
struct StreamDefinition {
  // The ids of its columns, after one for each column of the source's key.
  static constexpr ColumnId jsonColumn = 101;  // Computed from the record.
  static constexpr ColumnId positionColumn = 102;
  static constexpr ColumnId recordColumn = 103;

  TableId source = 0;
  ChangeImages images;
};

// A table of the schema SYSTEM. It has no store, and its rows are made when they are read.
enum class SystemTable : std::uint8_t { Catalog, Stats, Sequence, Function, Metrics, Queries, Log };

using TableKind = std::variant<BaseTable, ParquetTable, ExternalTable, ViewDefinition,
                               StreamDefinition, SystemTable>;

}  // namespace bennu
