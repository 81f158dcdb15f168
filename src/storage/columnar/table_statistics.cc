#include "storage/columnar/table_statistics.h"

#include <algorithm>
#include <random>

#include "base/common/error.h"
#include "base/types/row_set.h"
#include "storage/codec/row_decoder.h"
#include "storage/codec/row_key.h"
#include "storage/columnar/chunk_columns.h"
#include "storage/kv/cursor.h"
#include "storage/statistics/distinct_sketch.h"

namespace bennu {
namespace {

constexpr std::size_t maxSampledChunks = 32;

// Appends one random row from each of `count` equal parts of a segment.
void appendSample(Segment& segment, const Chunk& chunk, std::size_t count, VectorBuffer& sample) {
  const BlockShape& shape = chunk.header.shape;
  std::minstd_rand random(
      chunk.generation);  // NOLINT(cert-msc*): each column must draw the same rows.
  count = std::min(count, shape.count);
  std::vector<std::vector<RowIndex>> rowsOfBlock(shape.blocks());
  for (std::size_t part = 0; part < count; ++part) {
    const std::size_t row = part * shape.count / count + random() % (shape.count / count);
    rowsOfBlock[row / shape.blockSize].push_back(static_cast<RowIndex>(row % shape.blockSize));
  }
  for (std::size_t block = 0; block < rowsOfBlock.size(); ++block) {
    const std::vector<RowIndex>& rows = rowsOfBlock[block];
    if (!rows.empty()) sample.append(segment.read(block, rows), rows.size());
  }
}

// Estimates the distinct values of `rows` rows from a sample, by the Duj1 estimator of Haas and
// Stokes.
double estimateDistinct(const VectorBuffer& sample, const DataType& type, double rows) {
  RowSet distinct({&type, 1});
  std::vector<RowIndex> numbers(sample.size());
  distinct.insert(std::array{sample.view()}, numbers);
  std::vector<int> counts(distinct.size());
  for (const RowIndex number : numbers) ++counts[number];
  const auto size = static_cast<double>(sample.size());
  const auto seenOnce = static_cast<double>(std::ranges::count(counts, 1));
  return size * static_cast<double>(counts.size()) /
         (size - seenOnce + seenOnce * size / std::max(rows, size));
}

bool differsMuch(std::uint64_t one, std::uint64_t other) {
  return std::max(one, other) - std::min(one, other) > std::min(one, other) / 4;
}

}  // namespace

TableStatistics::TableStatistics(KeySpacePtr keySpace, const ChunkList& chunks, std::uint64_t rows)
    : keySpace_(std::move(keySpace)), rows_(rows), sealedRows_(chunks.sealedRows) {
  if (sealedRows_ >= rows / 4) chunks_.assign(chunks.sealed.begin(), chunks.sealed.end());
}

bool TableStatistics::isStale(const ChunkList& chunks, std::uint64_t rows) const {
  return differsMuch(rows, rows_) || differsMuch(chunks.sealedRows, sealedRows_) ||
         std::ranges::any_of(chunks_, &std::weak_ptr<Chunk>::expired);
}

const ColumnStatistics* TableStatistics::of(const Table& table, ColumnId column) {
  const std::scoped_lock lock(mutex_);
  try {
    if (!isSealed() && !std::exchange(hasReadRows_, true)) readRows(table);
    if (isSealed() && columns_.try_emplace(column).second)
      columns_[column] = readChunks(table, column);
  } catch (const SQLException&) {
    return nullptr;  // The query itself reports what it cannot read.
  } catch (const ChunkColumns::Damaged&) {
    return nullptr;  // The chunk has been replaced in the meantime.
  }
  const std::optional<ColumnStatistics>& statistics = columns_[column];
  // After a rollback of ADD COLUMN, another column may get the same id.
  return statistics && statistics->type == table.column(column).type ? &*statistics : nullptr;
}

std::optional<ColumnStatistics> TableStatistics::readChunks(const Table& table,
                                                            ColumnId column) const {
  const DataType& type = table.column(column).type;
  ColumnStatistics statistics{VectorBuffer(type.physical()), type};
  ChunkColumns columns(table);
  // Each chunk earns a share of the sample by its rows, and every few chunks one draws what has
  // been earned.
  const std::size_t stride = (chunks_.size() + maxSampledChunks - 1) / maxSampledChunks;
  std::uint64_t rows = 0;
  std::uint64_t nulls = 0;
  for (std::size_t i = 0; i < chunks_.size(); ++i) {
    const ChunkPtr chunk = chunks_[i].lock();
    if (!chunk || !chunk->hasColumn(column)) return std::nullopt;
    rows += chunk->rows();
    if (const ZoneMap* summary = chunk->header.find(column)) nulls += summary->nulls;
    const std::size_t earned =
        std::min(rows * batchRows / sealedRows_, batchRows) - statistics.sample.size();
    if (i % stride != stride / 2 || earned == 0) continue;
    columns.start(*chunk, nullptr, /*fillsCache=*/true);
    appendSample(columns.open(column), *chunk, earned, statistics.sample);
  }
  if (statistics.sample.size() == 0) return std::nullopt;
  const std::optional<double> distinct = mergeSketches(column);
  statistics.distinct = std::max(
      distinct ? *distinct : estimateDistinct(statistics.sample, type, static_cast<double>(rows)),
      1.0);
  statistics.nullFraction = static_cast<double>(nulls) / static_cast<double>(rows);
  return statistics;
}

// Returns nullopt if a segment has no sketch, as in a chunk that was sealed in storage format 1.
std::optional<double> TableStatistics::mergeSketches(ColumnId column) const {
  DistinctSketch sketch;
  std::string bytes;
  double constants = 0;
  std::string lastConstant;
  for (const std::weak_ptr<Chunk>& each : chunks_) {
    const ChunkPtr chunk = each.lock();
    const ZoneMap* summary = chunk ? chunk->header.find(column) : nullptr;
    if (!summary) continue;
    if (summary->form == ZoneMap::Form::Constant) {
      constants += std::exchange(lastConstant, summary->bounds.low) != summary->bounds.low;
    } else if (!chunk->keySpace->get(chunk_records::sketchKey(chunk->generation, column), nullptr,
                                     bytes) ||
               !sketch.merge(bytes)) {
      return std::nullopt;
    }
  }
  return std::max(sketch.estimate(), constants);
}

void TableStatistics::readRows(const Table& table) {
  std::vector<ColumnId> ids = table.layout.values;
  for (const KeyPart& part : table.layout.key) ids.push_back(part.column);
  RowDecoder decoder(table, table.layout, ids);
  Cursor cursor(*keySpace_, nullptr, Direction::Forward, /*fillsCache=*/true);
  bool hasMore = cursor.start(KeySpan().under({rowSpace}));
  for (; hasMore && !decoder.isFull(); hasMore = cursor.step())
    decoder.add(cursor.key(), cursor.value());
  if (decoder.size() == 0) return;
  Batch batch;
  decoder.decode(batch);

  // The first rows are no fair sample of the key, unless they are all the rows.
  if (hasMore) ids.resize(table.layout.values.size());
  const auto rows = static_cast<double>(hasMore ? rows_ : batch.size);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const DataType& type = table.column(ids[i]).type;
    ColumnStatistics& statistics = columns_[ids[i]].emplace(VectorBuffer(type.physical()), type);
    statistics.sample.append(batch.columns[i], batch.size);
    statistics.distinct = estimateDistinct(statistics.sample, type, rows);
    const auto nulls = std::ranges::count_if(
        allRows(batch.size), [&](RowIndex row) { return statistics.sample.isNull(row); });
    statistics.nullFraction = static_cast<double>(nulls) / static_cast<double>(batch.size);
  }
}

}  // namespace bennu
