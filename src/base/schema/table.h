// Plain descriptions of tables and indexes. Once it is in the catalog, one never changes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema/names.h"
#include "base/schema/ranges.h"
#include "base/schema/table_kind.h"
#include "base/types/key_part.h"
#include "base/types/value.h"

namespace bennu {

// How a table's columns are laid out in one sorted store: the table's own, or an index's.
struct RowLayout {
  StoreId store = 0;
  int saltBuckets = 0;
  std::vector<KeyPart> key;
  std::vector<ColumnId> values;   // In ascending order.
  std::uint64_t saltedParts = 0;  // If not zero, a bit for each part that the salt comes from.
  std::shared_ptr<const Ranges> ranges;  // Null unless it is partitioned by range.

  [[nodiscard]] std::optional<std::size_t> keyPosition(ColumnId column) const;
  [[nodiscard]] bool holds(ColumnId column) const;
  // Does nothing if it holds the column already.
  void addValue(ColumnId column);
};

// These have the codes of SYSTEM.CATALOG.
enum class IndexKind : std::uint8_t { Global = 1, Local, Uncovered };
enum class IndexState : char { Building = 'b', Active = 'a', Inactive = 'i', Disabled = 'x' };

[[nodiscard]] std::string_view nameOf(IndexState state);

// What an index on a view knows of that view. It is a partial index of the view's table.
struct IndexedView {
  TableId id = 0;
  OwnedName name;
  std::vector<Column>
      dynamicColumns;  // The view's own columns that it has: key columns and included ones.
};

// Its key is the indexed columns, and then the rest of the table's key.
struct Index {
  // Unique within its table: see indexNameOf().
  std::string name;
  RowLayout layout;
  std::size_t indexedColumns = 0;
  IndexKind kind = IndexKind::Global;
  IndexState state = IndexState::Active;
  bool isUnique = false;
  // It has given its name to a rebuild. It is kept up until that ends, and SQL does not see it.
  bool isBeingReplaced = false;
  std::optional<StoredExpression> condition;  // It has only the rows for which this is TRUE.
  std::string failure;                        // Why its last build failed, if it did.
  std::int64_t lastDdlTime = 0;
  std::optional<IndexedView> view;

  [[nodiscard]] std::string visibleName() const { return name.substr(0, name.find(':')); }
  [[nodiscard]] std::string tenant() const { return view ? view->name.tenant : ""; }
  // Whether it has an entry for each row that should have one.
  [[nodiscard]] bool isComplete() const {
    return state == IndexState::Active || state == IndexState::Inactive;
  }
  [[nodiscard]] bool servesQueries() const {
    return state == IndexState::Active && !isBeingReplaced;
  }
};

// Index::name for an index on a view. Views of any tenant and schema may share a table.
[[nodiscard]] inline std::string indexNameOf(const OwnedName& name) {
  return name.name.name + ':' + name.name.schema + ':' + name.tenant;
}

// A file or folder.
struct FileLocation {
  std::string root;  // An absolute path, or empty for the database's own folder of files.
  std::string path;  // Within that.

  auto operator<=>(const FileLocation&) const = default;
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
  bool isMultiTenant = false;  // The first column of its key is the tenant.
};

// When a table's rows expire: at an age, or once a condition is true of them.
struct TimeToLive {
  std::int64_t seconds = 0;  // Zero if it goes by a condition.
  StoredExpression
      liveCondition;  // TRUE of a row that has not expired. Its text is the condition's.

  [[nodiscard]] std::int64_t millis() const { return seconds * 1000; }
  [[nodiscard]] std::string text() const {
    return seconds > 0 ? std::to_string(seconds) : liveCondition.text;
  }
};

// Where the earlier versions of a table's rows are, if it keeps any.
struct History {
  RowLayout layout;         // Only its store counts.
  std::int64_t since = -1;  // It has every change that was made after this time.
};

struct Table {
  TableId id = 0;
  QualifiedName name;
  TableKind kind;
  std::vector<Column> columns;  // In declared order. For a view, those that its query returns.
  std::string keyName;
  RowLayout layout;
  std::vector<Index> indexes;
  TableOptions options;
  ColumnId nextColumnId = 1;
  std::int64_t sequenceNumber = 0;
  std::int64_t lastDdlTime = 0;
  std::int64_t definedAt = -1;  // When its name, columns or options last changed.
  std::string tenant;           // That owns this view, if one does.

