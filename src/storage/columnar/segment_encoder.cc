#include "storage/columnar/segment_encoder.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "base/common/bytes.h"
#include "base/common/hash.h"
#include "base/types/key_codec.h"
#include "base/types/row_set.h"
#include "storage/columnar/segment.h"

namespace bennu {
namespace {

// Above this mean length, reading a row costs little more than copying the value, so a segment
// would only double the space used.
constexpr std::size_t longestMeanValue = 512;
constexpr std::size_t longestBound = 64;

// Returns the positions of the minimum and maximum values, or nullopt if all values are NULL.
template <typename T>
std::optional<std::pair<std::size_t, std::size_t>> findExtremes(const VectorBuffer& values) {
  const T* data = values.data<T>();
  std::size_t first = 0;
  while (first < values.size() && values.isNull(first)) ++first;
  if (first == values.size()) return std::nullopt;
  std::size_t least = first;
  std::size_t greatest = first;
  for (std::size_t row = first + 1; row < values.size(); ++row) {
    if (values.isNull(row)) continue;
    if (isLess(data[row], data[least])) least = row;
    if (isLess(data[greatest], data[row])) greatest = row;
  }
  return std::pair(least, greatest);
}

ZoneMap summarise(const Column& column, const VectorBuffer& values) {
  ZoneMap summary{.column = column.id, .form = ZoneMap::Form::Constant};
  for (std::size_t row = 0; row < values.size(); ++row) summary.nulls += values.isNull(row);
  const auto extremes =
      withPhysical(values.physical(), [&]<typename T>() { return findExtremes<T>(values); });
  if (!extremes) return summary;

  auto& [low, high] = summary.bounds;
  appendKeyPart(low, boundsPartOf(column.type), values.view(extremes->first), 0);
  appendKeyPart(high, boundsPartOf(column.type), values.view(extremes->second), 0);
  if (summary.nulls > 0 || low != high || low.size() > longestBound) {
    summary.form = ZoneMap::Form::Segment;
  }
  low.resize(std::min(low.size(), longestBound));
  high = successorOf(high.substr(0, longestBound));
  return summary;
}

bool hasLongValues(const VectorBuffer& values) {
  if (values.physical() != Physical::Bytes) return false;
  std::size_t bytes = 0;
  for (const std::string_view value : std::span(values.data<std::string_view>(), values.size())) {
    bytes += value.size();
  }
  return bytes > longestMeanValue * values.size();
}

// Gives each NULL a neighbour's value, so that it does not widen its block's range. Strings are
// cheapest when left empty.
void fillNulls(VectorBuffer& values) {
  if (values.physical() == Physical::Bytes || !values.view().nulls) return;
  withPhysical(values.physical(), [&]<typename T>() {
    T* data = values.data<T>();
    std::size_t donor = 0;
    while (donor + 1 < values.size() && values.isNull(donor)) ++donor;
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (!values.isNull(row)) donor = row;
      data[row] = data[donor];
    }
  });
}

std::string encodePlainly(VectorBuffer& values, bool hasNulls, std::size_t blockSize) {
  std::string segment{static_cast<char>(Segment::Encoding::Plain), static_cast<char>(hasNulls)};
  if (hasNulls) {
    const std::vector<std::int64_t> flags(values.nullFlags(), values.nullFlags() + values.size());
    appendPackedIntegers(segment, flags, blockSize);
  }
  fillNulls(values);
  appendPackedValues(segment, values, blockSize);
  return segment;
}

// Returns the positions of the entries in ascending order of value, with NULL first.
std::vector<RowIndex> sortedOrderOf(const VectorBuffer& entries) {
  std::vector<RowIndex> order(entries.size());
  std::iota(order.begin(), order.end(), 0);
  withPhysical(entries.physical(), [&]<typename T>() {
    std::ranges::sort(order, [&](RowIndex left, RowIndex right) {
      if (entries.isNull(left) || entries.isNull(right)) return !entries.isNull(right);
      return isLess(entries.data<T>()[left], entries.data<T>()[right]);
    });
  });
  return order;
}

// Returns nullopt if there are too many distinct values for a dictionary.
std::optional<std::string> encodeWithDictionary(const DataType& type, const VectorBuffer& values,
                                                bool hasNulls, std::size_t blockSize) {
  const std::size_t maxEntries = values.size() / (values.physical() == Physical::Bytes ? 2 : 8);
  RowSet distinct({&type, 1});
  std::vector<RowIndex> numbers(values.size());
  for (std::size_t first = 0; first < values.size(); first += batchRows) {
    const Vector batch = values.view(first);
    distinct.insert({&batch, 1},
                    std::span(numbers).subspan(first, std::min(batchRows, values.size() - first)));
    if (distinct.size() > maxEntries) return std::nullopt;
  }

  const std::vector<RowIndex> order = sortedOrderOf(distinct.rows().column(0));
  VectorBuffer entries(values.physical());
  entries.gather(distinct.rows().column(0), order);
  fillNulls(entries);
  std::vector<RowIndex> codeOf(order.size());
  for (RowIndex code = 0; code < order.size(); ++code) codeOf[order[code]] = code;
  std::vector<std::int64_t> codes(values.size());
  for (std::size_t row = 0; row < codes.size(); ++row) codes[row] = codeOf[numbers[row]];

  std::string segment{static_cast<char>(Segment::Encoding::Dictionary),
                      static_cast<char>(hasNulls)};
  appendVarint(segment, entries.size());
  appendPackedValues(segment, entries, blockSize);
  appendPackedIntegers(segment, codes, blockSize);
  return segment;
}

// Strings are always faster to filter and group by their dictionary codes. Numbers are faster
// without a dictionary, so they get one only if it saves space.
std::string encodeSegment(const DataType& type, VectorBuffer& values, bool hasNulls,
                          std::size_t blockSize) {
  const auto withDictionary = [&] {
    return encodeWithDictionary(type, values, hasNulls, blockSize);
  };
  if (values.physical() == Physical::Bytes) {
    std::optional<std::string> coded = withDictionary();
    return coded ? std::move(*coded) : encodePlainly(values, hasNulls, blockSize);
  }
  std::string plain = encodePlainly(values, hasNulls, blockSize);
  if (plain.size() <= values.size() * 3 / 2) return plain;
  std::optional<std::string> coded = withDictionary();
  return coded && coded->size() < plain.size() * 2 / 3 ? std::move(*coded) : std::move(plain);
}

}  // namespace

EncodedColumn encodeColumn(const Column& column, bool isKey, VectorBuffer& values,
                           std::size_t blockSize) {
  EncodedColumn encoded{summarise(column, values)};
  ZoneMap& summary = encoded.summary;
  if (summary.form == ZoneMap::Form::Constant) return encoded;
  encoded.distinct.add(values);
  if (!isKey && hasLongValues(values)) {
    summary.form = ZoneMap::Form::RowsOnly;
    return encoded;
  }
  encoded.segment = encodeSegment(column.type, values, summary.nulls > 0, blockSize);
  summary.checksum = hashBytes(encoded.segment);
  return encoded;
}

}  // namespace bennu
