#include "storage/columnar/chunk_builder.h"

#include <absl/cleanup/cleanup.h>

#include "base/types/key_codec.h"
#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"
#include "storage/columnar/segment_encoder.h"
#include "storage/kv/cursor.h"

namespace bennu {
namespace {

// Holds a chunk's rows and decodes one column at a time, so that a wide table needs little more
// memory than the rows themselves.
class ChunkBuilder {
 public:
  ChunkBuilder(const Table& table, const RowLayout& layout, const ChunkLimits& limits,
               MemoryBudget& budget, const Cancellation& cancellation)
      : table_(table),
        layout_(layout),
        limits_(limits),
        memory_(budget),
        cancellation_(cancellation) {}

  bool read(const KeySpace& keySpace, const Snapshot& snapshot, const KeySpan& span) {
    Cursor cursor(keySpace, &snapshot, Direction::Forward, /*fillsCache=*/false);
    std::size_t checkedBytes = 0;
    for (bool more = cursor.start(span); more; more = cursor.step()) {
      keys_.push_back(bytes_.copy(cursor.key().substr(keyPrefixSize(layout_))));
      fields_.push_back(bytes_.copy(cursor.value()));
      if (std::exchange(checkedBytes, bytes_.bytesHeld()) != checkedBytes && !fits()) return false;
    }
    header_.span = span;
    return !keys_.empty() && fits();
  }

  void seal(ChunkSet& chunks, const ChunkPtr& chunk) {
    header_.shape = {keys_.size(), limits_.blockRows()};
    for (std::size_t block = 0; block < header_.shape.blocks(); ++block) {
      header_.fenceKeys.emplace_back(keys_[header_.shape.startOf(block)]);
    }
    header_.fenceKeys.emplace_back(keys_.back());

    for (const KeyPart& part : layout_.key) {
      VectorBuffer values(part.type.physical());
      readKeyParts(keys_, part, values);
      add(table_.column(part.column), values, /*isKey=*/true);
    }
    VectorBuffer writeTimes;
    readWriteTimes(fields_, writeTimes);
    for (std::string_view& value : fields_) value = fieldsOf(value);
    for (const ColumnId id : layout_.values) {
      if (id == writeTimeColumn) {
        add(table_.column(id), writeTimes, /*isKey=*/false);
        continue;
      }
      VectorBuffer values(table_.column(id).type.physical());
      readFields(fields_, table_.column(id), values);
      add(table_.column(id), values, /*isKey=*/false);
    }

    std::ranges::sort(columns_, {}, [](const EncodedColumn& each) { return each.summary.column; });
    for (const EncodedColumn& column : columns_) header_.columns.push_back(column.summary);
    bytes_ = Arena();
    chunks.seal(chunk, std::move(header_), columns_);
  }

 private:
  // Returns whether the rows read so far fit the limits and the memory budget. The limits are
  // checked again because rows may have been written since the chunk was planned.
  bool fits() {
    // This covers a row's string views, one decoded value, and the row's share of the tables that
    // build a dictionary.
    constexpr std::size_t workingBytesOfRow = 128;
    cancellation_.check();
    const std::size_t bytes = bytes_.bytesHeld();
    return keys_.size() <= 2 * limits_.rows && bytes <= 2 * limits_.bytes &&
           memory_.tryResize(2 * bytes + keys_.size() * workingBytesOfRow);
  }

  void add(const Column& column, VectorBuffer& values, bool isKey) {
    cancellation_.check();
    columns_.push_back(encodeColumn(column, isKey, values, header_.shape.blockSize));
  }

  const Table& table_;
  const RowLayout& layout_;
  const ChunkLimits& limits_;
  MemoryReservation memory_;
  const Cancellation& cancellation_;
  Arena bytes_;
  std::vector<std::string_view> keys_;
  std::vector<std::string_view> fields_;
  ChunkHeader header_;
  std::vector<EncodedColumn> columns_;
};

}  // namespace

bool buildChunk(const TableDefinitions& definitions, const SealTarget& target, const KeySpan& span,
                const ChunkLimits& limits, MemoryBudget& budget, const Cancellation& cancellation) {
  ChunkSet& chunks = target.chunks;
  const ChunkPtr chunk = chunks.begin(span);
  if (!chunk) return false;
  const absl::Cleanup abandonUnlessSealed = [&] { chunks.abandon(*chunk); };

  // The table definition must match the snapshot, because a column that the chunk lacks reads as
  // its default.
  const auto [definition, snapshot] = definitions.pinTable(target.table.id);
  const RowLayout* layout = definition ? definition->findLayout(target.layout.store) : nullptr;
  if (!layout) return false;
  ChunkBuilder builder(*definition, *layout, limits, budget, cancellation);
  if (!builder.read(target.rows, *snapshot, span)) return false;
  builder.seal(chunks, chunk);
  return true;
}

}  // namespace bennu
