#include "storage/kv/row_cache.h"

#include <rocksdb/advanced_cache.h>
#include <algorithm>
#include <array>
#include <bit>

#include "base/common/threads.h"
#include "storage/kv/cached_rows.h"
#include "storage/kv/cursor.h"

namespace bennu {
namespace {

constexpr std::size_t kilobyte = 1024;
constexpr std::size_t maxRequests = 64;

std::size_t bytesAt(const Cursor& cursor) { return cursor.key().size() + cursor.value().size(); }

// Returns the key about `bytes` of rows below `bound`, or the start of the gap if that is nearer.
std::string findStart(const KeySpace& space, const KeySpan& gap, const std::string& bound,
                      std::size_t bytes) {
  if (bound == gap.low) return bound;
  Cursor cursor(space, nullptr, Direction::Backward, /*fillsCache=*/false);
  std::size_t passed = 0;
  for (bool more = cursor.start({gap.low, bound}); more; more = cursor.step()) {
    passed += bytesAt(cursor);
    if (passed >= bytes) return std::string(cursor.key());
  }
  return gap.low;
}

// Reads the rows of `span` into pages, and stops about `bytes` of rows after `bound`. A row that is
// too large for a page leaves a gap. Returns whether there was no such row.
bool readPages(const KeySpace& space, KeySpan span, std::string_view bound, std::size_t bytes,
               std::vector<RowPage>& pages) {
  Cursor cursor(space, nullptr, Direction::Forward, /*fillsCache=*/false);
  PageBuilder rows;
  bool isWhole = true;
  std::size_t passed = 0;
  for (bool more = cursor.start(span); more; more = cursor.step()) {
    if (passed >= bytes) {
      span.high = cursor.key();
      break;
    }
    if (cursor.key() >= bound) passed += bytesAt(cursor);
    if (bytesAt(cursor) <= RowPage::maxRowBytes) {
      rows.add(cursor.key(), cursor.value());
      continue;
    }
    if (span.low < cursor.key()) rows.finish(span.low, cursor.key(), pages);
    span.low.assign(cursor.key()).push_back('\0');
    isWhole = false;
  }
  if (!span.isEmpty()) rows.finish(span.low, span.high, pages);
  return isWhole;
}

}  // namespace

// Makes room for the pages in the block cache, with entries that hold no memory themselves.
class RowCache::Charge {
 public:
  explicit Charge(std::shared_ptr<rocksdb::Cache> cache) : cache_(std::move(cache)) {}
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;
  ~Charge() {
    for (rocksdb::Cache::Handle* entry : entries_) cache_->Release(entry);
  }

  void follow(const std::atomic<std::size_t>& bytes) {
    const std::scoped_lock lock(mutex_);
    const std::size_t wanted = bytes / entryBytes;
    for (; entries_.size() > wanted; entries_.pop_back()) cache_->Release(entries_.back());
    while (entries_.size() < wanted) {
      constexpr std::array<char, 16> key{};
      entries_.reserve(std::bit_ceil(wanted));
      entries_.push_back(cache_->CreateStandalone({key.data(), key.size()}, nullptr,
                                                  &rocksdb::kNoopCacheItemHelper, entryBytes,
                                                  /*allow_uncharged=*/true));
    }
  }

  static constexpr std::size_t entryBytes = 256 * kilobyte;

