// What the parts of CHECK TABLE share.
#pragma once

#include <functional>
#include <string_view>

#include "base/common/cancellation.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// An empty remedy stands for the usual one for what is being checked.
using ReportFault = std::function<void(std::string_view fault, std::string_view remedy)>;

// An audit throws 9004 for damage that it cannot read past.
struct CheckContext {
  const CatalogVersion& version;
  const Snapshot& snapshot;
  const Table& table;
  const Cancellation& cancellation;
  const ReportFault& report;
};

}  // namespace bennu
