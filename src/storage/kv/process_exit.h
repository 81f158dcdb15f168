#pragma once

#include <rocksdb/db.h>

#include <atomic>
#include <thread>

namespace bennu {

// Keeps one RocksDB instance safe and usable while the process runs its static destructors. This
// class is thread-safe.
class ProcessExit {
 public:
  // Ends compactions for good and waits for flushes. The thread that ends the process calls it.
  void begin(rocksdb::DB& db) noexcept;
  [[nodiscard]] bool isOnThisThread() const { return thread_.load() == std::this_thread::get_id(); }

 private:
  std::atomic<std::thread::id> thread_;
};

}  // namespace bennu
