#include "storage/columnar/chunk_header.h"

#include <algorithm>

#include "base/common/bytes.h"
#include "base/common/hash.h"

namespace bennu {
namespace {

void appendSpan(std::string& out, const KeySpan& span) {
  appendSized(out, span.low);
  appendSized(out, span.high);
}

KeySpan takeSpan(std::string_view& bytes) {
  return {std::string(takeSized(bytes)), std::string(takeSized(bytes))};
}

}  // namespace

const ZoneMap* ChunkHeader::find(ColumnId column) const {
  const auto found = std::ranges::lower_bound(columns, column, {}, &ZoneMap::column);
  return found != columns.end() && found->column == column ? &*found : nullptr;
}

std::string ChunkHeader::encode() const {
  std::string body;
  appendSpan(body, span);
  appendVarint(body, shape.count);
  appendVarint(body, shape.blockSize);
  for (const std::string& fenceKey : fenceKeys) appendSized(body, fenceKey);
  for (const ZoneMap& summary : columns) {
    appendVarint(body, summary.column);
    appendLittleEndian(body, summary.form);
    appendVarint(body, summary.nulls);
    appendSpan(body, summary.bounds);
    appendLittleEndian(body, summary.checksum);
  }
  std::string bytes;
  appendLittleEndian(bytes, hashBytes(body));
  return bytes + body;
}

ChunkHeader ChunkHeader::decode(std::string_view bytes) {
  if (const auto checksum = takeLittleEndian<std::uint64_t>(bytes); checksum != hashBytes(bytes)) {
    fail(ErrorCode::Corruption, "Stored data is damaged: a chunk's header fails its checksum.");
  }
  ChunkHeader header{.span = takeSpan(bytes),
                     .shape = {takeVarint<std::uint32_t>(bytes), takeVarint<std::uint32_t>(bytes)}};
  const BlockShape& shape = header.shape;
  if (shape.count == 0 || shape.blockSize == 0 || shape.blockSize > batchRows) failTruncated();
  while (header.fenceKeys.size() <= shape.blocks()) header.fenceKeys.emplace_back(takeSized(bytes));
  while (!bytes.empty()) {
    header.columns.push_back({.column = takeVarint<ColumnId>(bytes),
                              .form = takeLittleEndian<ZoneMap::Form>(bytes),
                              .nulls = takeVarint(bytes),
                              .bounds = takeSpan(bytes),
                              .checksum = takeLittleEndian<std::uint64_t>(bytes)});
  }
  return header;
}

}  // namespace bennu
