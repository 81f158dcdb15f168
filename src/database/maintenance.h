#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <thread>

#include "common/cancellation.h"
#include "table/table_directory.h"

namespace bennu {

// A database's low-priority background thread. It keeps guideposts fresh, and gives back the memory
// of recent writes once the database falls idle. Nothing that it does changes an answer.
class Maintenance {
 public:
  explicit Maintenance(TableDirectory& directory);
  Maintenance(const Maintenance&) = delete;
  Maintenance& operator=(const Maintenance&) = delete;
  // Interrupts the work in progress.
  ~Maintenance();

 private:
  void run();
  void visitStores();
  void visit(const Edition& edition, const Table& table, const RowLayout& layout);

  TableDirectory& directory_;
  std::map<StoreId, std::uint64_t> changedBytesSeen_;
  std::uint64_t sequenceSeen_ = 0;
  int idleRounds_ = 0;

  Cancellation cancellation_;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool isStopping_ = false;
  std::thread thread_;
};

[[nodiscard]] inline std::uint64_t guidepostWidthOf(const Table& table) {
  return table.options.guidepostWidth.value_or(TableOptions::defaultGuidepostWidth);
}

}  // namespace bennu
