#include "storage/bucket/garbage_collector.h"

#include <algorithm>
#include <set>

#include "base/common/clock.h"
#include "base/common/error.h"
#include "base/common/threads.h"

namespace bennu {
namespace {

// The path comes from the bucket, so it must not be able to name just any file of this machine.
void deleteRetiredFile(const std::string& path) {
  if (!path.ends_with(".parquet.tmp")) return;
  if (isObjectUrl(path)) return Bucket::holding(path)->remove(objectNameOf(path).key);
  std::error_code ignored;
  std::filesystem::remove(path, ignored);
}

}  // namespace

GarbageCollector::GarbageCollector(BucketDirectory& directory, const JournalState& claimed,
                                   const FailureReporter& failures, Listener onDeleted)
    : directory_(directory),
      holder_(claimed.holder),
      claimedAt_(claimed.position),
      retention_(claimed.retention),
      failures_(failures),
      onDeleted_(std::move(onDeleted)),
      thread_(startThread("bennu-garbage", [this] { run(); })) {}

void GarbageCollector::noteCheckpoint(std::int64_t time) {
  const std::scoped_lock lock(mutex_);
  if (!dueAt_) dueAt_ = time + retention_.count();
  changed_.notify_all();
}

void GarbageCollector::stop(std::chrono::milliseconds grace) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, grace, [&] { return !isCollecting_ && dueAt_ != 0; });
  if (isStopping_.exchange(true)) return;
  lock.unlock();
  changed_.notify_all();
  thread_.join();
}

void GarbageCollector::run() {
  std::unique_lock lock(mutex_);
  while (!isStopping_) {
    if (const std::int64_t now = wallClockMillis(); !dueAt_ || *dueAt_ > now) {
      if (dueAt_) {
        changed_.wait_for(lock, std::chrono::milliseconds(*dueAt_ - now));
      } else {
        changed_.wait(lock);
      }
      continue;
    }
    dueAt_.reset();
    isCollecting_ = true;
    lock.unlock();
    std::optional<std::int64_t> next = 0;
    try {
      next = collect();
    } catch (const std::exception& error) {
      if (!isStopping_) failures_.report("Deleting old objects of the bucket", error);
    }
    lock.lock();
    isCollecting_ = false;
    if (next) dueAt_ = std::max(*next, wallClockMillis() + interval().count());
    changed_.notify_all();
  }
}

// The base is the newest checkpoint from which every moment that is still wanted can be reached.
// The checkpoints before it are deleted last, so that they show whether a collection was cut short.
std::optional<std::int64_t> GarbageCollector::collect() {
  const std::int64_t horizon = wallClockMillis() - retention_.count();
  const std::vector checkpoints = directory_.list(object_keys::checkpoints);
  auto base = std::ranges::find_if(
      checkpoints, [&](const object_keys::Numbers& each) { return each.time() <= horizon; });
  if (checkpoints.end() - base > 1) {
    // An idle writer does not learn that it has been replaced, perhaps by one with a longer
    // retention.
    const object_keys::Numbers& newest = checkpoints.front();
    if (newest.position > claimedAt_ &&
        directory_.getCheckpoint(newest.key).state.holder != holder_)
      return std::nullopt;
    const std::uint64_t leased = oldestLeasedPosition();
    while (base != checkpoints.end() && base->position > leased) ++base;
  }
  if (checkpoints.end() - base > 1) {
    deleteWhatPrecedes(directory_.getCheckpoint(base->key));
    deleteObjects({base + 1, checkpoints.end()});
  }
  if (base == checkpoints.begin()) return std::nullopt;
  return (base - 1)->time() + retention_.count();
}

std::uint64_t GarbageCollector::oldestLeasedPosition() {
  std::uint64_t oldest = UINT64_MAX;
  std::vector<object_keys::Numbers> expired;
  for (object_keys::Numbers& lease : directory_.list(object_keys::leases)) {
    if (lease.time() < wallClockMillis()) {
      expired.push_back(std::move(lease));
    } else {
      oldest = std::min(oldest, lease.position);
    }
  }
  deleteObjects(expired);
  return oldest;
}

void GarbageCollector::deleteWhatPrecedes(const Checkpoint& base) {
  std::set<std::uint64_t> named;
  for (const auto& [name, file] : base.state.files) {
    if (file.blob) named.insert(file.blob->id);
  }
  for (const auto& [name, pieces] : base.savedLogs) {
    for (const Blob& piece : pieces) named.insert(piece.id);
  }
  sweep(object_keys::blobs, base.floor,
        [&](const object_keys::Numbers& part) { return !named.contains(part.second); });
  for (const std::string& path : base.state.retired) deleteRetiredFile(path);
  onDeleted_(base.state.retired);

  // A fence stays for ever, because the writer that it stops may have been paused for any time.
  sweep(object_keys::entries, base.state.position + 1, [&](const object_keys::Numbers& entry) {
    return !std::ranges::binary_search(base.state.fences, entry.position);
  });
}

void GarbageCollector::sweep(std::string_view folder, std::uint64_t end,
                             const std::function<bool(const object_keys::Numbers&)>& isGarbage) {
  ObjectStore::Query query{.limit = 1000};
  for (bool hasMore = true; hasMore;) {
    std::vector page = directory_.list(folder, query);
    hasMore = std::ssize(page) > query.limit / 2 && page.back().position < end;
    if (hasMore) query.after = page.back().key;
    std::erase_if(page, [&](const object_keys::Numbers& each) {
      return each.position >= end || !isGarbage(each);
    });
    deleteObjects(page);
  }
}

void GarbageCollector::deleteObjects(const std::vector<object_keys::Numbers>& objects) {
  constexpr std::size_t parallelDeletions = 8;
  directory_.requests().forEach(objects.size(), parallelDeletions, [&](std::size_t i) {
    if (isStopping_) fail(ErrorCode::Cancelled, "The database is closing.");
    directory_.bucket().remove(objects[i].key);
  });
}

}  // namespace bennu
