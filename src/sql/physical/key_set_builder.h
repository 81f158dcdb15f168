#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <string_view>

#include "base/expr/evaluator.h"
#include "sql/physical/key_condition.h"
#include "storage/codec/key_set.h"
#include "storage/codec/row_key.h"

namespace bennu {

// Evaluates a key condition with the values of one execution, to produce the keys to read. A value
// is compared with its column exactly, and is never truncated to fit: no INTEGER key equals 1.5 or
// 2^32 + 1.
class KeySetBuilder {
 public:
  // The arguments must outlive the builder.
  KeySetBuilder(const KeyAccess& access, const RowLayout& layout, const RunValues& run)
      : access_(access), layout_(layout), run_(run) {}

  [[nodiscard]] KeySet keys();
  // Returns the one stored key that can match, or an empty view if no row can match. The key is
  // valid until the next call. Requires that access.wholeKey is not empty.
  [[nodiscard]] std::string_view wholeKey();

 private:
  [[nodiscard]] KeySet fill(const KeyCondition& condition);
  [[nodiscard]] KeySet fillAll(std::span<const KeyCondition> conditions);
  [[nodiscard]] KeySet oneOf(std::size_t position, std::span<const Value> values,
                             const DataType& type) const;
  [[nodiscard]] KeySet compare(std::size_t position, Comparison comparison,
                               const ExprPtr& expression);
  [[nodiscard]] KeySet compare(std::size_t position, Comparison comparison, const Value& value,
                               const DataType& type) const;
  [[nodiscard]] KeySet inRuntimeFilter(std::size_t position, const Expr& runtimeFilter) const;
  [[nodiscard]] KeySet inArray(std::size_t position, const ExprPtr& array);
  // Evaluates an expression that reads no column. The result is valid until the next call.
  [[nodiscard]] const Value& valueOf(const ExprPtr& expression);

  const KeyAccess& access_;
  const RowLayout& layout_;
  const RunValues& run_;
  absl::flat_hash_map<const Expr*, std::unique_ptr<Evaluator>> evaluators_;
  // The sets that are being built leave out this many leading columns of the key.
  std::size_t skipped_ = 0;
  Value computed_;
  RowKeyBuilder key_;
};

}  // namespace bennu
