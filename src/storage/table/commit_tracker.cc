#include "storage/table/commit_tracker.h"

#include <algorithm>
#include <utility>

namespace bennu {

CommitTracker::Commit::Commit(CommitTracker& tracker, const Storage& storage, KeyLister listKeys)
    : tracker_(tracker), storage_(storage), listKeys_(std::move(listKeys)) {
  const std::scoped_lock lock(tracker.mutex_);
  tracker.commits_.push_back(this);
}

CommitTracker::Commit::~Commit() {
  const std::scoped_lock lock(tracker_.mutex_);
  const std::uint64_t sequence = storage_.latestSequence();
  tracker_.lastSequence_ = sequence;
  std::erase(tracker_.commits_, this);
  for (Watch* watch : tracker_.watches_) watch->record(*this, sequence);
}

CommitTracker::Watch::Watch(std::shared_ptr<CommitTracker> tracker, std::uint64_t sequence)
    : tracker_(std::move(tracker)), sequence_(sequence) {
  const std::scoped_lock lock(tracker_->mutex_);
  unlistedUntil_ = tracker_->lastSequence_;
  tracker_->watches_.push_back(this);
}

CommitTracker::Watch::~Watch() {
  const std::scoped_lock lock(tracker_->mutex_);
  std::erase(tracker_->watches_, this);
}

void CommitTracker::Watch::record(const Commit& commit, std::uint64_t sequence) noexcept {
  constexpr std::size_t maxKeys = 65'536;
  try {
    if (commit.listKeys_ && keys_.size() < maxKeys) {
      commit.listKeys_(keys_);
      visibleAt_.resize(keys_.size(), sequence);
      return;
    }
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the change stays unlisted.
  }
  unlistedUntil_ = sequence;
  keys_.clear();
  visibleAt_.clear();
}

std::optional<std::vector<std::string>> CommitTracker::Watch::advanceTo(std::uint64_t sequence) {
  const std::scoped_lock lock(tracker_->mutex_);
  bool areKnown = unlistedUntil_ <= sequence_ && sequence_ <= sequence;
  if (sequence < sequence_) unlistedUntil_ = std::max(unlistedUntil_, sequence_);
  sequence_ = sequence;

  // A change that this snapshot may not have yet is kept, and is reported next time too.
  std::vector<std::string> changed = keys_;
  const auto seen = std::ranges::upper_bound(visibleAt_, sequence) - visibleAt_.begin();
  keys_.erase(keys_.begin(), keys_.begin() + seen);
  visibleAt_.erase(visibleAt_.begin(), visibleAt_.begin() + seen);
  for (const Commit* commit : tracker_->commits_) {
    areKnown &= commit->listKeys_ != nullptr;
    if (areKnown) commit->listKeys_(changed);
  }
  return areKnown ? std::optional(std::move(changed)) : std::nullopt;
}

}  // namespace bennu
