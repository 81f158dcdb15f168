// Tries constraints on all the live rows of a table, for CHECK TABLE and for DDL that adds a
// constraint. Each function calls `report` with the error for each violation.
#pragma once

#include <absl/functional/function_ref.h>

#include "base/common/cancellation.h"
#include "storage/scan/store_view.h"

namespace bennu {

using ReportViolation = absl::FunctionRef<void(const SQLException& violation)>;

// Tries NOT NULL and the CHECK constraints.
void checkRowConstraints(const Table& table, const ViewMaker& viewOf,
                         const Cancellation& cancellation, ReportViolation report);

void checkForeignKey(const Table& child, const ForeignKey& key, const Table& parent,
                     const ViewMaker& viewOf, const Cancellation& cancellation,
                     ReportViolation report);

}  // namespace bennu
