#include "execution/sort/sort_run.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "base/types/key_codec.h"
#include "base/types/vector_loops.h"

namespace bennu {
namespace {

constexpr char nullLastMarker = valueMarker + 1;

// Sorts in place by radix: first on the abbreviation's byte at `shift`, and then on the bytes below
// it.
void sortByAbbreviations(std::span<SortRun::Entry> entries, int shift, bool abbreviationsAreExact) {
  constexpr std::size_t fewEntries = 48;
  if (shift < 0 && abbreviationsAreExact) return;
  if (shift < 0 || entries.size() <= fewEntries) {
    abbreviationsAreExact ? std::ranges::sort(entries, {}, &SortRun::Entry::abbreviation)
                          : std::ranges::sort(entries, std::less());
    return;
  }
  const auto bucketOf = [shift](const SortRun::Entry& entry) {
    return (entry.abbreviation >> shift) & 255;
  };
  std::array<RowIndex, 256> next{};
  std::array<RowIndex, 256> ends{};
  for (const SortRun::Entry& entry : entries) ++ends[bucketOf(entry)];
  std::exclusive_scan(ends.begin(), ends.end(), next.begin(), RowIndex{0});
  std::inclusive_scan(ends.begin(), ends.end(), ends.begin());

  // Each swap puts one entry in its bucket. The entry that it displaces waits for the next sweep,
  // so that no swap depends on the cache miss of the previous swap.
  for (bool isDone = false; !isDone;) {
    isDone = true;
    for (std::size_t bucket = 0; bucket < ends.size(); ++bucket) {
      for (RowIndex place = next[bucket]; place < ends[bucket]; ++place)
        std::swap(entries[place], entries[next[bucketOf(entries[place])]++]);
      isDone = isDone && next[bucket] == ends[bucket];
    }
  }
  RowIndex begin = 0;
  for (const RowIndex end : ends) {
    if (end - begin > 1)
      sortByAbbreviations(entries.subspan(begin, end - begin), shift - 8, abbreviationsAreExact);
    begin = end;
  }
}

}  // namespace

SortRun::SortRun(const SortShape& shape, std::uint64_t wanted, MemoryBudget& budget)
    : shape_(shape), wanted_(wanted), rows_(shape.carriedTypes), memory_(budget) {}

// Returns the rows of `batch` whose first sort key is at or before the cut-off.
Selection SortRun::contenders(const Batch& batch) {
  const SortShape::Key& first = shape_.keys.front();
  if (!cutoff_ || (cutoff_->isNull() && first.nullsLast)) return allRows(batch.size);
  const Vector column = batch.columns[first.position];
  RowFlags flags;
  withPhysical(column.physical, [&]<typename T>() {
    if (cutoff_->isNull()) return flags.fill(0);
    const auto isWithinCutoff = [cutoff = cutoff_->as<T>(),
                                 isDescending = first.part.isDescending](const T& value) {
      return isDescending ? !isLess(value, cutoff) : !isLess(cutoff, value);
    };
    if constexpr (std::is_arithmetic_v<T>) {
      BatchArray<T> scratch;
      flagWhere(batch.size, flags.data(),
                [=, values = flatValues(column, batch.size, scratch)](std::size_t row) {
                  return isWithinCutoff(values[row]);
                });
    } else {
      for (std::size_t row = 0; row < batch.size; ++row)
        flags[row] = isWithinCutoff(column.at<T>(row));
    }
  });
  for (std::size_t row = 0; column.nulls && row < batch.size; ++row) {
    if (column.isNull(row)) flags[row] = !first.nullsLast;
  }
  contenders_.resize(batch.size);
  return keepFlagged(allRows(batch.size), flags.data(), contenders_.data());
}

// Takes a new cut-off from the best rows of one batch. This helps when rows arrive in reverse
// order, because all of them then beat the old cut-off.
void SortRun::tightenCutoff(const Vector& column, Selection rows) {
  withPhysical(column.physical, [&]<typename T>() {
    std::vector<T> values;
    values.reserve(rows.size());
    for (const RowIndex row : rows) {
      if (!column.isNull(row)) values.push_back(column.at<T>(row));
    }
    if (wanted_ == 0 || values.size() < wanted_) return;
    const auto last = values.begin() + static_cast<std::ptrdiff_t>(wanted_ - 1);
    const bool isDescending = shape_.keys.front().part.isDescending;
    std::ranges::nth_element(values, last, [isDescending](const T& one, const T& other) {
      return isDescending ? isLess(other, one) : isLess(one, other);
    });
    cutoff_ = Value(*last);
  });
}

void SortRun::encodeKey(const Batch& batch, RowIndex row) {
  key_.clear();
  for (const SortShape::Key& key : shape_.keys) {
    const Vector& column = batch.columns[key.position];
    if (key.nullsLast && column.isNull(row)) {
      key_.push_back(nullLastMarker);
    } else {
      appendKeyPart(key_, key.part, column, row);
    }
  }
}

bool SortRun::add(const Batch& batch) {
  Selection rows = contenders(batch);
  if (rows.empty()) return false;
  if (rows.size() / 4 > wanted_) {
    tightenCutoff(batch.columns[shape_.keys.front().position], rows);
    rows = contenders(batch);
  }
  if (entries_.size() + rows.size() > UINT32_MAX) {
    fail(ErrorCode::LimitExceeded, "There are too many rows to sort.");
  }
  for (const RowIndex row : rows) {
    encodeKey(batch, row);
    abbreviator_.note(key_);
    entries_.push_back({0, keys_.copy(key_).data(), static_cast<std::uint32_t>(key_.size()),
                        static_cast<RowIndex>(entries_.size())});
  }
  carried_.clear();
  for (const std::size_t position : shape_.carried) carried_.push_back(batch.columns[position]);
  rows_.append(carried_, rows);

  constexpr std::size_t slack = 64;
  const bool isCrowded = entries_.size() > slack && (entries_.size() - slack) / 2 >= wanted_;
  if (isCrowded) dropRowsPastLimit();
  isOverBudget_ = !memory_.tryResize(bytesHeld());
  return cutoff_.has_value();
}

void SortRun::dropRowsPastLimit() {
  const auto last =
      entries_.begin() + static_cast<std::ptrdiff_t>(std::max<std::uint64_t>(wanted_, 1) - 1);
  std::nth_element(entries_.begin(), last, entries_.end());
  entries_.erase(last + 1, entries_.end());
  std::string_view lastKey = entries_.back().bytes();
  cutoff_ =
      lastKey.front() == valueMarker ? readKeyPart(lastKey, shape_.keys.front().part) : Value();

  RowBuffer rows(shape_.carriedTypes);
  Arena keys;
  std::vector<RowIndex> kept;
  for (Entry& entry : entries_) {
    entry.key = keys.copy(entry.bytes()).data();
    kept.push_back(std::exchange(entry.row, static_cast<RowIndex>(kept.size())));
  }
  Batch batch;
  rows_.view(batch);
  for (std::size_t first = 0; first < kept.size(); first += batchRows) {
    for (Vector& column : batch.columns) column.indexes = kept.data() + first;
    rows.append(batch.columns, allRows(std::min(batchRows, kept.size() - first)));
  }
  rows_ = std::move(rows);
  keys_ = std::move(keys);
}

void SortRun::sort(const KeyAbbreviator& abbreviator) {
  for (Entry& entry : entries_) entry.abbreviation = abbreviator.of(entry.bytes());
  sortByAbbreviations(entries_, abbreviator.highestShift(), abbreviator.isExact());
}

std::unique_ptr<RowSpool> SortRun::spill(ExecutionContext& context) {
  sort(abbreviator_);
  std::vector<DataType> types = shape_.carriedTypes;
  types.emplace_back(TypeId::Varbinary);
  auto spool = std::make_unique<RowSpool>(types, context, std::make_shared<SpillArea>(context));

  Batch batch;
  rows_.view(batch);
  std::vector<RowIndex> rows(batchRows);
  std::vector<std::string_view> keys(batchRows);
  for (Vector& column : batch.columns) column.indexes = rows.data();
  batch.columns.push_back({.values = keys.data(), .physical = Physical::Bytes});
  for (std::size_t first = 0; first < entries_.size(); first += batchRows) {
    const std::size_t count = std::min(batchRows, entries_.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      rows[i] = entries_[first + i].row;
      keys[i] = entries_[first + i].bytes();
    }
    spool->append(batch.columns, allRows(count));
  }
  spool->finish();
  return spool;
}

void SortRun::readEntries(const Batch& block, const KeyAbbreviator& abbreviator,
                          std::vector<Entry>& entries) {
  entries.clear();
  for (RowIndex row = 0; row < block.size; ++row) {
    const auto key = block.columns.back().at<std::string_view>(row);
    entries.push_back(
        {abbreviator.of(key), key.data(), static_cast<std::uint32_t>(key.size()), row});
  }
}

}  // namespace bennu
