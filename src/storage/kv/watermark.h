// A rising number that outlasts a crash with no write for each rise: what is stored runs ahead.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

#include "storage/kv/storage.h"

namespace bennu {

// Thread-safe.
class Watermark {
 public:
  // `key` is in the metadata family. After a crash the number is up to `stride` higher than it was.
  Watermark(Storage& storage, std::string key, std::int64_t stride, Durability durability);

  // Zero until it is first raised.
  [[nodiscard]] std::int64_t value() const { return value_; }
  void raiseTo(std::int64_t value);
  // Raises it by one, and returns that.
  std::int64_t advance();
  // Stores the number itself, before the database closes.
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
