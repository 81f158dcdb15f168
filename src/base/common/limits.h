// The sizes past which input is refused. docs/reference/sql.md states them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/common/error.h"

namespace bennu::limits {

inline constexpr std::size_t statementBytes = std::size_t{16} << 20;
// The parser takes about half a kilobyte for each token.
inline constexpr std::size_t statementTokens = 2'000'000;
// Brackets and CASE, inside one another.
inline constexpr int nesting = 200;
// With the expressions of its subqueries.
inline constexpr int expressionDepth = 500;
inline constexpr int parameters = 250'000;
inline constexpr std::size_t columns = 4'096;
inline constexpr std::size_t keyColumns = 64;
inline constexpr std::size_t keyBytes = std::size_t{64} << 10;
inline constexpr std::size_t rowBytes = std::size_t{256} << 20;
inline constexpr int saltBuckets = 256;
inline constexpr std::size_t ranges = 4'096;
// For a table or one view, and for a table with all its views.
inline constexpr std::size_t indexesPerTable = 30;
inline constexpr std::size_t indexesWithViews = 1'000;

// Queries inside one another, through views and WITH too.
inline constexpr int queryNesting = 64;
// The tables of a statement, once its views and WITH names are spelt out.
inline constexpr std::size_t relations = 10'000;
// The operators between a table and the result. Each join is one.
inline constexpr int planDepth = 400;
inline constexpr std::uint64_t recursionSteps = 2'000'000;
inline constexpr std::uint64_t recursionRows = 100'000'000;

// For a function whose result may be much larger than its arguments.
inline void requireValueSize(std::size_t bytes) {
  if (bytes > rowBytes)
    fail(ErrorCode::LimitExceeded, "A value has at most {} MB.", rowBytes >> 20);
}

}  // namespace bennu::limits
