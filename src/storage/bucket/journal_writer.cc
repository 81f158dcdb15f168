#include "storage/bucket/journal_writer.h"

#include <algorithm>
#include <utility>

#include "base/common/clock.h"
#include "base/common/threads.h"

namespace bennu {
namespace {

// An edit that nobody waits for is shipped after this time, with those that have followed it.
constexpr std::chrono::milliseconds shippingDelay(250);
constexpr std::size_t fullEntryBytes = std::size_t{8} << 20;
constexpr std::size_t maxUnshippedBytes = 4 * fullEntryBytes;

}  // namespace

JournalWriter::Upload::Upload(JournalWriter& writer) : writer_(writer) {
  const std::scoped_lock lock(writer.mutex_);
  place_ = writer.uploads_.insert(writer.state_.position);
}

JournalWriter::Upload::~Upload() {
  const std::scoped_lock lock(writer_.mutex_);
  writer_.uploads_.erase(place_);
}

JournalWriter::JournalWriter(BucketDirectory& directory, Claim claim)
    : directory_(directory),
      folder_(std::move(claim.folder)),
      holder_(claim.state.holder),
      retention_(claim.state.retention),
      log_(std::move(claim.log)),
      state_(std::move(claim.state)),
      queued_(std::move(claim.unshipped)),
      editsInEntries_(state_.editCount),
      editsShipped_(state_.editCount),
      unshippedBytes_(queued_.size()),
      collector_(directory, state_, failures_,
                 [this](const std::vector<std::string>& paths) {
                   const std::set<std::string> deleted(paths.begin(), paths.end());
                   const std::scoped_lock lock(mutex_);
                   std::erase_if(state_.retired,
                                 [&](const std::string& path) { return deleted.contains(path); });
                 }),
      checkpointer_(directory, collector_, failures_) {
  const std::scoped_lock lock(mutex_);
  for (std::string_view edits = queued_; !edits.empty();) state_.apply(Edit::take(edits));
  thread_ = startThread("bennu-ship", [this] { run(); });
}

JournalWriter::~JournalWriter() {
  constexpr std::chrono::seconds collectionGrace(2);
  if (!isFailing_) collector_.stop(collectionGrace);
  release();
  {
    const std::scoped_lock lock(mutex_);
    isStopping_ = true;
  }
  hasWork_.notify_all();
  thread_.join();
  if (state_.holder == 0 && editsShipped_ == state_.editCount)
    checkpointer_.start(makeCheckpoint());
  if (state_.holder == 0 || isFenced_) return;
  failures_.report(
      "Closing the database",
      makeError(ErrorCode::Io, fmt::format("The claim and the newest commits are left in {}. Open "
                                           "the database with that LocalFolder again. {}",
                                           folder_.path().string(), causeOfDelay())));
}

void JournalWriter::failTakenOver() const {
  fail(ErrorCode::TakenOver,
       "Another writer has taken {} over. The commits that had not reached the bucket are lost. "
       "Close the database, and open it again.",
       directory_.url());
}

std::string JournalWriter::causeOfDelay() const {
  return isFailing_
             ? failure_
             : fmt::format("The store of {} is too slow, or does not answer.", directory_.url());
}

// An outage that has outlasted the timeout already gets only the time for another attempt.
JournalWriter::Clock::time_point JournalWriter::deadline() const {
  const Clock::time_point soon =
      Clock::now() + std::min<Clock::duration>(timeout(), std::chrono::seconds(2));
  return std::max((isFailing_ ? failingSince_ : Clock::now()) + timeout(), soon);
}

void JournalWriter::inspect(absl::FunctionRef<void(const FileTree&)> inspector) const {
  const std::scoped_lock lock(mutex_);
  inspector(state_.files);
}

void JournalWriter::apply(Edit edit) {
  requireClaim();
  const std::scoped_lock lock(mutex_);
  edit.time = std::max(wallClockMillis(), state_.time);
  const std::size_t start = queued_.size();
  try {
    edit.appendTo(queued_);
    log_.append(std::string_view(queued_).substr(start));
  } catch (...) {
    queued_.resize(start);
    throw;
  }
  state_.apply(edit);
  unshippedBytes_ += queued_.size() - start;
  if (start == 0) queuedAt_ = Clock::now();
  if (start == 0 || queued_.size() >= fullEntryBytes) hasWork_.notify_one();
}

void JournalWriter::syncLocally() const {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const LocalFile> file = log_.file();
  lock.unlock();
  file->sync();
}

void JournalWriter::admit(bool willAwait, const Cancellation& cancellation) {
  // While the store is down, the commits that do not wait for it go on, and the backlog grows.
  const auto mayBegin = [&] {
    return isFenced_ || (isFailing_ ? !willAwait : unshippedBytes_ < maxUnshippedBytes);
  };
  if (!mayBegin()) {
    std::unique_lock lock(mutex_);
    const Clock::time_point end = deadline();
    while (!hasShipped_.wait_for(lock, std::chrono::milliseconds(20), mayBegin)) {
      if (Clock::now() > end)
        fail(ErrorCode::Io, "The transaction is rolled back. {}", causeOfDelay());
      lock.unlock();
      cancellation.check();
      lock.lock();
    }
  }
  requireClaim();
}

void JournalWriter::awaitShipped() {
  std::unique_lock lock(mutex_);
  const std::uint64_t wanted = state_.editCount;
  if (wanted > editsInEntries_) {
    ++waitingForQueue_;
    if (waitingForQueue_ == 1 || waitingForQueue_ == expectedCommits_) hasWork_.notify_one();
  } else if (wanted > editsShipped_) {
    ++waitingForEntry_;
  }
  hasShipped_.wait_until(lock, deadline(), [&] { return editsShipped_ >= wanted || isFenced_; });
  if (editsShipped_ >= wanted) return;
  requireClaim();
  fail(ErrorCode::CommitInDoubt,
       "The commit has been made on this machine, but the bucket has not confirmed it. It will be "
       "shipped when the store answers, and is lost only if this machine is lost or replaced "
       "first. {}",
       causeOfDelay());
}

void JournalWriter::release() noexcept {
  std::unique_lock lock(mutex_);
  if (isReleased_.exchange(true)) return;
  hasWork_.notify_one();
  hasShipped_.wait_until(lock, deadline(), [&] { return state_.holder == 0 || isFenced_; });
  if (state_.holder != 0) directory_.bucket().stopRetrying();
  lock.unlock();
  collector_.stop(std::chrono::milliseconds(0));
}

// Requires that the state has no edit beyond those of the entry at its position.
Checkpoint JournalWriter::makeCheckpoint() const {
  return {.state = state_, .floor = uploads_.empty() ? state_.position : *uploads_.begin()};
}

void JournalWriter::run() {
  std::unique_lock lock(mutex_);
  while (!isStopping_ && !isFenced_) {
    const bool isUrgent = waitingForQueue_ > 0 ||
                          (isReleased_ ? state_.holder != 0 : queued_.size() >= fullEntryBytes);
    Clock::time_point dueAt = queued_.empty() ? checkpointer_.dueAt() : queuedAt_ + shippingDelay;
    if (isReleased_) dueAt = Clock::time_point::max();
    if (!isUrgent && Clock::now() < dueAt) {
      if (dueAt == Clock::time_point::max()) {
        hasWork_.wait(lock);
      } else {
        hasWork_.wait_until(lock, dueAt);
      }
    } else if (isUrgent || !queued_.empty()) {
      gatherCommits(lock);
      shipEntry(lock);
    } else {
      checkpointer_.start(makeCheckpoint());
    }
  }
}

// The threads whose commits have just been shipped are likely to commit again at once. Without a
// short wait for them, the committers would form two groups that take turns.
void JournalWriter::gatherCommits(std::unique_lock<std::mutex>& lock) {
  constexpr Clock::duration longestWait = std::chrono::milliseconds(10);
  if (waitingForQueue_ == 0) return;
  hasWork_.wait_for(lock, std::min(roundTrip_ / 4, longestWait),
                    [&] { return waitingForQueue_ >= expectedCommits_; });
}

void JournalWriter::shipEntry(std::unique_lock<std::mutex>& lock) {
  const JournalEntry entry{isReleased_ ? 0 : holder_, nonce_, retention_.count(), /*isFence=*/false,
                           std::exchange(queued_, {})};
  editsInEntries_ = state_.editCount;
  waitingForEntry_ = std::exchange(waitingForQueue_, 0);
  checkpointer_.noteEntry(entry.edits.size());
  std::optional<Checkpoint> checkpoint;
  if (!isReleased_ && checkpointer_.dueAt() <= Clock::now()) checkpoint = makeCheckpoint();

  if (putUntilStored(lock, entry.encode())) {
    ++state_.position;
    state_.holder = entry.holder;
    editsShipped_ = editsInEntries_;
    unshippedBytes_ -= entry.edits.size();
    expectedCommits_ = waitingForEntry_ + waitingForQueue_;
    shortenPendingLog();
    if (checkpoint) {
      checkpoint->state.position = state_.position;
      checkpointer_.start(std::move(*checkpoint));
    }
  }
  hasShipped_.notify_all();
}

// Every attempt sends the same bytes to the same position, so no edit is ever applied twice.
bool JournalWriter::putUntilStored(std::unique_lock<std::mutex>& lock, const std::string& entry) {
  const std::uint64_t position = state_.position + 1;
  for (int failures = 1;; ++failures) {
    lock.unlock();
    const Clock::time_point started = Clock::now();
    try {
      const bool isStored = directory_.putEntry(position, entry, /*isRetried=*/false);
      lock.lock();
      roundTrip_ = Clock::now() - started;
      isFailing_ = false;
      isFenced_ = !isStored;
      return isStored;
    } catch (const std::exception& error) {
      lock.lock();
      const auto* known = dynamic_cast<const SQLException*>(&error);
      failure_ = known ? known->getReason() : error.what();
      if (!isFailing_.exchange(true)) failingSince_ = started;
    }
    if (hasWork_.wait_for(lock, backoffAfter(failures), [&] { return isStopping_; })) return false;
  }
}

void JournalWriter::shortenPendingLog() {
  if (log_.size() < queued_.size() + maxUnshippedBytes && state_.holder != 0) return;
  try {
    log_ = PendingLog(log_.folder(), {holder_, editsShipped_, queued_});
  } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch): the long file serves as well.
  }
}

}  // namespace bennu
