#include "storage/kv/write_batch.h"

#include <rocksdb/write_batch.h>

#include <algorithm>

#include "storage/kv/cached_write.h"
#include "storage/kv/status.h"

namespace bennu {

WriteBatch::WriteBatch()
    : batch_(std::make_unique<rocksdb::WriteBatch>()),
      cachedWrite_(std::make_unique<CachedWrite>()) {}

WriteBatch::~WriteBatch() = default;

rocksdb::ColumnFamilyHandle* WriteBatch::use(const KeySpace& space) {
  const ColumnFamily& family = space.family();
  if (std::ranges::find(families_, &family) == families_.end()) families_.push_back(&family);
  return family.handle();
}

void WriteBatch::put(const KeySpace& space, std::string_view key, std::string_view value) {
  check(batch_->Put(use(space), space.fullKey(key, key_), value), "Writing");
  cachedWrite_->add(space, {key, value});
}

void WriteBatch::remove(const KeySpace& space, std::string_view key) {
  check(batch_->Delete(use(space), space.fullKey(key, key_)), "Writing");
  cachedWrite_->add(space, {key, "", KeyChange::Kind::Delete});
}

void WriteBatch::deleteRange(const KeySpace& space, const KeySpan& span) {
  const KeySpan keys = space.fullSpan(span);
  check(batch_->DeleteRange(use(space), keys.low, keys.high), "Writing");
  cachedWrite_->addUnlisted(space);
}

void WriteBatch::clear() {
  constexpr std::size_t maxKeptBytes = std::size_t{256} << 10;
  families_.clear();
  cachedWrite_->clear();
  if (bytes() > maxKeptBytes) {
    batch_ = std::make_unique<rocksdb::WriteBatch>();
  } else {
    batch_->Clear();
  }
}

bool WriteBatch::empty() const { return batch_->Count() == 0; }

std::size_t WriteBatch::bytes() const { return batch_->GetDataSize(); }

}  // namespace bennu
