// The memory that this process holds, in bytes. Each throws if the system does not tell.
#pragma once

#include <cstdint>

namespace bench {

[[nodiscard]] std::int64_t residentBytes();
[[nodiscard]] std::int64_t peakResidentBytes();

}  // namespace bench