  // Zero if it has no such column.
  ColumnId rowTsColumn = 0;
  ColumnId rowTimestampColumn = 0;
  std::optional<TimeToLive> ttl;
  std::optional<History> history;
  std::int64_t purgedUntil = -1;  // Its rows as of this time, or an earlier one, are gone.
  TableId streamId = 0;           // Of the stream of its changes, if it has one.

  FileLocation folder;  // Where its Parquet files go, if it can have any.

  [[nodiscard]] OwnedName ownedName() const { return {tenant, name}; }

  template <typename Kind>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Kind>(kind);
  }
  // Requires that the table is of that kind.
  template <typename Kind>
  [[nodiscard]] const Kind& as() const {
    return std::get<Kind>(kind);
  }
  template <typename Kind>
  [[nodiscard]] Kind& as() {
    return std::get<Kind>(kind);
  }

  [[nodiscard]] bool hasStore() const { return !is<SystemTable>() && !is<ViewDefinition>(); }
  // Whether its store holds rows sorted by key, each with the time of its write. Only such a table
  // has lookups, ordered scans, guideposts and segments.
  [[nodiscard]] bool hasRowStore() const { return is<BaseTable>() || is<StreamDefinition>(); }
  // Whether its store may list Parquet files: those of a Parquet table, or archives.
  [[nodiscard]] bool mayListFiles() const { return is<ParquetTable>() || layout.ranges; }
  [[nodiscard]] bool hasDynamicColumns() const { return layout.holds(dynamicValuesColumn); }
  // Whether its rows expire by when they were written, so that its indexes and segments need that.
  [[nodiscard]] bool needsWriteTimes() const {
    return ttl && ttl->liveCondition.reads(writeTimeColumn);
  }
  // Absent unless it is multi-tenant.
  [[nodiscard]] std::optional<ColumnId> tenantColumn() const;
  // What SQL calls one of its indexes. That is in the schema of the table or view that it is on.
  [[nodiscard]] OwnedName nameOf(const Index& index) const {
    return {index.tenant(),
            {index.view ? index.view->name.name.schema : name.schema, index.visibleName()}};
  }

  // Requires that the table has the column. Ids rise in the declared order.
  [[nodiscard]] const Column& column(ColumnId columnId) const;
  // These return null if there is none.
  [[nodiscard]] const Index* findIndex(std::string_view indexName) const;
  [[nodiscard]] Index* findIndex(std::string_view indexName);
  [[nodiscard]] const Index* findIndex(StoreId store) const;
  // All but the outgoing ones.
  [[nodiscard]] std::vector<const Index*> namedIndexes() const;
  // Of a key column. The others that may be hidden are the tenant's and those kept for views.
  [[nodiscard]] bool isRowId(const Column& key) const {
    return key.isHidden && !key.isNullable && !options.isMultiTenant;
  }
  [[nodiscard]] bool hasRowId() const;
  // The columns that name the folders of a Parquet table or an external one. Empty for other kinds.
  [[nodiscard]] std::span<const KeyPart> partitionKey() const;
  [[nodiscard]] bool isPartitionColumn(ColumnId columnId) const;
  // Those that SQL can see: of the table as declared, and of an index as it stores them.
  [[nodiscard]] std::vector<const Column*> visibleColumns() const;
  [[nodiscard]] std::vector<const Column*> visibleColumns(const Index& index) const;
  // The table's own layout, and then those of its indexes and its history.
  [[nodiscard]] std::vector<const RowLayout*> layouts() const;
  // Null if the store is none of these.
  [[nodiscard]] const RowLayout* findLayout(StoreId store) const;
  // Those of the table and of its complete indexes.
  [[nodiscard]] std::vector<const RowLayout*> filledLayouts() const;

  // Removes the computed columns that no index has any more.
  void dropUnusedExpressionColumns();
  // Partitions the table so, and with it each local index that can follow.
  void setRanges(Ranges ranges);
};

using TablePtr = std::shared_ptr<const Table>;

}  // namespace bennu
