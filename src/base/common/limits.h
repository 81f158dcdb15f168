// The size limits beyond which input is rejected. docs/reference/sql.md documents them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/common/error.h"

namespace bennu::limits {

inline constexpr std::size_t statementBytes = std::size_t{16} << 20;
// The parser uses about half a kilobyte of memory per token.
inline constexpr std::size_t statementTokens = 2'000'000;
// The maximum nesting depth of brackets and CASE expressions.
inline constexpr int nesting = 200;
// The maximum depth of an expression, including the expressions of its subqueries.
inline constexpr int expressionDepth = 500;
inline constexpr int parameters = 250'000;
inline constexpr std::size_t columns = 4'096;
inline constexpr std::size_t keyColumns = 64;
inline constexpr std::size_t keyBytes = std::size_t{64} << 10;
inline constexpr std::size_t rowBytes = std::size_t{256} << 20;
inline constexpr int saltBuckets = 256;
// The maximum number of range partitions in a table.
inline constexpr std::size_t ranges = 4'096;
// The first limit applies to one table or view, and the second to a table with all its views.
inline constexpr std::size_t indexesPerTable = 30;
inline constexpr std::size_t indexesWithViews = 1'000;
inline constexpr std::size_t searchWords = 4'096;

// The maximum nesting depth of queries, including nesting through views and WITH.
inline constexpr int queryNesting = 64;
// The maximum number of tables in a statement after its views and WITH queries are expanded.
inline constexpr std::size_t relations = 10'000;
// The maximum sets of one GROUP BY, and operators (such as joins) between a table and the result.
inline constexpr std::size_t groupingSets = 4'096;
inline constexpr int planDepth = 400;
inline constexpr std::uint64_t recursionSteps = 2'000'000;
inline constexpr std::uint64_t recursionRows = 100'000'000;

// Throws LimitExceeded if a value of `bytes` bytes is too large. Functions whose result may be much
// larger than their arguments call it.
inline void requireValueSize(std::size_t bytes) {
  if (bytes > rowBytes)
    fail(ErrorCode::LimitExceeded, "A value has at most {} MB.", rowBytes >> 20);
}

}  // namespace bennu::limits
