#include "storage/columnar/packed_integers.h"

#include <bit>
#include <numeric>

#include "base/common/bytes.h"
#include "storage/columnar/bit_packing.h"

namespace bennu {
namespace {

using Frame = PackedIntegers::Frame;
using packing::wordBits;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;

static_assert(sizeof(Frame) == 48, "A frame is stored as it lies in memory");

// Uses one multiplication to test whether a number is a multiple of the divisor, and to divide a
// number that is.
class ExactDivisor {
 public:
  explicit ExactDivisor(uint64_t divisor)
      : twos_(std::countr_zero(divisor)), greatestQuotient_(UINT64_MAX / divisor) {
    const uint64_t odd = divisor >> twos_;
    // Each round of Newton's method doubles the number of correct bits in the inverse.
    for (int round = 0; round < 6; ++round) inverse_ *= 2 - odd * inverse_;
  }

  [[nodiscard]] uint64_t quotientOf(uint64_t number) const {
    return std::rotr(number * inverse_, twos_);
  }
  [[nodiscard]] bool divides(uint64_t number) const {
    return quotientOf(number) <= greatestQuotient_;
  }

 private:
  int twos_;
  uint64_t greatestQuotient_;
  uint64_t inverse_ = 1;
};

// Returns a frame whose base, unit and width can represent `terms`. The unit factors out the
// greatest common divisor of their differences, such as 1000 for dates in whole seconds.
Frame frameOf(std::span<const int64_t> terms) {
  const IntegerRange range = rangeOf(terms);
  Frame frame{.range = range, .base = static_cast<uint64_t>(range.least)};
  if (range.spread() == 0) return frame;
  frame.unit = range.spread();
  ExactDivisor divisor(frame.unit);
  for (std::size_t i = 0; i < terms.size() && frame.unit > 1; ++i) {
    const uint64_t distance = static_cast<uint64_t>(terms[i]) - frame.base;
    if (divisor.divides(distance)) continue;
    frame.unit = std::gcd(frame.unit, distance);
    divisor = ExactDivisor(frame.unit);
  }
  frame.width = static_cast<std::uint16_t>(std::bit_width(range.spread() / frame.unit));
  return frame;
}

void appendCodes(std::string& out, const Frame& frame, std::span<const int64_t> terms) {
  const ExactDivisor divisor(frame.unit);
  BatchArray<uint32_t> codes;
  for (unsigned shift = 0; shift < frame.width; shift += wordBits) {
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const uint64_t code = divisor.quotientOf(static_cast<uint64_t>(terms[i]) - frame.base);
      codes[i] = static_cast<uint32_t>(code >> shift);
    }
    packing::appendPacked(out, {codes.data(), terms.size()},
                          std::min(frame.width - shift, wordBits));
  }
}

Frame appendBlock(std::string& codes, std::span<const int64_t> values) {
  // Deltas are slower to read and cannot be filtered, so they must save this many bits per value.
  constexpr int leastSaving = 4;
  const Frame packed = frameOf(values);
  if (packed.width >= leastSaving) {
    BatchArray<int64_t> room;
    const std::span<int64_t> steps(room.data(), values.size());
    for (std::size_t i = 1; i < steps.size(); ++i) {
      steps[i] = static_cast<int64_t>(static_cast<uint64_t>(values[i]) - values[i - 1]);
    }
    steps[0] = steps[1];
    Frame delta = frameOf(steps);
    if (delta.width + leastSaving <= packed.width) {
      appendCodes(codes, delta, steps);
      delta.range = packed.range;
      delta.start = static_cast<uint64_t>(values[0]) - steps[0];
      delta.isDelta = 1;
      return delta;
    }
  }
  appendCodes(codes, packed, values);
  return packed;
}

std::size_t sizeOfCodes(std::size_t count, unsigned width) {
  const unsigned lowWidth = std::min(width, wordBits);
  return packing::packedSize(count, lowWidth) + packing::packedSize(count, width - lowWidth);
}

// Returns whether `rows` came from allRows(), and so is 0, 1, 2 and so on.
bool isPrefix(std::span<const RowIndex> rows) { return rows.data() == identityIndexes.data(); }

}  // namespace

void appendPackedIntegers(std::string& out, std::span<const int64_t> values,
                          std::size_t blockSize) {
  const BlockShape shape{values.size(), blockSize};
  const std::size_t frames = out.size();
  const std::size_t codes = frames + shape.blocks() * sizeof(Frame);
  out.resize(codes);
  for (std::size_t block = 0; block < shape.blocks(); ++block) {
    const auto offset = static_cast<uint32_t>(out.size() - codes);
    Frame frame = appendBlock(out, values.subspan(shape.startOf(block), shape.sizeOf(block)));
    frame.offset = offset;
    std::memcpy(out.data() + frames + block * sizeof frame, &frame, sizeof frame);
  }
}

PackedIntegers::PackedIntegers(std::string_view& bytes, BlockShape shape)
    : shape_(shape), frames_(takeBytes(bytes, shape.blocks() * sizeof(Frame)).data()) {
  std::size_t size = 0;
  for (std::size_t block = 0; block < shape.blocks(); ++block) {
    const Frame stored = frame(block);
    if (stored.offset != size || stored.width > 64 || stored.unit == 0) failTruncated();
    size += sizeOfCodes(shape.sizeOf(block), stored.width);
  }
  codes_ = takeBytes(bytes, size).data();
}

Frame PackedIntegers::frame(std::size_t block) const {
  return loadLittleEndian<Frame>(frames_ + block * sizeof(Frame));
}

