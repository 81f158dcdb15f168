#include "storage/columnar/segment.h"

#include "base/common/bytes.h"
#include "base/types/key_codec.h"
#include "storage/columnar/chunk_header.h"

namespace bennu {
namespace {

// Returns the last number in `range` that satisfies `passes`, or the first number if none does. The
// numbers that pass must precede those that fail.
template <typename Passes>
std::int64_t lastPassing(IntegerRange range, const Passes& passes) {
  while (range.least < range.greatest) {
    const std::int64_t middle = range.greatest - static_cast<std::int64_t>(range.spread() / 2);
    if (passes(middle)) {
      range.least = middle;
    } else {
      range.greatest = middle - 1;
    }
  }
  return range.least;
}

}  // namespace

void Segment::open(std::string_view bytes, BlockShape shape) {
  encoding_ = takeLittleEndian<Encoding>(bytes);
  hasNulls_ = takeLittleEndian<std::uint8_t>(bytes) != 0;
  if (encoding_ == Encoding::Plain) {
    if (hasNulls_) nullsOrCodes_ = PackedIntegers(bytes, shape);
    packed_ = PackedValues(bytes, type_.physical(), shape);
    return;
  }

  const BlockShape entries{takeVarint(bytes), shape.blockSize};
  if (encoding_ != Encoding::Dictionary || entries.count == 0 || entries.count > shape.count) {
    failTruncated();
  }
  packed_ = PackedValues(bytes, type_.physical(), entries);
  nullsOrCodes_ = PackedIntegers(bytes, shape);
  entries_.reset(entries.count);
  for (std::size_t block = 0; block < entries.blocks(); ++block) {
    packed_.read(block, allRows(entries.sizeOf(block)), entries_, entries.startOf(block));
  }
  if (hasNulls_) entries_.setNull(0);
  dictionaryId_ = newDictionaryId();
}

void Segment::openConstant(const Value& value) {
  encoding_ = Encoding::Constant;
  entries_.reset();
  entries_.append(value);
}

Vector Segment::read(std::size_t block, std::span<const RowIndex> rows) {
  if (encoding_ == Encoding::Constant) return entries_.constantView();
  return encoding_ == Encoding::Plain ? readValues(block, rows) : readCodes(block, rows);
}

Vector Segment::readCodes(std::size_t block, std::span<const RowIndex> rows) {
  const bool isConstant = nullsOrCodes_.range(block).spread() == 0;
  if (isConstant) rows = allRows(1);
  if (codes_.size() < rows.size()) codes_.resize(rows.size());
  Vector column = entries_.view();
  column.indexes = codes_.data();
  column.dictionarySize = static_cast<RowIndex>(entries_.size());
  column.dictionaryId = dictionaryId_;
  nullsOrCodes_.readIndexes(block, rows, column.dictionarySize, codes_.data());
  return isConstant ? column.firstRowRepeated() : column;
}

Vector Segment::readValues(std::size_t block, std::span<const RowIndex> rows) {
  const IntegerRange nulls = hasNulls_ ? nullsOrCodes_.range(block) : IntegerRange();
  const bool isConstant = nulls.least > 0 || (nulls.greatest == 0 && packed_.isConstant(block));
  if (isConstant) rows = allRows(1);
  values_.reset(rows.size());
  packed_.read(block, rows, values_, 0);
  if (nulls.greatest > 0) {
    BatchArray<RowIndex> flags;
    nullsOrCodes_.readIndexes(block, rows, 2, flags.data());
    flagWhere(rows.size(), values_.nullFlags(),
              [isNull = flags.data()](std::size_t row) { return isNull[row] != 0; });
  }
  return isConstant ? values_.constantView() : values_.view();
}

const PackedIntegers* Segment::orderedIntegers() const {
  if (encoding_ == Encoding::Constant) return nullptr;
  return encoding_ == Encoding::Dictionary ? &nullsOrCodes_ : packed_.orderedIntegers();
}

std::optional<IntegerRange> Segment::codesOf(const KeySpan& values) const {
  if (!orderedIntegers()) return std::nullopt;
  const bool isDictionary = encoding_ == Encoding::Dictionary;
  const KeyPart part = boundsPartOf(type_);
  std::string key;
  const auto keyOf = [&](std::int64_t code) -> const std::string& {
    key.clear();
    isDictionary ? appendKeyPart(key, part, entries_.view(code), 0)
                 : appendKeyPart(key, part, packed_.valueAt(code));
    return key;
  };

  const IntegerRange all =
      isDictionary ? IntegerRange{0, std::ssize(entries_) - 1} : orderedIntegers()->range();
  IntegerRange codes{
      lastPassing(all, [&](std::int64_t code) { return keyOf(code) < values.low; }),
      lastPassing(all, [&](std::int64_t code) { return isBelow(keyOf(code), values.high); })};
  // A timestamp's code holds only its seconds, so a code that is below the bound may still stand
  // for a later instant that is wanted.
  const bool isExact = isDictionary || type_.physical() != Physical::Timestamp;
  if (isExact && keyOf(codes.least) < values.low && codes.least < INT64_MAX) ++codes.least;
  return codes;
}

Selection Segment::narrow(std::size_t block, IntegerRange codes, Selection rows,
                          RowIndex* out) const {
  return orderedIntegers()->narrow(block, codes, rows, out);
}

}  // namespace bennu
