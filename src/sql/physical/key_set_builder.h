#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <string_view>

#include "base/expr/evaluator.h"
#include "sql/physical/key_condition.h"
#include "storage/codec/key_set.h"
#include "storage/codec/row_key.h"

namespace bennu {

// Fills a run's values into a key condition. A value is compared with its column by what it is,
// never cut to fit: an INTEGER key is neither 1.5 nor 2^32 + 1.
class KeySetBuilder {
 public:
  // All three must outlive the filler.
  KeySetBuilder(const KeyAccess& access, const RowLayout& layout, const RunValues& run)
      : access_(access), layout_(layout), run_(run) {}

  [[nodiscard]] KeySet keys();
  // For an access with a whole key: the stored key, until the next call. Empty if no row can have
  // it.
  [[nodiscard]] std::string_view wholeKey();

 private:
  [[nodiscard]] KeySet fill(const KeyCondition& condition);
  [[nodiscard]] KeySet compare(std::size_t position, Comparison comparison,
                               const ExprPtr& expression);
  [[nodiscard]] KeySet compare(std::size_t position, Comparison comparison, const Value& value,
                               const DataType& type) const;
  [[nodiscard]] KeySet inRuntimeFilter(std::size_t position, const Expr& runtimeFilter) const;
  [[nodiscard]] KeySet inArray(std::size_t position, const ExprPtr& array);
  // Valid until the next call.
  [[nodiscard]] const Value& valueOf(const ExprPtr& expression);

  const KeyAccess& access_;
  const RowLayout& layout_;
  const RunValues& run_;
  absl::flat_hash_map<const Expr*, std::unique_ptr<Evaluator>> evaluators_;
  Value computed_;
  RowKeyBuilder key_;
};

}  // namespace bennu
