// The definitions of tables and indexes, as plain data. A definition is immutable once it is in the
// catalog.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema/constraints.h"
#include "base/schema/names.h"
#include "base/schema/object_details.h"
#include "base/schema/pipeline_definition.h"
#include "base/schema/postgres_names.h"
#include "base/schema/ranges.h"
#include "base/schema/table_kind.h"
#include "base/types/key_part.h"
#include "base/types/value.h"

namespace bennu {

// Describes how a table's columns are laid out in one store. A store is one sorted key space, such
// as the table's rows or an index's entries.
struct RowLayout {
  StoreId store = 0;
  int saltBuckets = 0;
  std::vector<KeyPart> key;
  std::vector<ColumnId> values;  // The non-key columns, in ascending order of id.
  // A bit mask of the key parts that are hashed for the salt. Zero means the whole key.
  std::uint64_t saltedParts = 0;
  std::shared_ptr<const Ranges> ranges;  // Null unless the store is partitioned by range.

  [[nodiscard]] std::optional<std::size_t> keyPosition(ColumnId column) const;
  [[nodiscard]] bool holds(ColumnId column) const;
  // Adds a non-key column. Does nothing if the layout already holds the column.
  void addValue(ColumnId column);
};

// The values of these two enums are the codes that SYSTEM.CATALOG reports.
enum class IndexKind : std::uint8_t { Global = 1, Local, Uncovered, Fulltext, Inverted };
enum class IndexState : char { Building = 'b', Active = 'a', Inactive = 'i', Disabled = 'x' };

[[nodiscard]] std::string_view nameOf(IndexState state);

// Describes the view that an index was created on. Such an index is stored as a partial index of
// the view's base table.
struct IndexedView {
  TableId id = 0;
  OwnedName name;
  // The view's own columns that the index holds, either in its key or as included columns.
  std::vector<Column> dynamicColumns;
};

// A secondary index. Its key is the indexed columns, followed by the rest of the table's key.
//
// A full-text or inverted index has one indexed column. Its layout only describes it: its store
// holds the postings of storage/codec/postings.h.
struct Index {
  // The name is unique within the table. For an index on a view, it comes from indexNameOf().
  std::string name;
  RowLayout layout;
  std::size_t indexedColumns = 0;
  IndexKind kind = IndexKind::Global;
  IndexState state = IndexState::Active;
  bool isUnique = false;
  bool isConstraint = false;  // Set for the index of a UNIQUE constraint.
  // Set while a rebuild that has taken over this index's name is in progress. The index is
  // maintained until the rebuild ends, but SQL cannot see it.
  bool isBeingReplaced = false;
  // Set if the index is disabled because the version of one of its expressions has changed. Opening
  // the database for writing rebuilds it.
  bool isStale = false;
  // The condition of a partial index, which holds only the rows for which this is TRUE.
  std::optional<StoredExpression> condition;
  std::string failure;  // The reason why the last build failed, or empty if it did not.
  std::int64_t lastDdlTime = 0;
  std::optional<IndexedView> view;
  std::string comment;
  // For a full-text index, the analyzer's name and the Analyzer::version() that it was built with.
  std::string analyzer;
  std::string analyzerVersion;

  [[nodiscard]] bool hasPostings() const {
    return kind == IndexKind::Fulltext || kind == IndexKind::Inverted;
  }

  // Returns the name that SQL uses, without the suffix that indexNameOf() adds.
  [[nodiscard]] std::string visibleName() const { return name.substr(0, name.find(':')); }
  [[nodiscard]] std::string tenant() const { return view ? view->name.tenant : ""; }
  // Returns whether the index has an entry for every row that should have one.
  [[nodiscard]] bool isComplete() const {
    return state == IndexState::Active || state == IndexState::Inactive;
  }
  [[nodiscard]] bool servesQueries() const {
    return state == IndexState::Active && !isBeingReplaced;
  }
};

// Returns the Index::name of an index on a view. It includes the schema and the tenant, because
// views of different tenants and schemas may share one base table.
[[nodiscard]] inline std::string indexNameOf(const OwnedName& name) {
  return name.name.name + ':' + name.name.schema + ':' + name.tenant;
}

// The location of a file or folder.
struct FileLocation {
  std::string root;  // An absolute path, or empty for the database's own `files` folder.
  std::string path;  // The path relative to the root.

