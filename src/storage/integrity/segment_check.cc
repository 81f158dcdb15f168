#include "storage/integrity/segment_check.h"

#include "storage/codec/row_key.h"
#include "storage/kv/cursor.h"
#include "storage/scan/chunk_reader.h"

namespace bennu {
namespace {

std::vector<ColumnId> columnsInSegments(const RowLayout& layout, const Chunk& chunk) {
  std::vector<ColumnId> columns;
  for (const KeyPart& part : layout.key) columns.push_back(part.column);
  for (const ColumnId column : layout.values) {
    if (chunk.hasColumn(column)) columns.push_back(column);
  }
  return columns;
}

bool areSame(const Batch& left, const Batch& right) {
  for (std::size_t i = 0; i < left.columns.size(); ++i) {
    const Vector& one = left.columns[i];
    const Vector& other = right.columns[i];
    const bool isSame = withPhysical(one.physical, [&]<typename T>() {
      return std::ranges::all_of(allRows(left.size), [&](RowIndex row) {
        return one.isNull(row) == other.isNull(row) &&
               (one.isNull(row) || isEqual(one.at<T>(row), other.at<T>(row)));
      });
    });
    if (!isSame) return false;
  }
  return true;
}

// Reads the chunk as a scan does, and compares it with the rows. Returns a description of the
// fault, or null if there is none.
const char* findFault(const CheckContext& context, const RowLayout& layout, Chunk& chunk) {
  Store& store = context.version.store(layout);
  const ScanShape shape{&context.table, &layout, columnsInSegments(layout, chunk)};
  StoreScan scan(shape);
  scan.open({&layout, &store, &context.snapshot}, {}, {.isOrdered = true, .fillsCache = false}, 0);
  const Morsel morsel{
      .bucket = bucketOf(layout, chunk.span.low),
      .chunk = &chunk,
      .blockSelection = std::vector(chunk.header.shape.blocks(), BlockSelection::All)};
  for (std::atomic<bool>& isVerified : chunk.isVerified) isVerified = false;
  RowDecoder patchDecoder(context.table, layout, shape.columns);
  ChunkReader reader(scan, patchDecoder);
  if (!reader.start(morsel)) return "are missing or damaged";

  constexpr const char* differ = "differ from their rows";
  RowDecoder rowDecoder(context.table, layout, shape.columns);
  Cursor rows(store.keySpace(), &context.snapshot, Direction::Forward, /*fillsCache=*/false);
  bool more = rows.start(chunk.span);
  Batch expected;
  for (Batch batch; reader.read(batch);) {
    context.cancellation.check();
    rowDecoder.clear();
    for (; more && rowDecoder.size() < batch.size; more = rows.step())
      rowDecoder.add(rows.key(), rows.value());
    rowDecoder.decode(expected);
    if (expected.size != batch.size || !areSame(batch, expected)) return differ;
  }
  return more ? differ : nullptr;
}

}  // namespace

void checkSegments(const CheckContext& context, const RowLayout& layout) {
  ChunkSet& chunks = context.version.store(layout).chunks();
  const ChunkListPtr list = chunks.forScan();
  for (const ChunkPtr& chunk : list->sealed) {
    // A chunk of a range that was added after this catalog version has no rows in the version.
    const bool isLater = layout.ranges && !layout.ranges->find(rangeIdOf(chunk->span.low));
    if (isLater || !chunk->isReadableAt(context.snapshot)) continue;
    const char* fault = findFault(context, layout, *chunk);
    if (!fault) continue;
    chunk->close();
    const std::string first =
        chunk->span.low.substr(0, keyPrefixSize(layout)) + chunk->header.fenceKeys.front();
    context.report(fmt::format("The segments of {} rows from {} {}.", chunk->rows(),
                               describeKey(context.table, layout, layout.key.size(), first), fault),
                   "");
  }
  const KeySpacePtr segments = chunks.keySpace();
  try {
    if (segments) segments->verifyFiles(context.verifiedFiles, context.cancellation);
  } catch (const SQLException& error) {
    if (hasCode(error, ErrorCode::Corruption)) chunks.reportDamagedFiles(*segments);
    throw;
  }
}

}  // namespace bennu
