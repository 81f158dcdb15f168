#include "storage/kv/cached_rows.h"

#include <algorithm>
#include <mutex>
#include <shared_mutex>

#include "storage/kv/row_cache.h"

namespace bennu {
namespace {

// No stored key starts with this byte, so it serves as the end of the last gap.
constexpr std::string_view endOfKeys = "\xFF";

// A page that commits keep changing, and that nobody reads, is not worth its copies.
constexpr std::uint8_t maxUnreadWrites = 32;
constexpr std::size_t deletionsBeforeCut = 32;

std::span<const KeyChange> changesFrom(std::span<const KeyChange> changes, std::string_view key) {
  return {std::ranges::lower_bound(changes, key, {}, &KeyChange::key), changes.end()};
}

std::span<const KeyChange> changesBelow(std::span<const KeyChange> changes, std::string_view key) {
  return changes.first(changes.size() - changesFrom(changes, key).size());
}

// Writes only if it must, so that the readers of a page do not fight over its cache line.
void reset(std::uint8_t& counter) {
  const std::atomic_ref shared(counter);
  if (shared.load(std::memory_order_relaxed) != 0) shared.store(0, std::memory_order_relaxed);
}

}  // namespace

CachedRows::CachedRows(RowCache& cache, const KeySpace& space) : cache_(cache), space_(space) {}

CachedRows::~CachedRows() {
  cache_.remove(*this);
  cache_.account(bytesAccounted_, 0);
}

bool CachedRows::isReadable(Slot& slot, const Snapshot* snapshot) {
  reset(slot.unreadWrites);
  reset(slot.unreadSweeps);
  return !snapshot || slot.validFrom <= snapshot->sequence();
}

CachedRows::Found CachedRows::find(std::string_view key, const Snapshot* snapshot,
                                   std::string& value) {
  if (!wantsChanges()) return Found::NotCached;
  const std::shared_lock lock(lock_);
  Slot* slot = pages_.find(key);
  if (!slot) return Found::NotCached;
  const auto changesKey = [key](const Changes* write) {
    return !*write || std::ranges::binary_search(**write, key, {}, &KeyChange::key);
  };
  if (!isReadable(*slot, snapshot) || std::ranges::any_of(writes_, changesKey))
    return Found::NotUsable;
  const std::size_t row = slot->page.countBelow(key);
  if (!slot->page.hasKeyAt(row, key)) return Found::NoRow;
  value = slot->page.value(row);
  return Found::Row;
}

// Returns false if a write in progress may change the very next key.
bool CachedRows::narrowToUnwritten(std::string_view bound, Direction direction,
                                   std::string& limit) const {
  for (const Changes* write : writes_) {
    if (!*write) return false;
    if (direction == Direction::Forward) {
      const std::span<const KeyChange> ahead = changesFrom(**write, bound);
      if (!ahead.empty() && ahead.front().key < limit) limit = ahead.front().key;
    } else {
      const std::span<const KeyChange> ahead = changesBelow(**write, bound);
      if (!ahead.empty() && ahead.back().key >= limit)
        limit.assign(ahead.back().key).push_back('\0');
    }
  }
  return limit != bound;
}

CachedRows::Found CachedRows::findPage(std::string_view bound, Direction direction,
                                       const Snapshot* snapshot, RowPage& page,
                                       std::string& limit) {
  if (!wantsChanges()) return Found::NotCached;
  const std::shared_lock lock(lock_);
  Slot* slot = pages_.find(bound, direction);
  if (!slot) return Found::NotCached;
  if (!isReadable(*slot, snapshot) || !narrowToUnwritten(bound, direction, limit))
    return Found::NotUsable;
  page = slot->page;
  if (direction == Direction::Forward ? page.high() < limit : page.low() > limit)
    limit = direction == Direction::Forward ? page.high() : page.low();
  return Found::Row;
}

void CachedRows::request(std::string_view bound, Direction direction) {
  if (bound < endOfKeys) cache_.request(*this, bound, direction);
}

void CachedRows::beginWrite(const Changes& changes) {
  const std::scoped_lock lock(lock_);
  writes_.push_back(&changes);
}

void CachedRows::endWrite(const Changes& changes, bool hasFailed,
                          std::uint64_t latestSequence) noexcept {
  constexpr std::size_t pagesAtOnce = 16;
  std::unique_lock lock(lock_);
  lastWrite_ = std::max(lastWrite_, latestSequence);
  try {
    if (hasFailed || !changes) {
      dropAll();
    } else {
      if (load_) logForLoad(*changes);
      std::span<const KeyChange> left = *changes;
      for (std::size_t pages = 1; !left.empty(); ++pages) {
        left = applySome(left);
        if (pages % pagesAtOnce != 0) continue;
        // Readers get a turn during a large write.
        lock.unlock();
        lock.lock();
      }
      writesWhileEmpty_ = pages_.empty() && !load_ ? writesWhileEmpty_ + 1 : 0;
      if (writesWhileEmpty_ > maxUnreadWrites) wantsChanges_ = false;
    }
  } catch (const std::bad_alloc&) {
    dropAll();
  }
  std::erase(writes_, &changes);
  settleAccount();
}

void CachedRows::logForLoad(std::span<const KeyChange> changes) {
  constexpr std::size_t maxLogBytes = std::size_t{1} << 20;
  auto& [gap, bytes, log, isSpoiled] = *load_;
  for (const KeyChange& change : changesBelow(changesFrom(changes, gap.low), gap.high)) {
    isSpoiled |= bytes.bytesHeld() > maxLogBytes;
    if (isSpoiled) return;
    log.push_back({bytes.copy(change.key), bytes.copy(change.value), change.kind});
  }
}

std::span<const KeyChange> CachedRows::applySome(std::span<const KeyChange> changes) {
  const Slot* slot = pages_.find(changes.front().key);
  if (!slot) {
    const Slot* next = changes.size() > 1 ? pages_.firstFrom(changes.front().key) : nullptr;
    return next ? changesFrom(changes, next->page.low()) : std::span<const KeyChange>();
  }
  const std::span<const KeyChange> own = changesBelow(changes, slot->page.high());
  const bool hasLargeRow = std::ranges::count(own, KeyChange::Kind::TooLarge, &KeyChange::kind) > 0;
  if (hasLargeRow || slot->unreadWrites >= maxUnreadWrites || cache_.isOverfull()) {
    drop(*slot);
  } else {
    rewrite(*slot, own);
  }
  return changes.subspan(own.size());
}

void CachedRows::rewrite(Slot slot, std::span<const KeyChange> changes) {
  const RowPage old = slot.page;
  PageBuilder rows;
  std::size_t next = 0;
  std::size_t deletions = slot.deletions;
  for (const KeyChange& change : changes) {
    const std::size_t row = old.countBelow(change.key);
    rows.add(old, next, row);
    next = row + old.hasKeyAt(row, change.key);
    if (change.kind == KeyChange::Kind::Put) {
      rows.add(change.key, change.value);
    } else {
      ++deletions;
    }
  }
  rows.add(old, next, old.size());

  // Deleted rows leave tombstones in RocksDB, such as those at the head of a queue. Their span gets
  // an empty page, which commits leave alone, so that even older snapshots can skip them.
  std::string low(old.low());
  const bool isEmptied = rows.empty() && old.high() != endOfKeys;
  if (isEmptied) {
    drop(slot);
    return putEmptySpan({low, std::string(old.high())});
  }
  if (deletions >= deletionsBeforeCut) {
    deletions = 0;
    low = rows.empty() ? changes.back().key : rows.firstKey();
  }

  std::vector<RowPage> pages;
  rows.finish(low, old.high(), pages);
  if (low != old.low()) {
    drop(slot);
    putEmptySpan({std::string(old.low()), low});
  } else {
    bytesHeld_ -= old.bytesHeld();
  }
  slot.validFrom = lastWrite_;
  slot.deletions = static_cast<std::uint8_t>(deletions);
  ++slot.unreadWrites;
  for (RowPage& page : pages) {
    slot.page = std::move(page);
    put(slot);
  }
}

// The new page takes in the empty pages on either side of it.
void CachedRows::putEmptySpan(KeySpan span) {
  if (const Slot* before = pages_.find(span.low, Direction::Backward);
      before && before->page.size() == 0) {
    span.low = before->page.low();
    drop(*before);
  }
  if (const Slot* after = pages_.find(span.high);
      after && after->page.size() == 0 && after->page.high() != endOfKeys) {
    span.high = after->page.high();
    drop(*after);
  }
  std::vector<RowPage> pages;
  PageBuilder().finish(span.low, span.high, pages);
  put({pages.front(), lastWrite_});
}

void CachedRows::put(Slot slot) {
  bytesHeld_ += slot.page.bytesHeld();
  pages_.put(std::move(slot));
}

void CachedRows::drop(const Slot& slot) {
  const RowPage page = slot.page;
  bytesHeld_ -= page.bytesHeld();
  pages_.erase(page.low());
}

void CachedRows::dropAll() noexcept {
  pages_.clear();
  bytesHeld_ = 0;
  if (load_) load_->isSpoiled = true;
}

void CachedRows::settleAccount() noexcept {
  if (bytesAccounted_ != bytesHeld_)
    cache_.account(std::exchange(bytesAccounted_, bytesHeld_), bytesHeld_);
}

std::optional<KeySpan> CachedRows::beginLoad(std::string_view bound, Direction direction) {
  const std::scoped_lock lock(lock_);
  if (pages_.find(bound, direction)) return std::nullopt;
  const Slot* before = pages_.lastBelow(bound);
  const Slot* after = pages_.firstFrom(bound);
  KeySpan gap{std::string(before ? before->page.high() : ""),
              std::string(after ? after->page.low() : endOfKeys)};
  load_ = Load{gap};
  wantsChanges_ = true;
  writesWhileEmpty_ = 0;
  return gap;
}

void CachedRows::endLoad(std::span<const RowPage> pages) noexcept {
  const std::scoped_lock lock(lock_);
  try {
    if (!load_->isSpoiled) {
      for (const RowPage& page : pages) put({page, lastWrite_});
      keepLastChanges(load_->log);
      for (std::span<const KeyChange> left = load_->log; !left.empty();) left = applySome(left);
    }
  } catch (const std::bad_alloc&) {
    dropAll();
  }
  load_.reset();
  settleAccount();
}

bool CachedRows::sweep() noexcept {
  constexpr int pagesAtOnce = 32;
  const std::scoped_lock lock(lock_);
  bool hasMore = true;
  try {
    for (int pages = 0; hasMore && pages < pagesAtOnce; ++pages) {
      Slot* slot = pages_.firstFrom(sweptUpTo_);
      hasMore = slot != nullptr;
      sweptUpTo_ = slot ? slot->page.high() : "";
      if (slot && slot->unreadSweeps++ > 0) drop(*slot);
    }
  } catch (const std::bad_alloc&) {
    dropAll();
  }
  settleAccount();
  return hasMore;
}

void keepLastChanges(std::vector<KeyChange>& changes) {
  const auto isOutOfOrder = [](const KeyChange& one, const KeyChange& next) {
    return one.key >= next.key;
  };
  if (std::ranges::adjacent_find(changes, isOutOfOrder) == changes.end()) return;
  std::ranges::reverse(changes);
  std::ranges::stable_sort(changes, {}, &KeyChange::key);
  changes.erase(std::ranges::unique(changes, {}, &KeyChange::key).begin(), changes.end());
}

}  // namespace bennu
