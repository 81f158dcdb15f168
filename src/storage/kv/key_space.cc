#include "storage/kv/key_space.h"

#include <rocksdb/db.h>
#include <algorithm>
#include <array>

#include "storage/kv/cached_rows.h"
#include "storage/kv/read_options.h"
#include "storage/kv/status.h"

namespace bennu {
namespace {

using Found = CachedRows::Found;

constexpr std::size_t keysAtOnce = 32;

// Only keys that have a row are asked for, because Bloom filters already answer for the others.
void requestRow(CachedRows& cache, std::string_view key, std::string_view value) {
  if (key.size() + value.size() <= RowPage::maxRowBytes) cache.request(key, Direction::Forward);
}

}  // namespace

PinnedValue::PinnedValue() : slice_(std::make_unique<rocksdb::PinnableSlice>()) {}

PinnedValue::~PinnedValue() = default;

std::string_view PinnedValue::view() const { return slice_->ToStringView(); }

KeySpace::KeySpace(ColumnFamilyPtr family, std::string name, std::string prefix, RowCache* rowCache)
    : family_(std::move(family)),
      name_(std::move(name)),
      prefix_(std::move(prefix)),
      cachedRows_(rowCache ? std::make_unique<CachedRows>(*rowCache, *this) : nullptr) {}

KeySpace::~KeySpace() = default;

bool KeySpace::get(std::string_view key, const Snapshot* snapshot, std::string& value) const {
  const Found found = cachedRows_ ? cachedRows_->find(key, snapshot, value) : Found::NotUsable;
  if (found == Found::Row || found == Found::NoRow) return found == Found::Row;
  if (!getStored(key, snapshot, value)) return false;
  if (found == Found::NotCached) requestRow(*cachedRows_, key, value);
  return true;
}

bool KeySpace::getStored(std::string_view key, const Snapshot* snapshot, std::string& value) const {
  std::string scratch;
  const rocksdb::Status status = family_->db().Get(readingAt(*this, snapshot), family_->handle(),
                                                   fullKey(key, scratch), &value);
  if (status.IsNotFound()) return false;
  check(status, "Reading");
  return true;
}

bool KeySpace::get(std::string_view key, const Snapshot* snapshot, PinnedValue& value,
                   bool fillsCache) const {
  rocksdb::ReadOptions options = readingAt(*this, snapshot);
  options.fill_cache = fillsCache;
  value.slice_->Reset();
  std::string scratch;
  const rocksdb::Status status =
      family_->db().Get(options, family_->handle(), fullKey(key, scratch), value.slice_.get());
  if (status.IsNotFound()) return false;
  check(status, "Reading");
  return true;
}

// Once a key is not cached, RocksDB gets the next few keys together, which is quicker than taking
// turns.
void KeySpace::getMany(std::span<const std::string_view> keys, const Snapshot* snapshot,
                       const Visitor& visit, bool fillsRowCache) const {
  std::string value;
  for (std::size_t next = 0; next < keys.size();) {
    const Found found =
        cachedRows_ ? cachedRows_->find(keys[next], snapshot, value) : Found::NotUsable;
    if (found == Found::Row || found == Found::NoRow) {
      if (found == Found::Row) visit(next, value);
      ++next;
      continue;
    }
    const auto group = keys.subspan(next, std::min(keysAtOnce, keys.size() - next));
    getManyStored(group, snapshot, [&](std::size_t index, std::string_view stored) {
      if (fillsRowCache && found == Found::NotCached)
        requestRow(*cachedRows_, group[index], stored);
      visit(next + index, stored);
    });
    next += group.size();
  }
}

// Takes at most keysAtOnce keys.
void KeySpace::getManyStored(std::span<const std::string_view> keys, const Snapshot* snapshot,
                             const Visitor& visit) const {
  if (keys.size() == 1) {
    if (std::string value; getStored(keys.front(), snapshot, value)) visit(0, value);
    return;
  }
  rocksdb::ReadOptions options = readingAt(*this, snapshot);
  // RocksDB aborts the remaining lookups once it holds this much. They are then made one by one.
  options.value_size_soft_limit = std::uint64_t{1} << 20;
  std::array<std::string, keysAtOnce> scratch;
  std::array<rocksdb::Slice, keysAtOnce> slices;
  std::array<rocksdb::PinnableSlice, keysAtOnce> values;
  std::array<rocksdb::Status, keysAtOnce> statuses;
  for (std::size_t i = 0; i < keys.size(); ++i) slices[i] = fullKey(keys[i], scratch[i]);
  family_->db().MultiGet(options, family_->handle(), keys.size(), slices.data(), values.data(),
                         statuses.data());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (statuses[i].IsAborted()) {
      if (std::string value; getStored(keys[i], snapshot, value)) visit(i, value);
    } else if (!statuses[i].IsNotFound()) {
      check(statuses[i], "Reading");
      visit(i, values[i].ToStringView());
    }
  }
}

std::uint64_t KeySpace::estimateBytes() const {
  return isShared() ? approximateSize({}) : family_->estimateBytes();
}

std::uint64_t KeySpace::approximateSize(const KeySpan& span) const {
  return family_->approximateSize(fullSpan(span));
}

void KeySpace::compact(const Cancellation& cancellation, const KeySpan* span) const {
  const KeySpan keys = fullSpan(span ? *span : KeySpan());
  family_->compact(cancellation, span || isShared() ? &keys : nullptr);
}

void KeySpace::compactLevel0(const Cancellation& cancellation) const {
  constexpr std::uint64_t minBytes = std::uint64_t{16} << 20;
  if (estimateBytes() >= minBytes) family_->compactLevel0(cancellation);
}

void KeySpace::verifyFiles(VerifiedFiles& verified, const Cancellation& cancellation) const {
  family_->verifyFiles(fullSpan({}), verified, cancellation);
}

}  // namespace bennu
