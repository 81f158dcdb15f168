#pragma once

#include <memory>

#include "storage/table/catalog_version.h"

namespace bennu {

// Stops the writes to one range for as long as it lives. Those in progress end before it is made.
class RangeLock {
 public:
  // Throws 1010 if the range is held already.
  RangeLock(const CatalogVersion& version, const Table& table, const Range& range);
  RangeLock(const RangeLock&) = delete;
  RangeLock& operator=(const RangeLock&) = delete;
  ~RangeLock();

 private:
  std::shared_ptr<TableState> state_;
  RangeId range_;
};

}  // namespace bennu
