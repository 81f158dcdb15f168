#pragma once

#include "table/audit.h"

namespace bennu {

// Reads every page of each of the table's Parquet files. Returns false if any has a fault.
bool auditFiles(const Audit& audit);

}  // namespace bennu
