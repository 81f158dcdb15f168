#include "storage/kv/shared_family.h"

#include <rocksdb/convenience.h>
#include <rocksdb/db.h>
#include <rocksdb/experimental.h>

#include "base/common/bytes.h"
#include "storage/kv/cursor.h"
#include "storage/kv/storage.h"
#include "storage/kv/write_batch.h"

namespace bennu {
namespace {

// The first byte of each key of the directory.
constexpr char droppedEntry = 'd';  // [prefix]
constexpr char liveEntry = 'k';     // [name]: the prefix.
constexpr char nextPrefixEntry = 'n';

std::string prefixNumbered(std::uint32_t number) {
  std::string prefix;
  appendBigEndian(prefix, number, sizeof number);
  return prefix;
}

// Frees the disk space of deleted keys now. A range tombstone alone would wait for a compaction.
void freeSpace(const ColumnFamily& family, const KeySpan& keys) {
  constexpr std::uint64_t minBytes = std::uint64_t{1} << 20;
  if (family.approximateSize(keys) < minBytes) return;
  const rocksdb::Slice low = keys.low;
  const rocksdb::Slice high = keys.high;
  family.flush();
  rocksdb::DeleteFilesInRange(&family.db(), family.handle(), &low, &high, /*include_end=*/false)
      .PermitUncheckedError();
  rocksdb::experimental::SuggestCompactRange(&family.db(), family.handle(), &low, &high)
      .PermitUncheckedError();
}

}  // namespace

SharedFamily::SharedFamily(Storage& storage, ColumnFamilyPtr family, bool isDerived)
    : storage_(storage),
      family_(std::move(family)),
      isDerived_(isDerived),
      directory_(family_, "", prefixNumbered(0)) {}

std::map<std::string, KeySpacePtr> SharedFamily::load() {
  std::map<std::string, KeySpacePtr> spaces;
  Cursor cursor(directory_, nullptr, Direction::Forward);
  for (bool more = cursor.start({}); more; more = cursor.step()) {
    const std::string rest(cursor.key().substr(1));
    std::string_view value = cursor.value();
    switch (cursor.key().front()) {
      case droppedEntry: droppedPrefixes_.insert(rest); break;
      case liveEntry: spaces[rest] = open(rest, std::string(value)); break;
      default: nextPrefix_ = takeVarint<std::uint32_t>(value);
    }
  }
  spaceCount_ = spaces.size();
  if (storage_.options().isReadOnly) return spaces;
  for (const std::string& prefix : std::set(droppedPrefixes_)) deleteKeysIfDropped(prefix);
  return spaces;
}

KeySpacePtr SharedFamily::open(const std::string& name, const std::string& prefix) {
  return {new KeySpace(family_, name, prefix, storage_.rowCacheFor(name)),
          [self = shared_from_this()](const KeySpace* space) {
            self->deleteKeysIfDropped(space->prefix());
            delete space;
          }};
}

KeySpacePtr SharedFamily::create(const std::string& name) {
  std::unique_lock lock(mutex_);
  const std::string prefix = prefixNumbered(nextPrefix_++);
  std::string next;
  appendVarint(next, nextPrefix_);
  WriteBatch batch;
  batch.put(directory_, liveEntry + name, prefix);
  batch.put(directory_, {&nextPrefixEntry, 1}, next);
  // The log keeps writes in order, so this is durable before anything that refers to the key space.
  storage_.write(batch, Durability::Process);
  ++spaceCount_;
  lock.unlock();
  return open(name, prefix);
}

void SharedFamily::drop(const KeySpace& space) {
  const std::scoped_lock lock(mutex_);
  WriteBatch batch;
  batch.remove(directory_, liveEntry + space.name());
  batch.put(directory_, droppedEntry + space.prefix(), "");
  // Rows that come back after a loss of power are dropped again, because the catalog does not name
  // them. Segments would be used again, though some of their files might be gone.
  storage_.write(batch, isDerived_ ? Durability::Disk : Durability::Process);
  droppedPrefixes_.insert(space.prefix());
  --spaceCount_;
}

bool SharedFamily::dropFamilyIfEmpty() {
  const std::scoped_lock lock(mutex_);
  if (spaceCount_ > 0) return false;
  isFamilyDropped_ = true;
  family_->drop();
  return true;
}

void SharedFamily::deleteKeysIfDropped(const std::string& prefix) noexcept try {
  const KeySpace dropped(family_, "", prefix);
  {
    const std::scoped_lock lock(mutex_);
    if (droppedPrefixes_.erase(prefix) == 0 || isFamilyDropped_) return;
    WriteBatch batch;
    batch.deleteRange(dropped, {});
    batch.remove(directory_, droppedEntry + prefix);
    storage_.write(batch, Durability::Process);
  }
  freeSpace(*family_, dropped.fullSpan({}));
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
  // The directory still lists the keys as dropped, or a later compaction removes them.
}

}  // namespace bennu
