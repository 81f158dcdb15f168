#pragma once

#include <memory>

#include "storage/table/catalog_version.h"

namespace bennu {

// Blocks writes to one range partition for as long as it exists: commits to the range fail. The
// constructor waits for the table's commits in progress to end.
class RangeLock {
 public:
  // Throws ChangeNotAllowed if the range is already locked.
  RangeLock(const CatalogVersion& version, const Table& table, const Range& range);
  RangeLock(const RangeLock&) = delete;
  RangeLock& operator=(const RangeLock&) = delete;
  ~RangeLock();

 private:
  std::shared_ptr<TableState> state_;
  RangeId range_;
};

}  // namespace bennu