 private:
  std::shared_ptr<rocksdb::Cache> cache_;
  std::mutex mutex_;
  std::vector<rocksdb::Cache::Handle*> entries_;
};

RowCache::RowCache(std::shared_ptr<rocksdb::Cache> blockCache)
    : maxBytes_(blockCache->GetCapacity() / 2),
      charge_(std::make_unique<Charge>(std::move(blockCache))) {}

RowCache::~RowCache() {
  {
    const std::scoped_lock lock(mutex_);
    isStopping_ = true;
  }
  hasWork_.notify_all();
  if (thread_.joinable()) thread_.join();
}

void RowCache::account(std::size_t before, std::size_t after) noexcept {
  const std::size_t total = bytesHeld_.fetch_add(after - before);
  if (total / Charge::entryBytes == (total + after - before) / Charge::entryBytes) return;
  try {
    charge_->follow(bytesHeld_);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the next call catches up.
  }
  if (isNearlyFull()) hasWork_.notify_one();
}

void RowCache::request(CachedRows& rows, std::string_view bound, Direction direction) {
  if (requestsToSkip_.load(std::memory_order_relaxed) > 0) {
    --requestsToSkip_;
    return;
  }
  {
    const std::scoped_lock lock(mutex_);
    if (requests_.size() == maxRequests) return;
    try {
      if (!thread_.joinable()) thread_ = startThread("bennu-rows", [this] { run(); });
    } catch (const std::system_error&) {
      return;
    }
    loaded_.insert(&rows);
    requests_.push_back({&rows, std::string(bound), direction});
  }
  hasWork_.notify_one();
}

void RowCache::remove(CachedRows& rows) noexcept {
  std::unique_lock lock(mutex_);
  std::erase_if(requests_, [&](const Request& request) { return request.rows == &rows; });
  loaded_.erase(&rows);
  hasLeft_.wait(lock, [&] { return visiting_ != &rows; });
}

void RowCache::run() {
  std::unique_lock lock(mutex_);
  while (true) {
    hasWork_.wait(lock, [&] {
      return isStopping_ || !requests_.empty() || (isNearlyFull() && !loaded_.empty());
    });
    if (isStopping_) return;
    if (isNearlyFull() && !loaded_.empty()) {
      evict(lock);
    } else {
      const Request request = std::move(requests_.front());
      requests_.pop_front();
      visiting_ = request.rows;
      lock.unlock();
      load(request);
      lock.lock();
    }
    visiting_ = nullptr;
    hasLeft_.notify_all();
  }
}

// Takes one step of the clock algorithm, whose hand goes through the key spaces in turn.
void RowCache::evict(std::unique_lock<std::mutex>& lock) {
  const auto next = loaded_.lower_bound(sweeping_);
  CachedRows* rows = sweeping_ = visiting_ = next == loaded_.end() ? *loaded_.begin() : *next;
  lock.unlock();
  const bool hasMore = rows->sweep();
  lock.lock();
  if (hasMore) return;
  const auto after = loaded_.upper_bound(rows);
  sweeping_ = after == loaded_.end() ? nullptr : *after;
}

void RowCache::load(const Request& request) {
  constexpr std::size_t leastBytes = 2 * kilobyte;
  constexpr std::size_t mostBytes = 64 * kilobyte;
  // A load costs several misses. So if the cache cannot keep what is read, only a sample of the
  // misses leads to one, which is enough to bring in the rows that are read often.
  constexpr int skippedWhenFull = 32;
  constexpr int skippedAfterFailure = 256;

  CachedRows& rows = *request.rows;
  // While there is room, the more of a key space has been asked for, the more is read ahead.
  const bool hasRoom = bytesHeld_ < maxBytes_ / 4 * 3;
  const std::size_t ahead =
      hasRoom ? std::clamp(rows.bytesHeld() / 32, 2 * leastBytes, mostBytes) : leastBytes;
  const bool isForward = request.direction == Direction::Forward;
  bool hasBegun = false;
  bool isWhole = false;
  std::vector<RowPage> pages;
  try {
    std::optional<KeySpan> span = rows.beginLoad(request.bound, request.direction);
    if (!span) return;
    hasBegun = true;
    span->low = findStart(rows.space(), *span, request.bound, isForward ? leastBytes : ahead);
    isWhole = readPages(rows.space(), *span, request.bound, isForward ? ahead : leastBytes, pages);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // A read that needs these rows meets the same error, and reports it.
  }
  if (hasBegun) rows.endLoad(pages);
  if (!isWhole || !hasRoom) requestsToSkip_ = isWhole ? skippedWhenFull : skippedAfterFailure;
}

}  // namespace bennu
