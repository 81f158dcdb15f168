// Fuzzes the decoding of stored data, such as keys, rows, segments, postings and journals. An input
// is a byte that selects the decoder, a byte for the type, a byte for the shape, and the stored
// bytes.
#include <array>
#include <cstdlib>
#include <numeric>

#include "base/common/text.h"
#include "base/types/key_codec.h"
#include "fuzzer.h"
#include "storage/bucket/journal.h"
#include "storage/codec/change_record.h"
#include "storage/codec/posting_block.h"
#include "storage/codec/row_value.h"
#include "storage/columnar/chunk_header.h"
#include "storage/columnar/segment.h"
#include "storage/parquet/archive_note.h"

namespace bennu::test {
namespace {

DataType typeOf(std::uint8_t code) {
  const DataType type = static_cast<TypeId>(1 + code % static_cast<int>(TypeId::Json));
  return code >= 128 && type.canBeElement() ? DataType::arrayOf(type) : type;
}

// Decodes a key part, which must then survive being encoded and decoded again.
void readKey(std::string_view bytes, const KeyPart& part) {
  std::string once;
  appendKeyPart(once, part, readKeyPart(bytes, part));
  std::string_view written = once;
  std::string twice;
  appendKeyPart(twice, part, readKeyPart(written, part));
  if (once != twice || !written.empty()) std::abort();
}

void readRow(std::string_view bytes, const DataType& type) {
  Column column;
  column.id = 1;
  column.type = type;
  (void)readField(fieldsOf(bytes), column);
  std::string merged;
  appendMergedFields(merged, fieldsOf(bytes), bytes.substr(bytes.size() / 2));
}

void readSegment(std::string_view bytes, const DataType& type, BlockShape shape) {
  Segment segment(type);
  segment.open(bytes, shape);
  for (std::size_t block = 0; block < shape.blocks(); ++block) {
    std::vector<RowIndex> rows(shape.sizeOf(block));
    std::iota(rows.begin(), rows.end(), 0);
    const Vector values = segment.read(block, rows);
    for (const RowIndex row : rows) (void)values.valueAt(row);
  }
}

void readPostings(std::string_view bytes) {
  PostingBlock block;
  block.load(bytes);
  (void)block.decodeTails();
  std::vector<std::uint32_t> positions;
  for (std::size_t i = 0; i < block.size(); ++i)
    decodePositions(block.posting(i).positions, positions);
}

}  // namespace

void tryInput(std::string_view input) {
  if (input.size() < 3) return;
  const DataType type = typeOf(input[1]);
  const auto shape = static_cast<std::uint8_t>(input[2]);
  const std::string_view bytes = input.substr(3);
  switch (static_cast<std::uint8_t>(input[0]) % 9) {
    case 0: return readKey(bytes, {0, type, shape % 2 == 0, shape % 4 < 2});
    case 1: return readRow(bytes, type);
    case 2: return readSegment(bytes, type, {1U + shape % 64U, 32});
    case 3: (void)ChunkHeader::decode(bytes); return;
    case 4: return readPostings(bytes);
    case 5: (void)JournalState().apply(JournalEntry::decode(bytes)); return;
    case 6: (void)Checkpoint::decode(bytes); return;
    case 7: (void)ArchiveNote::decode(text::toHex(bytes)); return;
    default: (void)ChangeRecord::decode(bytes);
  }
}

}  // namespace bennu::test
