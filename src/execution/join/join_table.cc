#include "execution/join/join_table.h"

#include <algorithm>
#include <bit>

#include "base/types/membership_filter.h"
#include "base/types/row_set.h"
#include "base/types/vector_hash.h"
#include "execution/pipeline/steps.h"

namespace bennu {
namespace {

constexpr std::size_t indexBytesForRow = 24;
constexpr std::size_t maxSlotsPerRow = 4;
constexpr std::size_t minSlots = 1024;
constexpr std::size_t slotsInCache = 8192;
// With at most this many rows, columns are emitted as dictionaries, so that the operators above do
// their work once for each build row.
constexpr std::size_t maxRowsAsDictionary = 131'072;

// Sets offsets[i] to values[i] - least, or to `end` if that is negative or greater.
void findOffsets(std::span<const std::int64_t> values, std::uint64_t least, std::uint64_t end,
                 RowIndex* offsets) {
  vectorised([=, data = values.data(), count = values.size()] {
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t offset = data[i] - least;
      offsets[i] = static_cast<RowIndex>(offset < end ? offset : end);
    }
  });
}

// Returns the minimum and the maximum of a column, or nullopt if all its values are NULL.
template <typename T>
std::optional<std::pair<T, T>> boundsOf(const VectorBuffer& column, std::size_t size) {
  std::optional<std::pair<T, T>> bounds;
  for (std::size_t row = 0; row < size; ++row) {
    if (column.isNull(row)) continue;
    const T& value = column.data<T>()[row];
    if (!bounds) bounds = {value, value};
    if (isLess(value, bounds->first)) bounds->first = value;
    if (isLess(bounds->second, value)) bounds->second = value;
  }
  return bounds;
}

}  // namespace

JoinTable::JoinTable(const plan::Join& join, MemoryBudget& budget)
    : join_(join), rows_(typesOf(join.build->output)), memory_(budget) {}

std::size_t JoinTable::bytesHeld() const { return rows_.bytesHeld() + size_ * indexBytesForRow; }

bool JoinTable::tryAppend(const Batch& batch) {
  if (size_ + batch.size >= none / 8)
    fail(ErrorCode::LimitExceeded, "There are too many rows to join.");
  rows_.append(batch);
  size_ += batch.size;
  return memory_.tryResize(bytesHeld());
}

void JoinTable::append(const Batch& batch) {
  if (!tryAppend(batch)) memory_.resize(bytesHeld(), "joining");
}

void JoinTable::clear() {
  if (size_ > batchRows) {
    rows_.release();
    for (std::vector<RowIndex>* index : {&heads_, &next_, &tags_}) *index = std::vector<RowIndex>();
    isMatched_ = std::vector<std::uint8_t>();
    ranks_.reset();
  }
  rows_.reset();
  size_ = 0;
  memory_.release();
}

void JoinTable::chooseLayout() {
  isDirect_ = false;
  ranks_.reset();
  std::size_t positions = join_.keys.empty() ? 1 : std::bit_ceil(size_ + size_ / 2);
  if (join_.keys.size() == 1 && rows_.column(0).physical() == Physical::Int64 &&
      (!join_.keys[0].matchesNull || !rows_.column(0).view().nulls)) {
    const IntegerRange range = rangeOf(rows_.column(0), size_);
    least_ = range.least;
    if (range.spread() <
        std::max(size_ * maxSlotsPerRow, size_ > fewRows ? slotsInCache : minSlots)) {
      isDirect_ = true;
      positions = range.spread() + 1;
    } else if (size_ > fewRows && IntegerSet::suits(range, size_)) {
      isDirect_ = true;
      positions = ranks_.emplace(rows_.column(0), size_, range).size();
    }
  }
  heads_.assign(positions + 1, none);
  next_.resize(size_);
  tags_.resize(isExact() ? 0 : size_);
}

