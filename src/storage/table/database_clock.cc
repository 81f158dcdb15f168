#include "storage/table/database_clock.h"

#include <string>

#include "base/common/bytes.h"
#include "base/common/clock.h"
#include "storage/catalog/record_keys.h"

namespace bennu {

DatabaseClock::DatabaseClock(Storage& storage) : storage_(storage) {
  std::string record;
  if (!storage.metadata().get({&records::clock, 1}, nullptr, record)) return;
  std::string_view bytes = record;
  latest_ = stored_ = takeLittleEndian<std::int64_t>(bytes);
}

// The latest time is read first. Otherwise another thread's progress would look like a step back.
std::int64_t DatabaseClock::now() {
  if (const std::optional<std::int64_t>& fixed = storage_.options().fixedTime) return *fixed;
  const std::int64_t latest = latest_;
  const std::int64_t wall = wallClockMillis();
  if (wall < latest) return nowAheadOfWallClock();
  raiseTo(wall);
  return wall;
}

void DatabaseClock::raiseTo(std::int64_t time) {
  std::int64_t latest = latest_;
  while (latest < time && !latest_.compare_exchange_weak(latest, time)) {
  }
}

std::int64_t DatabaseClock::nowAheadOfWallClock() {
  const std::scoped_lock lock(aheadMutex_);
  const auto steady = std::chrono::steady_clock::now();
  if (latest_ != aheadUntil_) {
    aheadSince_ = steady;
    aheadFrom_ = latest_;
  }
  const auto passed = std::chrono::duration_cast<std::chrono::milliseconds>(steady - aheadSince_);
  raiseTo(aheadFrom_ + passed.count() * 9 / 10);
  return aheadUntil_ = latest_;
}

void DatabaseClock::addTo(WriteBatch& batch) {
  const std::int64_t time = latest_;
  if (time <= stored_ || stored_.exchange(time) == time) return;
  std::string record;
  appendLittleEndian(record, time);
  batch.put(storage_.metadata(), {&records::clock, 1}, record);
}

void DatabaseClock::store(Durability durability) {
  WriteBatch batch;
  addTo(batch);
  if (batch.empty()) return;
  storage_.write(batch, durability);
  ++writeCount_;
}

void DatabaseClock::storeIfBehind(std::int64_t lag) noexcept {
  try {
    if (latest_ - stored_ > lag && !storage_.options().isReadOnly) store(Durability::Process);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // Reads must go on when the disk is full.
  }
}

}  // namespace bennu