  auto operator<=>(const FileLocation&) const = default;
};

struct TableOptions {
  static constexpr std::int64_t defaultGuidepostWidth = std::int64_t{2} << 20;

  static constexpr std::int64_t defaultRowTsRetention = 86'400;

  std::string defaultFamily = "0";
  std::string compression = "LZ4";
  std::optional<std::int64_t> guidepostWidth;
  // The number of seconds for which the ROW_TS of a deleted row outranks older ones.
  std::optional<std::int64_t> rowTsRetention;
  int versions = 1;
  bool isImmutable = false;
  bool disablesLogSync = false;  // The DISABLE_WAL property.
  bool isColumnar = true;
  bool isMultiTenant = false;  // If set, the first key column holds the tenant id.
};

// Says when a table's rows expire: either at a fixed age, or once a condition is true of them.
struct TimeToLive {
  std::int64_t seconds = 0;  // The age at which rows expire, or zero if a condition decides.
  // The bound expression is TRUE for a row that has not expired. The text, however, is the TTL
  // condition as it was written, which says when a row does expire. An age limit has no text.
  StoredExpression liveCondition;

  [[nodiscard]] std::int64_t millis() const { return seconds * 1000; }
  [[nodiscard]] std::string text() const {
    return seconds > 0 ? std::to_string(seconds) : liveCondition.text;
  }
};

// Describes the store in which a table keeps the earlier versions of its rows.
struct History {
  RowLayout layout;         // Only layout.store is used: versions have the key of their table.
  std::int64_t since = -1;  // The history covers every change that was made after this time.
};

// A key column of a view that has been dropped. The view's rows still have its values in the hidden
// key column `host`, so a column that means something else must not be stored there.
struct DroppedViewKey {
  ColumnId host = 0;
  std::string tenant;
  std::string name;

  bool operator==(const DroppedViewKey&) const = default;
};

// The schema in which a connection finds its temporary tables.
inline constexpr std::string_view temporarySchema = "PG_TEMP";

// What each commit does to a temporary table.
enum class OnCommit : std::uint8_t { PreserveRows, DeleteRows, Drop };

// The definition of a table, view or change stream, together with its indexes.
struct Table {
  TableId id = 0;
  QualifiedName name;
  TableKind kind;
  // The columns in declared order. For a view, they are the columns that its query returns.
  std::vector<Column> columns;
  std::string keyName;
  RowLayout layout;
  std::vector<Index> indexes;
  std::vector<CheckConstraint> checks;
  std::vector<ForeignKey> foreignKeys;
  std::vector<DroppedViewKey> droppedViewKeys;
  // Set for a temporary table, which only its own connection sees and the catalog never stores.
  std::optional<OnCommit> temporary;
  TableOptions options;
  ColumnId nextColumnId = 1;
  std::int64_t sequenceNumber = 0;
  std::int64_t lastDdlTime = 0;
  std::int64_t definedAt = -1;  // The time at which the name, columns or options last changed.
  std::string tenant;           // The tenant that owns this view, or empty if none does.

  // The ids of the ROW_TS column and the ROW_TIMESTAMP column. Each is zero if there is none.
  ColumnId rowTsColumn = 0;
  ColumnId rowTimestampColumn = 0;
  std::optional<TimeToLive> ttl;
  std::optional<History> history;
  // The rows can no longer be read as of this time or any earlier one.
  std::int64_t purgedUntil = -1;
  TableId streamId = 0;  // The id of the table's change stream, or zero if it has none.

  TierPolicy tiers;
  // Those that write to this table, or read this stream.
  std::vector<PipelineDefinition> pipelines;

  FileLocation folder;  // The folder for the table's Parquet files, if it can have any.
  ObjectDetails details;
  std::string keyComment;

  [[nodiscard]] OwnedName ownedName() const { return {tenant, name}; }

  template <typename Kind>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Kind>(kind);
  }
  // Requires that the table is of the given kind.
  template <typename Kind>
  [[nodiscard]] const Kind& as() const {
    return std::get<Kind>(kind);
  }
  template <typename Kind>
  [[nodiscard]] Kind& as() {
    return std::get<Kind>(kind);
  }

