// The context that all parts of CHECK TABLE share.
#pragma once

#include <functional>
#include <string_view>

#include "base/common/cancellation.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// Reports one fault. An empty `remedy` stands for the usual remedy for the object being checked.
using ReportFault = std::function<void(std::string_view fault, std::string_view remedy)>;

// A check reports faults through `report`, but throws Corruption for damage that it cannot read
// past.
struct CheckContext {
  const CatalogVersion& version;
  const Snapshot& snapshot;
  const Table& table;
  const Cancellation& cancellation;
  const ReportFault& report;
  VerifiedFiles& verifiedFiles;
};

}  // namespace bennu
