#include "engine/admin/show_partitions.h"

#include <algorithm>

#include "sql/binder/name_resolution.h"
#include "storage/kv/cursor.h"
#include "storage/parquet/hive_layout.h"
#include "storage/scan/file_walk.h"
#include "storage/scan/row_cursor.h"

namespace bennu {
namespace {

// Builds the rows of SHOW PARTITIONS. It counts committed rows, including those that have expired.
class PartitionLister {
 public:
  PartitionLister(const CommandContext& context, const Table& table, const ReadPoint& point)
      : cancellation_(context.cancellation),
        table_(table),
        store_(point.version->store(table.layout)),
        view_{&table.layout, &store_, point.snapshot.get()} {}

  NamedRows finish() { return std::move(rows_); }

  void addRanges() {
    for (const Range& range : table_.layout.ranges->list) {
      const std::vector<FileRecord> records =
          listFiles(store_.keySpace(), view_.snapshot, spanOfRange(range.id));
      if (records.empty() && !range.isArchived) {
        addStored(range.text, spanOfRange(range.id));
        continue;
      }
      const std::filesystem::path folder =
          records.empty() ? "" : pathOf(records.front()).parent_path();
      DataSize total = sizeOf(records);
      if (hasLateRows(store_.keySpace(), view_.snapshot, spanOfRange(range.id)))
        total.rows = countArchivedRows(range);
      add(range.text, "ARCHIVED", total, records.size(),
          records.empty() ? folder : folder / fmt::format("range{}-*.parquet", range.id));
    }
  }

  void addHashBuckets() {
    for (int bucket = 0; bucket < bucketCount(table_.layout); ++bucket)
      addStored(fmt::format("HASH {}", bucket), KeySpan().under(keyPrefix(table_.layout, bucket)));
  }

  void addFolders() {
    std::vector<FileRecord> records = listFilesOf(table_, view_, cancellation_);
    for (FileRecord& record : records) {
      if (!record.footerHash) record.rows = store_.files().registry().open(record)->rows();
    }
    for (std::span<const FileRecord> left = records; !left.empty();) {
      const FileRecord& first = left.front();
      const auto end = std::ranges::partition_point(left, [&](const FileRecord& each) {
        return partitionOf(each.first) == partitionOf(first.first);
      });
      add(folderOfPartition(table_, first.first), "PARQUET", sizeOf({left.begin(), end}),
          end - left.begin(), pathOf(first).parent_path());
      left = {end, left.end()};
    }
  }

 private:
  [[nodiscard]] std::filesystem::path pathOf(const FileRecord& record) const {
    return store_.files().registry().pathOf(record.location);
  }

  [[nodiscard]] static DataSize sizeOf(std::span<const FileRecord> records) {
    DataSize total;
    for (const FileRecord& record : records) total = total + DataSize{record.rows, record.bytes};
    return total;
  }

  [[nodiscard]] std::uint64_t countArchivedRows(const Range& range) const {
    const RowLayout& layout = table_.layout;
    RowCursor cursor(store_, layout, view_.snapshot, Direction::Forward, /*fillsCache=*/false);
    std::uint64_t rows = 0;
    for (int bucket = 0; bucket < bucketCount(layout); ++bucket) {
      if (rangeOf(layout, bucket).id != range.id) continue;
      for (bool more = cursor.start(KeySpan().under(keyPrefix(layout, bucket))); more;
           more = cursor.step()) {
        if (++rows % batchRows == 0) cancellation_.check();
      }
    }
    return rows;
  }

  // Adds a partition that is stored in RocksDB. A sealed chunk with an empty patch has its row
  // count in its header, so only the other rows are scanned.
  void addStored(const std::string& name, const KeySpan& span) {
    DataSize total{.bytes = store_.keySpace().approximateSize(span)};
    std::string uncounted = span.low;
    const ChunkListPtr chunks = store_.chunks().forScan();
    for (const ChunkPtr& chunk :
         std::span(chunks->sealed).subspan(chunks->firstEndingAbove(span.low))) {
      if (!span.contains(chunk->span.low)) break;
      total.bytes += chunk->keySpace->approximateSize(
          KeySpan().under(chunk_records::prefixOf(chunk_records::segment, chunk->generation)));
      if (!chunk->isReadableAt(*view_.snapshot) || chunk->patchRows > 0) continue;
      total.rows += countRows({uncounted, chunk->span.low}) + chunk->rows();
      uncounted = chunk->span.high;
    }
    total.rows += countRows({uncounted, span.high});
    add(name, "HOT", total, 0, "");
  }

  [[nodiscard]] std::uint64_t countRows(const KeySpan& span) const {
    if (span.isEmpty()) return 0;
    Cursor cursor(store_.keySpace(), view_.snapshot, Direction::Forward, /*fillsCache=*/false);
    std::uint64_t rows = 0;
    for (bool more = cursor.start(span); more; more = cursor.step()) {
      if (++rows % batchRows == 0) cancellation_.check();
    }
    return rows;
  }

  void add(const std::string& name, std::string_view tier, const DataSize& total, std::size_t files,
           const std::string& location) {
    rows_.add({{"PARTITION", Value(name)},
               {"TIER", Value(tier)},
               {"ROWS", cells::number(total.rows)},
               {"BYTES", cells::number(total.bytes)},
               {"FILES", cells::number(files)},
               {"LOCATION", cells::textOrNull(location)}});
  }

  const Cancellation& cancellation_;
  const Table& table_;
  Store& store_;
  StoreView view_;
  NamedRows rows_ = emptyPartitionList();
};

}  // namespace

NamedRows emptyPartitionList() {
  return NamedRows({{"PARTITION"},
                    {"TIER"},
                    {"ROWS", TypeId::BigInt},
                    {"BYTES", TypeId::BigInt},
                    {"FILES", TypeId::BigInt},
                    {"LOCATION"}});
}

NamedRows listPartitions(const CommandContext& context, const ast::TableName& name) {
  const Position at = name.name.position;
  context.requireNoTenant(at, "list partitions");
  const ReadPoint point = context.session.transaction().readPoint(/*needsSnapshot=*/true);
  const TablePtr table = resolveUserTable(context.bindContext(point.version->catalog), name);
  PartitionLister lister(context, *table, point);
  if (!table->hasRowStore()) {
    lister.addFolders();
  } else if (table->layout.ranges) {
    lister.addRanges();
  } else if (table->layout.saltBuckets > 0) {
    lister.addHashBuckets();
  } else {
    failAt(at, ErrorCode::NotSupported, "{} is not partitioned.", table->name.toSql());
  }
  return lister.finish();
}

NamedRows emptyRangeList() { return NamedRows({NamedRows::Column{"RANGE"}}); }

NamedRows listRanges(const CommandContext& context, const ast::TableName& name) {
  const CatalogVersionPtr version = context.session.transaction().version();
  const TablePtr table = resolveUserTable(context.bindContext(version->catalog), name);
  if (!table->layout.ranges)
    failAt(name.name.position, ErrorCode::NotSupported, "{} has no PARTITION BY RANGE.",
           table->name.toSql());
  NamedRows rows = emptyRangeList();
  for (const Range& range : table->layout.ranges->list) rows.add({{"RANGE", Value(range.text)}});
  return rows;
}

}  // namespace bennu
