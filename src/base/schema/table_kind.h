// The kinds of object that SQL can name in FROM. Each kind holds the data that is specific to it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <bennu/dialect.h>
#include "base/schema/column.h"

namespace bennu {

// Table ids and store ids are never reused within a database.
using TableId = std::uint32_t;
using StoreId = std::uint32_t;

// An ordinary table. Its store holds its rows, sorted by key, except for those in archived ranges.
struct BaseTable {};

// A table that is STORED AS PARQUET. Its store lists the files that hold its rows. Its key is its
// partition columns and then a row id, which is never written to a file.
struct ParquetTable {};

// A table over the Parquet files that another program has put in a folder. It has the same kind of
// key as a ParquetTable, and its store is empty.
struct ExternalTable {
  // If the user chose the types, values are converted to them as on a write. Otherwise a value that
  // its column cannot hold exactly is an error.
  bool hasDeclaredColumns = false;
};

// Describes how a mapped view reads a column family of another program's RocksDB database.
struct Mapping {
  std::string directory;
  std::string family;
  std::vector<ColumnId> littleEndian;  // The columns whose numbers are stored little-endian.
};

// The definition of a view. The query is kept as text, and is bound again wherever the view is
// used.
struct ViewDefinition {
  // The values are the codes that SYSTEM.CATALOG reports.
  enum class Kind : std::uint8_t { Mapped = 1, ReadOnly, Updatable };

  std::string text;
  std::string schema;                    // The default schema for unqualified names in the text.
  std::vector<std::string> columnNames;  // Empty if the names come from the query.
  std::vector<TableId> sources;  // The tables and views that it reads, directly or indirectly.
  Kind kind = Kind::ReadOnly;
  std::optional<Mapping> mapping;  // Set for a mapped view, which has no query.

  // Set if the query is SELECT * from a table or from another such view. The view then shares the
  // rows of that base table.
  bool sharesRows = false;
  std::vector<Column> ownColumns;
  // The inherited columns that the view has dropped, each identified by its identityOf().
  std::vector<std::string> droppedColumns;
  Dialect dialect = Dialect::Phoenix;  // The dialect of the text.
};

// Selects the images of a changed row that a change stream reports: the row before the change, the
// columns that were written, and the row after the change.
struct ChangeImages {
  bool pre = false;
  bool change = false;
  bool post = false;
};

// A change stream is a table to which each commit to the source table adds a row for each change.
struct StreamDefinition {
  // The ids of the stream's own columns. They follow one column for each key column of the source.
  static constexpr ColumnId jsonColumn = 101;  // This column is computed from recordColumn.
  static constexpr ColumnId positionColumn = 102;
  static constexpr ColumnId recordColumn = 103;

  TableId source = 0;
  ChangeImages images;
  // The stream's positions are above this one, and so above those of any stream that it replaces.
  std::int64_t startsAfter = 0;
};

// A table in the SYSTEM schema. It has no store, and its rows are generated when they are read.
enum class SystemTable : std::uint8_t {
  Catalog,
  Stats,
  Sequence,
  Function,
  Metrics,
  Queries,
  Log,
  Constraints,
  Pipelines,
  PipelineErrors
};

using TableKind = std::variant<BaseTable, ParquetTable, ExternalTable, ViewDefinition,
                               StreamDefinition, SystemTable>;

}  // namespace bennu