// Computes the bucket of each row. A row that can match nothing gets the last bucket.
void JoinTable::findBuckets(std::span<const Vector> keys, std::span<RowIndex> buckets,
                            std::span<std::uint64_t> hashes) const {
  const std::size_t positions = heads_.size() - 1;
  if (keys.empty()) {
    std::ranges::fill(buckets, 0);
  } else if (isDirect_) {
    BatchArray<std::int64_t> scratch;
    const std::span values(flatValues(keys[0], buckets.size(), scratch), buckets.size());
    ranks_ ? ranks_->rank(values, buckets.data())
           : findOffsets(values, least_, positions, buckets.data());
  } else {
    hashRows(keys, hashes.first(buckets.size()));
    // The hash is mixed so that the rows of one spilled partition still use every bucket.
    for (std::size_t row = 0; row < buckets.size(); ++row)
      buckets[row] = static_cast<RowIndex>((hashes[row] ^ (hashes[row] >> 33)) & (positions - 1));
  }

  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (!keys[i].nulls || (join_.keys[i].matchesNull && !isDirect_)) continue;
    for (std::size_t row = 0; row < buckets.size(); ++row) {
      if (keys[i].isNull(row)) buckets[row] = static_cast<RowIndex>(positions);
    }
  }
}

void JoinTable::finish() {
  chooseLayout();
  hasLongChains_ = false;
  std::vector<RowIndex> buckets(std::min(size_, batchRows));
  std::vector<std::uint64_t> hashes(buckets.size());
  Batch batch;
  for (std::size_t first = 0; first < size_; first += batch.size) {
    rows_.view(batch, first);
    findBuckets(std::span(batch.columns).first(join_.keys.size()),
                std::span(buckets).first(batch.size), hashes);
    for (std::size_t i = 0; i < batch.size; ++i) {
      if (buckets[i] == heads_.size() - 1) continue;
      next_[first + i] = std::exchange(heads_[buckets[i]], static_cast<RowIndex>(first + i));
      hasLongChains_ |= next_[first + i] != none;
      if (!isExact()) tags_[first + i] = static_cast<std::uint32_t>(hashes[i] >> 32);
    }
  }

  if (join_.buildRows != plan::JoinRows::None) isMatched_.assign(size_, 0);
  if (join_.emitsPairs && join_.probeRows != plan::JoinRows::None)
    rows_.append(std::vector<Value>(rows_.columnCount()));
  dictionaryIds_.resize(
      rows_.size() > 1 && rows_.size() <= maxRowsAsDictionary ? rows_.columnCount() : 0);
  std::ranges::generate(dictionaryIds_, newDictionaryId);
}

void JoinTable::findChains(std::span<const Vector> keys, std::span<RowIndex> starts,
                           std::span<std::uint64_t> tags) const {
  findBuckets(keys, starts, tags);
  gatherValues(heads_.data(), starts, starts.data());
}

Vector JoinTable::column(std::size_t index, const RowIndex* rows) const {
  Vector values = rows_.column(index).view();
  values.indexes = rows;
  if (dictionaryIds_.empty()) return values;
  values.dictionarySize = static_cast<RowIndex>(rows_.size());
  values.dictionaryId = dictionaryIds_[index];
  return values;
}

RuntimeFilter JoinTable::summarise(std::size_t key, std::size_t maxListed) const {
  const VectorBuffer& values = rows_.column(key);
  // A few values are listed as they are, since a repeat costs less than the search for it.
  if (size_ == 1 || (join_.keys.size() == 1 && size_ <= std::min(maxListed, fewRows))) {
    RuntimeFilter keys{RuntimeFilter::Form::List};
    keys.values.reserve(size_);
    for (std::size_t row = 0; row < size_; ++row) keys.values.push_back(values.view().valueAt(row));
    return keys;
  }

  RowSet distinct({&join_.build->output[key].type, 1});
  std::vector<RowIndex> numbers;
  // A table with many rows seldom has few distinct values, so it is not worth searching for them.
  const bool mayList = size_ <= std::max(maxListed * 16, batchRows);
  for (std::size_t first = 0; mayList && first < size_ && distinct.size() <= maxListed;
       first += batchRows) {
    numbers.resize(std::min(batchRows, size_ - first));
    distinct.insert(std::array{values.view(first)}, numbers);
  }

  RuntimeFilter keys{RuntimeFilter::Form::List};
  if (mayList && distinct.size() <= maxListed) {
    for (std::size_t i = 0; i < distinct.size(); ++i)
      keys.values.push_back(distinct.rows().column(0).view(i).valueAt(0));
    return keys;
  }
  withPhysical(values.physical(), [&]<typename T>() {
    if (const auto bounds = boundsOf<T>(values, size_))
      keys = {RuntimeFilter::Form::Range, {Value(bounds->first), Value(bounds->second)}};
  });
  return keys;
}

}  // namespace bennu
