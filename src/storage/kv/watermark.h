// A rising number that survives a crash without needing a write for every increase, because the
// stored value runs ahead of the real value.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

#include "storage/kv/storage.h"

namespace bennu {

// A Watermark is thread-safe.
class Watermark {
 public:
  // The number is stored under `key` in the metadata column family. After a crash, it is up to
  // `stride` higher than it was before. With an empty key, it is not stored at all.
  Watermark(Storage& storage, std::string key, std::int64_t stride, Durability durability);

  // The value is zero until it is first raised.
  [[nodiscard]] std::int64_t value() const { return value_; }
  void raiseTo(std::int64_t value);
  // Raises the value by one, and returns the new value.
  std::int64_t advance();
  // Stores the exact value instead of one that runs ahead. Call it before the database closes.
  void storeExactValue() noexcept;

 private:
  void store(std::int64_t value, Durability durability);

  Storage& storage_;
  std::string key_;
  std::int64_t stride_;
  Durability durability_;
  std::atomic<std::int64_t> value_ = 0;
  std::mutex mutex_;
  std::int64_t stored_ = 0;
};

}  // namespace bennu
