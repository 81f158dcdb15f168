// A database's metrics since it was opened, as rows of SYSTEM.METRICS or in Prometheus's text
// format.
#pragma once

#include <string>

#include "base/types/named_rows.h"
#include "engine/database/engine.h"

namespace bennu {

void addMetricRows(NamedRows& rows, Engine& engine);
[[nodiscard]] std::string metricsText(Engine& engine);

}  // namespace bennu
