#pragma once

#include <cstdint>
#include <optional>

#include "base/expr/evaluator.h"
#include "sql/physical/plan.h"

namespace bennu {

// A plan::LimitOffset, evaluated for one execution.
struct RowCounts {
  std::optional<std::uint64_t> limit;
  std::uint64_t offset = 0;

  // Returns the offset plus the limit, or UINT64_MAX if there is no limit.
  [[nodiscard]] std::uint64_t end() const { return limit ? *limit + offset : UINT64_MAX; }
};

// Evaluates LIMIT and OFFSET. A NULL or negative count is treated as absent.
[[nodiscard]] inline RowCounts countsOf(const plan::LimitOffset& limitOffset,
                                        const RunValues& run) {
  const auto countOf = [&](const ExprPtr& count) -> std::optional<std::uint64_t> {
    const Value value = count ? evaluateOnce(count, run) : Value();
    if (value.isNull() || value.as<std::int64_t>() < 0) return std::nullopt;
    return value.as<std::int64_t>();
  };
  return {countOf(limitOffset.limit), countOf(limitOffset.offset).value_or(0)};
}

}  // namespace bennu