  [[nodiscard]] bool hasStore() const { return !is<SystemTable>() && !is<ViewDefinition>(); }
  // Returns whether the table's store holds rows sorted by key, each with its write time. Only such
  // a table has point lookups, ordered scans, guideposts and segments.
  [[nodiscard]] bool hasRowStore() const { return is<BaseTable>() || is<StreamDefinition>(); }
  // Returns whether the table's store may list Parquet files, which are either the files of a
  // Parquet table or the archives of range partitions.
  [[nodiscard]] bool mayListFiles() const { return is<ParquetTable>() || layout.ranges; }
  [[nodiscard]] bool hasDynamicColumns() const { return layout.holds(dynamicValuesColumn); }
  // Returns whether the TTL depends on when rows were written. If it does, the table's indexes and
  // segments must hold the write times too.
  [[nodiscard]] bool needsWriteTimes() const {
    return ttl && ttl->liveCondition.reads(writeTimeColumn);
  }
  // Returns the column that holds the tenant id, or nothing if the table is not multi-tenant.
  [[nodiscard]] std::optional<ColumnId> tenantColumn() const;
  // Returns the SQL name of one of the table's indexes. An index is in the schema of the table or
  // view that it was created on.
  [[nodiscard]] OwnedName nameOf(const Index& index) const {
    return {index.tenant(),
            {index.view ? index.view->name.name.schema : name.schema, index.visibleName()}};
  }

  // Requires that the table has the column. The search relies on ids rising in declared order.
  [[nodiscard]] const Column& column(ColumnId columnId) const;
  // These functions return null if there is no such index. A lookup by name skips an index that a
  // rebuild is replacing.
  [[nodiscard]] const Index* findIndex(std::string_view indexName) const;
  [[nodiscard]] Index* findIndex(std::string_view indexName);
  [[nodiscard]] const Index* findIndex(StoreId store) const;
  [[nodiscard]] const ForeignKey* findForeignKey(std::uint32_t keyId) const;
  // Returns the name of the primary key as a constraint, even if none was declared.
  [[nodiscard]] std::string primaryKeyName() const {
    return keyName.empty() ? postgres::joinNames(std::array<std::string, 2>{name.name, "PKEY"})
                           : keyName;
  }
  // Returns whether the primary key has exactly these columns, in any order.
  [[nodiscard]] bool isPrimaryKey(std::span<const ColumnId> columnIds) const;
  // Returns a complete unique index of all rows on exactly these columns, in any order, or null.
  [[nodiscard]] const Index* findUniqueIndex(std::span<const ColumnId> columnIds) const;
  // Returns all the indexes except any that a rebuild is replacing.
  [[nodiscard]] std::vector<const Index*> visibleIndexes() const;
  // Returns whether `key`, which must be a key column, is a generated row id. The only other key
  // columns that may be hidden are the tenant column and the columns reserved for views.
  [[nodiscard]] bool isRowId(const Column& key) const {
    return key.isHidden && !key.isNullable && !options.isMultiTenant;
  }
  [[nodiscard]] bool hasRowId() const;
  // Returns the partition columns, whose values name the folders of a Parquet table or an external
  // table. The result is empty for other kinds of table.
  [[nodiscard]] std::span<const KeyPart> partitionKey() const;
  [[nodiscard]] bool isPartitionColumn(ColumnId columnId) const;
  // Return the columns that SQL can see. A table's columns are in declared order, with partition
  // columns last, and an index's columns are in stored order.
  [[nodiscard]] std::vector<const Column*> visibleColumns() const;
  [[nodiscard]] std::vector<const Column*> visibleColumns(const Index& index) const;
  // Returns the table's own layout, followed by the layouts of its indexes and its history.
  [[nodiscard]] std::vector<const RowLayout*> layouts() const;
  // Returns null if the store does not belong to the table, its indexes or its history.
  [[nodiscard]] const RowLayout* findLayout(StoreId store) const;
  // Returns the layouts of the table and of its complete indexes, except any that is being replaced
  // or that has postings.
  [[nodiscard]] std::vector<const RowLayout*> completeLayouts() const;

  // Removes the computed columns that no index holds any more.
  void dropUnusedExpressionColumns();
  // Partitions the table by `ranges`, along with each local index that can be partitioned likewise.
  void setRanges(Ranges ranges);
};

using TablePtr = std::shared_ptr<const Table>;

}  // namespace bennu
