// Builds the summary line that says what a statement did.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bennu::shell {

// Returns text such as "no rows", "1 row" or "3 rows".
[[nodiscard]] std::string countOfRows(std::int64_t count);

// Returns text such as "3 rows upserted", or "OK" for a statement that does not change rows.
// Requires that `sql` starts at its first token, as it does after splitScript().
[[nodiscard]] std::string summarize(std::string_view sql, std::int64_t updateCount);

}  // namespace bennu::shell
