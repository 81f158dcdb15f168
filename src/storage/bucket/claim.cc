#include "storage/bucket/claim.h"

#include <algorithm>
#include "base/common/error.h"

namespace bennu {
namespace {

// Returns the edits of `pending` that follow the state, or nothing if they do not continue it.
std::optional<std::string> editsAfter(const JournalState& state,
                                      const std::optional<PendingLog::Contents>& pending) {
  if (!pending || pending->holder != state.holder) return std::nullopt;
  std::string_view edits = pending->edits;
  for (std::uint64_t count = pending->editsBefore; count < state.editCount && !edits.empty();
       ++count)
    (void)Edit::take(edits);
  return std::string(edits);
}

// Puts a fence in the way of a writer that may be running, and returns its position.
//
// A busy writer adds entries as fast as anyone can read them, so the next position may never be
// free. The fence then goes further ahead, and more fences fill whatever the writer leaves of the
// gap.
std::uint64_t putFence(BucketDirectory& directory, std::uint64_t known, const JournalEntry& fence) {
  constexpr std::uint64_t maxLead = 1024;
  constexpr std::size_t parallelWrites = 16;
  for (std::uint64_t lead = 0; lead <= maxLead; lead = 2 * lead + 4) {
    const std::uint64_t position = directory.lastPosition(known) + 1 + lead;
    if (!directory.putEntry(position, fence.encode())) continue;
    std::vector<std::uint64_t> gaps;
    const std::vector taken =
        directory.list(object_keys::entries, {.after = object_keys::ofEntry(known)});
    for (std::uint64_t each = known + 1; each < position; ++each) {
      if (!std::ranges::binary_search(taken, each, {}, &object_keys::Numbers::position))
        gaps.push_back(each);
    }
    directory.requests().forEach(gaps.size(), parallelWrites, [&](std::size_t i) {
      (void)directory.putEntry(gaps[i], fence.encode());
    });
    return position;
  }
  directory.refuse("other writers keep taking it over");
}

// Returns nothing if another process got in between, in which case the claim is worth another try.
std::optional<Claim> tryToClaim(BucketDirectory& directory, const BucketOptions& options) {
  JournalState state = directory.loadCheckpoint();
  const bool isWhole = directory.replay(state) == BucketDirectory::End::Last;
  if (state.position == 0 && !directory.list(object_keys::blobs, {.limit = 10}).empty() &&
      !directory.findEntry(1))
    directory.failDamaged(object_keys::ofEntry(1));

  LocalFolder folder(options, directory.databaseId(), [&](const std::filesystem::path& path) {
    return editsAfter(state, PendingLog::read(path)).has_value();
  });
  const std::optional<PendingLog::Contents> pending = PendingLog::read(folder.path());
  const std::optional<std::string> unshipped = isWhole ? editsAfter(state, pending) : std::nullopt;
  if (unshipped && pending->editsBefore > state.editCount)
    directory.failDamaged(object_keys::ofEntry(state.position + 1));
  const bool isFree = isWhole && state.holder == 0;
  if (!isFree && !unshipped && !options.takesOver)
    directory.refuse(
        "another writer holds it, or has crashed. That writer's LocalFolder can resume, "
        "TakeOver=true replaces it, and ReadOnly=true reads beside it");

  const std::chrono::milliseconds stored(state.retention);
  const JournalEntry entry{
      .holder = unshipped ? state.holder : randomId(),
      .nonce = randomId(),
      .retention =
          options.retention.value_or(state.retention > 0 ? stored : BucketOptions::defaultRetention)
              .count(),
      .isFence = !isFree};
  // The folder knows of the claim before the bucket does, so that a crash in between does no harm.
  PendingLog log(folder.path(), {entry.holder, state.editCount, unshipped.value_or("")});
  std::uint64_t position = state.position + 1;
  if (isFree || unshipped) {
    if (!directory.putEntry(position, entry.encode())) return std::nullopt;
    state.apply(entry);
  } else {
    position = putFence(directory, state.position, entry);
    directory.replay(state);
    log = PendingLog(folder.path(), {entry.holder, state.editCount});
  }
  // If this process was paused for long, the position may have been free only because its entry had
  // been collected as garbage.
  if (state.position != position || directory.checkpointedPosition() >= position)
    return std::nullopt;
  return Claim{std::move(folder), std::move(log), std::move(state), unshipped.value_or("")};
}

}  // namespace

Claim claimDatabase(BucketDirectory& directory, const BucketOptions& options) {
  constexpr int maxAttempts = 8;
  for (int attempt = 0; attempt < maxAttempts; ++attempt) {
    if (std::optional<Claim> claim = tryToClaim(directory, options)) return std::move(*claim);
  }
  directory.refuse("other writers keep claiming it");
}

}  // namespace bennu
