#include "storage/kv/block_cache.h"

#include <rocksdb/advanced_cache.h>

#include <string>

namespace bennu {
namespace {

// When RocksDB deletes a file, it asks the cache to erase each of its blocks unless a reader has
// that block pinned, as a scan has its segments. Nothing would ask again, so those blocks would
// pile up until the cache was full. This cache frees such a block when its last reader has
// finished.
class BlockCache final : public rocksdb::CacheWrapper {
 public:
  using CacheWrapper::CacheWrapper;
  using CacheWrapper::Release;

  [[nodiscard]] const char* Name() const override { return "BennuBlockCache"; }

  bool Release(Handle* handle, bool erases) override {
    if (!erases) return target_->Release(handle, false);
    std::string key;
    ApplyToHandle(this, handle,
                  [&](const rocksdb::Slice& found, auto...) { key = found.ToString(); });
    if (target_->Release(handle, true)) return true;
    target_->Erase(key);
    return false;
  }
};

}  // namespace

std::shared_ptr<rocksdb::Cache> makeBlockCache(std::size_t bytes) {
  return std::make_shared<BlockCache>(rocksdb::HyperClockCacheOptions(bytes, 0).MakeSharedCache());
}

}  // namespace bennu
