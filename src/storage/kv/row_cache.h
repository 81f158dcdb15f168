#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "storage/codec/key_span.h"

namespace rocksdb {
class Cache;
}  // namespace rocksdb

namespace bennu {

class CachedRows;

// The row cache of one database. A step of RocksDB's iterator costs more than all the other work on
// a row, and a lookup searches several sorted runs. So the rows that short reads ask for are kept
// in pages, already merged and uncompressed. A CachedRows holds the pages of one key space.
//
// This class has what those share: the memory, and the thread that loads and evicts pages. A read
// that misses only leaves a request, so it is never slower for the cache. The pages may take half
// of the block cache's capacity, and are charged to it. This class is thread-safe.
class RowCache {
 public:
  explicit RowCache(std::shared_ptr<rocksdb::Cache> blockCache);
  RowCache(const RowCache&) = delete;
  RowCache& operator=(const RowCache&) = delete;
  // Every CachedRows must have been destroyed.
  ~RowCache();

  [[nodiscard]] std::size_t bytesHeld() const { return bytesHeld_; }
  [[nodiscard]] bool isOverfull() const { return bytesHeld_ > maxBytes_; }

  // Queues a load, unless there are too many.
  void request(CachedRows& rows, std::string_view bound, Direction direction);
  // Forgets a key space, and waits until the thread has left it.
  void remove(CachedRows& rows) noexcept;
  // Records that a key space's pages took `before` bytes, and now take `after`.
  void account(std::size_t before, std::size_t after) noexcept;

 private:
  struct Request {
    CachedRows* rows = nullptr;
    std::string bound;
    Direction direction = Direction::Forward;
  };
  class Charge;

  [[nodiscard]] bool isNearlyFull() const { return bytesHeld_ > maxBytes_ / 8 * 7; }
  void run();
  void load(const Request& request);
  void evict(std::unique_lock<std::mutex>& lock);

  const std::size_t maxBytes_;
  std::atomic<std::size_t> bytesHeld_ = 0;
  std::unique_ptr<Charge> charge_;
  // The number of requests that will be ignored before the next is queued.
  std::atomic<int> requestsToSkip_ = 0;

  std::mutex mutex_;
  std::condition_variable hasWork_;
  std::condition_variable hasLeft_;
  std::deque<Request> requests_;
  std::set<CachedRows*> loaded_;  // The key spaces that may have pages.
  CachedRows* sweeping_ = nullptr;
  // The key space that the thread is using with `mutex_` released.
  CachedRows* visiting_ = nullptr;
  bool isStopping_ = false;
  std::thread thread_;
};

}  // namespace bennu