IntegerRange PackedIntegers::range() const {
  IntegerRange whole{INT64_MAX, INT64_MIN};
  for (std::size_t block = 0; block < shape_.blocks(); ++block) {
    whole = {std::min(whole.least, range(block).least),
             std::max(whole.greatest, range(block).greatest)};
  }
  return whole;
}

void PackedIntegers::readCodes(std::size_t block, std::size_t offset, unsigned width,
                               std::span<const RowIndex> rows, BatchArray<uint32_t>& out) const {
  // Unpacking one code by itself costs as much as unpacking this many consecutive codes.
  constexpr std::size_t costAlone = 24;
  const char* packed = codes_ + offset;
  if (width == 0) {
    std::fill_n(out.data(), rows.size(), 0);
  } else if (isPrefix(rows)) {
    packing::unpack(packed, rows.size(), width, out.data());
  } else if (rows.size() * costAlone < shape_.sizeOf(block)) {
    packing::unpackAt(packed, rows, width, out.data());
  } else {
    BatchArray<uint32_t> all;
    packing::unpack(packed, shape_.sizeOf(block), width, all.data());
    gatherValues(all.data(), rows, out.data());
  }
}

// Writes base + code * unit for each row. In a delta-encoded block these are the deltas.
void PackedIntegers::readTerms(std::size_t block, std::span<const RowIndex> rows,
                               int64_t* out) const {
  const Frame stored = frame(block);
  const auto write = [out, count = rows.size(), base = stored.base](auto distanceAt) {
    vectorised([=] {
#pragma omp simd
      for (std::size_t i = 0; i < count; ++i) out[i] = static_cast<int64_t>(base + distanceAt(i));
    });
  };
  BatchArray<uint32_t> lowBits;
  readCodes(block, stored.offset, std::min<unsigned>(stored.width, wordBits), rows, lowBits);
  const uint32_t* low = lowBits.data();
  const uint64_t unit = stored.unit;
  if (stored.width > wordBits) {
    BatchArray<uint32_t> highBits;
    const std::size_t offset = stored.offset + sizeOfCodes(shape_.sizeOf(block), wordBits);
    readCodes(block, offset, stored.width - wordBits, rows, highBits);
    write([=, high = highBits.data()](std::size_t i) {
      return ((uint64_t{high[i]} << wordBits) | low[i]) * unit;
    });
  } else if (unit == 1) {
    write([=](std::size_t i) { return uint64_t{low[i]}; });
  } else {
    write([=](std::size_t i) { return low[i] * unit; });
  }
}

void PackedIntegers::read(std::size_t block, std::span<const RowIndex> rows, int64_t* out) const {
  if (!frame(block).isDelta) return readTerms(block, rows, out);
  BatchArray<int64_t> scratch;
  int64_t* values = isPrefix(rows) ? out : scratch.data();
  const std::size_t count = isPrefix(rows) ? rows.size() : shape_.sizeOf(block);
  readTerms(block, allRows(count), values);
  uint64_t value = frame(block).start;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; ++i) {
    value += static_cast<uint64_t>(values[i]);
    values[i] = static_cast<int64_t>(value);
  }
  if (!isPrefix(rows)) gatherValues(values, rows, out);
}

void PackedIntegers::readIndexes(std::size_t block, std::span<const RowIndex> rows, RowIndex size,
                                 RowIndex* out) const {
  const Frame stored = frame(block);
  const auto write = [out, count = rows.size(), last = size - 1](auto indexAt) {
    vectorised([=] {
#pragma omp simd
      for (std::size_t i = 0; i < count; ++i) {
        const auto index = static_cast<RowIndex>(indexAt(i));
        out[i] = index < last ? index : last;
      }
    });
  };
  if (stored.isDelta || stored.unit != 1 || stored.width > wordBits) {
    BatchArray<int64_t> values;
    read(block, rows, values.data());
    return write([wide = values.data()](std::size_t i) { return wide[i]; });
  }
  BatchArray<uint32_t> codes;
  readCodes(block, stored.offset, stored.width, rows, codes);
  write([base = static_cast<uint32_t>(stored.base), code = codes.data()](std::size_t i) {
    return base + code[i];
  });
}

Selection PackedIntegers::narrow(std::size_t block, IntegerRange wanted, Selection rows,
                                 RowIndex* out) const {
  const Frame stored = frame(block);
  const IntegerRange common{std::max(wanted.least, stored.range.least),
                            std::min(wanted.greatest, stored.range.greatest)};
  if (common.least > common.greatest) return {};
  // The query's filter tests the remaining rows again, so narrowing is worthwhile only if it drops
  // most rows.
  const bool dropsMost = common.spread() < stored.range.spread() / 6 + 1;
  if (!dropsMost || stored.isDelta || stored.width == 0 || stored.width > wordBits) return rows;

  const auto codeOf = [&](int64_t value) {
    return static_cast<uint32_t>((static_cast<uint64_t>(value) - stored.base) / stored.unit);
  };
  const uint32_t least = codeOf(common.least);
  const uint32_t spread = codeOf(common.greatest) - least;
  BatchArray<uint32_t> codes;
  readCodes(block, stored.offset, stored.width, rows, codes);
  RowFlags flags;
  flagWhere(rows.size(), flags.data(),
            [=, code = codes.data()](std::size_t i) { return code[i] - least <= spread; });
  return keepFlagged(rows, flags.data(), out);
}

}  // namespace bennu
