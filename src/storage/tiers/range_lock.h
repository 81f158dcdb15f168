#pragma once

#include <memory>

#include "storage/table/catalog_version.h"

namespace bennu {

// Reserves one range partition for a move. Commits to the range fail, unless there is a function
// that records their keys. The constructor waits for the table's commits in progress to end.
class RangeLock {
 public:
  // Throws ChangeNotAllowed if the range is already locked.
  RangeLock(const CatalogVersion& version, const Table& table, const Range& range,
            std::function<void(std::string_view key)> record = {});
  RangeLock(const RangeLock&) = delete;
  RangeLock& operator=(const RangeLock&) = delete;
  ~RangeLock();

 private:
  std::shared_ptr<TableState> state_;
  RangeId range_;
};

}  // namespace bennu
