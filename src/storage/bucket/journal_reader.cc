#include "storage/bucket/journal_reader.h"

#include <absl/time/time.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "base/common/clock.h"
#include "base/common/error.h"

namespace bennu {
namespace {

constexpr std::int64_t leaseMillis = 10 * 60 * 1000;

std::string utcTextOf(std::int64_t time) {
  return absl::FormatTime("%Y-%m-%d %H:%M:%E3S", absl::FromUnixMillis(time), absl::UTCTimeZone());
}

}  // namespace

JournalReader::JournalReader(BucketDirectory& directory, std::optional<std::int64_t> asOf)
    : directory_(directory), isFixed_(asOf.has_value()), verifiedAt_(wallClockMillis()) {
  asOf ? loadAsOf(*asOf) : loadLatest();
  publish(asOf.value_or(verifiedAt_));
  renewLease();
}

JournalReader::~JournalReader() {
  published_.clear();
  renewLease();
}

void JournalReader::loadLatest() {
  JournalState state = directory_.loadCheckpoint();
  directory_.replay(state);
  state_ = std::move(state);
}

// A writer may take a moment to ship its newest edits. Readers of one time must agree, so that
// moment has to pass first.
void JournalReader::loadAsOf(std::int64_t time) {
  constexpr std::int64_t settlingMillis = 1500;
  const std::int64_t now = wallClockMillis();
  if (time > now + settlingMillis)
    fail(ErrorCode::BadProperty, "AsOf is in the future: it is now {} UTC.", utcTextOf(now));
  loadLatest();
  const std::int64_t retention = state_.retention;
  const std::int64_t earliest = std::max(now - retention, directory_.createdAt());
  if (time < earliest)
    fail(ErrorCode::HistoryGone, "{} cannot be opened as of {}: its history goes back to {} UTC.",
         directory_.url(), utcTextOf(time), utcTextOf(earliest));

  if (state_.time <= time) {
    std::this_thread::sleep_for(
        std::chrono::milliseconds(time + settlingMillis - wallClockMillis()));
  } else {
    state_ = directory_.loadCheckpoint(time);
    if (state_.position == 0 && !directory_.findEntry(1))
      fail(ErrorCode::HistoryGone,
           "{} cannot be opened as of {}: that was collected under a shorter Retention.",
           directory_.url(), utcTextOf(time));
  }
  directory_.replay(state_, time);
  state_.retention = retention;
}

void JournalReader::publish(std::int64_t latestAt) {
  latest_ = std::make_shared<const Moment>(state_.files, state_.position, latestAt);
  published_.push_back(latest_);
}

void JournalReader::poll() {
  renewLease();
  if (isFixed_) return;
  const std::int64_t now = wallClockMillis();
  readNewEntries();
  if (state_.position == latest_->position) {
    latest_->latestAt = now;
  } else {
    publish(now);
  }
}

// Asking for the next entry costs a twelfth of a listing, so an idle database is not listed. That
// entry may be missing because it has been collected, which a newer checkpoint reveals.
void JournalReader::readNewEntries() {
  constexpr std::int64_t longestUnverified = 30'000;
  const std::int64_t now = wallClockMillis();
  const bool verifies = now - verifiedAt_ > std::min(longestUnverified, state_.retention / 4);
  const std::uint64_t checkpointed = verifies ? directory_.checkpointedPosition() : 0;
  try {
    if (const std::optional<JournalEntry> next = directory_.findEntry(state_.position + 1)) {
      state_.apply(*next);
      directory_.replay(state_);
    }
  } catch (const SQLException& error) {
    if (!hasCode(error, ErrorCode::Corruption) || checkpointed <= state_.position) throw;
  }
  if (checkpointed > state_.position) loadLatest();
  if (verifies) verifiedAt_ = now;
  // Only a writer deletes retired files, so here the list would grow for ever.
  state_.retired.clear();
}

// A reader may lack the right to write, and must then finish its statements within the retention.
void JournalReader::renewLease() noexcept {
  try {
    std::erase_if(published_,
                  [](const std::weak_ptr<const Moment>& each) { return each.expired(); });
    const MomentPtr oldest = published_.empty() ? nullptr : published_.front().lock();
    const std::int64_t now = wallClockMillis();
    const bool isNeeded = oldest && now - oldest->latestAt > state_.retention / 3;
    if (isNeeded && now - leasedAt_ < leaseMillis / 4) return;

    std::string next;
    if (isNeeded) {
      next = object_keys::ofLease(oldest->position, now + leaseMillis, id_);
      directory_.bucket().put(next, "");
    }
    leasedAt_ = isNeeded ? now : 0;
    if (const std::string old = std::exchange(lease_, next); !old.empty())
      directory_.bucket().remove(old);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next poll tries again.
  }
}

}  // namespace bennu
