#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/monitoring/monitor.h"
#include "storage/table/catalog_manager.h"

namespace bennu {

// Keeps a read-only database up with its writer, which may be in another process or on another
// machine.
//
// RocksDB's secondary instances have no snapshots. So each state of the database has an instance to
// itself, which does not change while any statement reads it. An instance that has fallen out of
// use is moved on to a later state, where the write-ahead log allows.
class Follower {
 public:
  // Opens the latest state, and makes `catalogManager` serve it. Both references must outlive this
  // object.
  Follower(StorageOptions options, CatalogManager& catalogManager, Monitor& monitor);
  Follower(const Follower&) = delete;
  Follower& operator=(const Follower&) = delete;
  ~Follower() { stop(); }

  // Returns how long ago the database was last known to have all that its writer had stored.
  [[nodiscard]] std::chrono::duration<double> lag() const {
    return Clock::now() - currentAt_.load();
  }
  // Ends the thread for good.
  void stop();

 private:
  using Clock = std::chrono::steady_clock;

  struct State {
    std::shared_ptr<Storage> storage;
    std::shared_ptr<CatalogManager> catalogManager;
  };

  void run();
  void refresh();
  // Closes the states that no statement reads any more, and keeps the newest storage as the spare.
  void reclaim();
  void publish(std::shared_ptr<Storage> storage);

  StorageOptions options_;
  CatalogManager& catalogManager_;
  Monitor& monitor_;
  std::vector<State> states_;  // The last is the current one.
  std::shared_ptr<Storage> spare_;
  Clock::time_point changedAt_;
  std::atomic<Clock::time_point> currentAt_ = Clock::now();

  std::mutex mutex_;
  std::condition_variable wake_;
  bool isStopping_ = false;
  std::thread thread_;
};

}  // namespace bennu
