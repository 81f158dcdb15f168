#pragma once

#include <deque>
#include <future>

#include "storage/bucket/bucket_directory.h"
#include "storage/bucket/disk_cache.h"

namespace bennu {

// Reads and writes a database's blobs, through the local cache. A read that misses fetches ranges
// of objects, and one that goes on from an earlier read has the following blocks fetched in
// parallel. This class is thread-safe.
class BlobStore {
 public:
  // Uploads one blob. One thread at a time may use it.
  class Writer {
   public:
    Writer(BlobStore& store, std::uint64_t position) : store_(store), blob_{position, randomId()} {}

    void append(std::string_view bytes);
    // Waits until every part is in the bucket.
    [[nodiscard]] Blob finish();

   private:
    void sendPart();
    void awaitPart();

    BlobStore& store_;
    Blob blob_;
    std::string content_;
    std::uint64_t partsSent_ = 0;
    std::deque<std::future<void>> sending_;
  };

  // `directory` must outlive this object.
  BlobStore(BucketDirectory& directory, const std::filesystem::path& folder,
            std::optional<std::uint64_t> cacheBytes);
  BlobStore(const BlobStore&) = delete;
  BlobStore& operator=(const BlobStore&) = delete;
  ~BlobStore() { transfers_.remove(this); }

  [[nodiscard]] std::uint64_t bytesCached() const { return cache_.bytesHeld(); }

  // The bytes must lie within the blob. Throws Corruption if its object is missing or damaged.
  void read(const Blob& blob, std::uint64_t offset, std::span<char> out);
  // Reads the whole blob from the bucket, whatever the cache has, and throws as read() does.
  void verify(const Blob& blob);
  // Frees the blob's room in the cache.
  void forget(const Blob& blob);
  // Makes every later upload fail.
  void stopUploads() { uploads_ = false; }

 private:
  // Consecutive blocks of one part that are being fetched.
  struct Fetch {
    std::uint64_t firstBlock = 0;
    std::shared_future<std::string> pages;
  };

  // A run of reads that move forwards through a blob.
  struct Stream {
    std::uint64_t blob = 0;
    std::uint64_t block = 0;
    std::uint64_t window = 0;  // The number of blocks that are fetched ahead of it.
  };

  [[nodiscard]] DiskCache::Outcome readCached(const Blob& blob, std::uint64_t offset,
                                              std::span<char> out);
  void readMissing(const Blob& blob, std::uint64_t offset, std::span<char> out,
                   std::uint64_t endBlock);

  // These three functions require the mutex.
  [[nodiscard]] std::uint64_t windowAfter(const Blob& blob, std::uint64_t first,
                                          std::uint64_t last);
  // Starts to fetch what is lacking after `block`, up to `endBlock` and then as far as its window.
  void fetchAhead(const Blob& blob, std::uint64_t block, std::uint64_t endBlock);
  // Registers a fetch, and returns the work that makes it.
  [[nodiscard]] std::function<void()> prepareFetch(const Blob& blob, std::uint64_t first,
                                                   std::uint64_t end, DiskCache::Origin origin);

  [[nodiscard]] std::string download(const Blob& blob, std::uint64_t first, std::uint64_t end);
  void upload(const Blob& blob, std::uint64_t part, std::string_view content);
  void addToCache(const Blob& blob, std::uint64_t firstBlock, std::string_view pages,
                  DiskCache::Origin origin);

  BucketDirectory& directory_;
  DiskCache cache_;
  std::atomic<bool> uploads_ = true;
  std::mutex mutex_;
  absl::flat_hash_map<DiskCache::Key, Fetch> fetches_;
  std::deque<Stream> streams_;  // The most recent comes first.
  JobQueue transfers_{"bennu-transfer", 32};
};

}  // namespace bennu
