#include "storage/columnar/chunk_columns.h"

#include "base/common/hash.h"
#include "base/types/key_codec.h"

namespace bennu {

void ChunkColumns::start(Chunk& chunk, const Snapshot* snapshot, bool fillsCache) {
  chunk_ = &chunk;
  snapshot_ = snapshot;
  fillsCache_ = fillsCache;
  ++visit_;
}

Segment& ChunkColumns::open(ColumnId column) {
  const Column& definition = table_.column(column);
  OpenColumn& opened = columns_.try_emplace(column, definition.type).first->second;
  if (opened.visit == visit_) return opened.segment;

  const ZoneMap* summary = chunk_->header.find(column);
  if (!summary) {
    opened.segment.openConstant(definition.defaultValue);
  } else if (summary->form == ZoneMap::Form::Constant) {
    std::string_view bytes = summary->bounds.low;
    opened.segment.openConstant(readKeyPart(bytes, boundsPartOf(definition.type)));
  } else {
    fetch(opened, *summary);
  }
  opened.visit = visit_;
  return opened.segment;
}

// RocksDB already verifies each block that it reads from a file. The checksum in the header only
// confirms that the value is the right segment, so it is checked once per chunk and column.
void ChunkColumns::fetch(OpenColumn& column, const ZoneMap& summary) {
  const std::string key = chunk_records::segmentKey(chunk_->generation, summary.column);
  if (!chunk_->keySpace->get(key, snapshot_, column.bytes, fillsCache_)) throw Damaged();
  std::atomic<bool>& isVerified = chunk_->isVerified[&summary - chunk_->header.columns.data()];
  if (!isVerified) {
    if (hashBytes(column.bytes.view()) != summary.checksum) throw Damaged();
    isVerified = true;
  }
  column.segment.open(column.bytes.view(), chunk_->header.shape);
}

}  // namespace bennu
