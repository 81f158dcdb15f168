// Says in words what a statement did.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bennu::shell {

// "no rows", "1 row" or "3 rows".
[[nodiscard]] std::string countOfRows(std::int64_t count);

// "3 rows upserted", or "OK" for a statement that is not about rows.
// Requires: `sql` starts at its first token, as splitScript() leaves it.
[[nodiscard]] std::string summarize(std::string_view sql, std::int64_t updateCount);

}  // namespace bennu::shell
