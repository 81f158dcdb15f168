#include "storage/kv/key_space.h"

#include <rocksdb/db.h>
#include <algorithm>
#include <array>

#include "storage/kv/read_options.h"
#include "storage/kv/status.h"

namespace bennu {

PinnedValue::PinnedValue() : slice_(std::make_unique<rocksdb::PinnableSlice>()) {}

PinnedValue::~PinnedValue() = default;

std::string_view PinnedValue::view() const { return slice_->ToStringView(); }

bool KeySpace::get(std::string_view key, const Snapshot* snapshot, std::string& value) const {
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

void KeySpace::getMany(std::span<const std::string_view> keys, const Snapshot* snapshot,
                       const Visitor& visit) const {
  if (keys.size() == 1) {
    if (std::string value; get(keys.front(), snapshot, value)) visit(0, value);
    return;
  }
  constexpr std::size_t groupSize = 32;
  const rocksdb::ReadOptions options = readingAt(*this, snapshot);
  std::array<std::string, groupSize> scratch;
  for (std::size_t first = 0; first < keys.size(); first += groupSize) {
    const std::size_t count = std::min(groupSize, keys.size() - first);
    std::array<rocksdb::Slice, groupSize> slices;
    std::array<rocksdb::PinnableSlice, groupSize> values;
    std::array<rocksdb::Status, groupSize> statuses;
    for (std::size_t i = 0; i < count; ++i) slices[i] = fullKey(keys[first + i], scratch[i]);
    family_->db().MultiGet(options, family_->handle(), count, slices.data(), values.data(),
                           statuses.data());
    for (std::size_t i = 0; i < count; ++i) {
      if (statuses[i].IsNotFound()) continue;
      check(statuses[i], "Reading");
      visit(first + i, values[i].ToStringView());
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
