// Reports the resident memory of this process, in bytes. Both functions throw if the system does
// not provide the figure.
#pragma once

#include <cstdint>

namespace bench {

[[nodiscard]] std::int64_t residentBytes();
[[nodiscard]] std::int64_t peakResidentBytes();

}  // namespace bench
