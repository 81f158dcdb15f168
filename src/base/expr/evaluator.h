// The one evaluator. It works on batches, and allocates nothing once it has seen a few.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/expr/expr.h"
#include "base/types/vector.h"

namespace bennu {

// What a join has found among its keys, before it opens its other input.
struct RuntimeFilter {
  enum class Form : std::uint8_t { Unknown, List, Range };
  Form form = Form::Unknown;
  std::vector<Value> values;  // For a range, its two ends.
};

// What is fixed for one run of a statement.
struct RunValues {
  // Each is NULL, or has the type that its expression was bound with.
  // After the binds come the values of the subqueries that are run first.
  std::vector<Value> parameters;
  std::vector<RuntimeFilter> runtimeFilters;
  std::int64_t statementTime = 0;  // Milliseconds since 1970.
  // Changes from run to run, so that what was worked out from the above can be kept within one.
  std::uint64_t number = 1;
};

// Where each slot is among the columns of a batch.
class SlotLayout {
 public:
  SlotLayout() = default;
  explicit SlotLayout(std::span<const SlotId> slots);

  [[nodiscard]] std::size_t positionOf(SlotId slot) const { return positions_.at(slot); }

 private:
  absl::flat_hash_map<SlotId, std::size_t> positions_;
};

// An expression with the working memory to evaluate it, for one thread at a time.
//
// `rows` picks at least one row of `batch`. Only those rows are evaluated, so an error in another
// cannot surface. A result lasts until the next call, and as long as `batch` and `rows` do.
class Evaluator {
 public:
  // `run` must outlive the evaluator.
  [[nodiscard]] static std::unique_ptr<Evaluator> compile(const ExprPtr& expression,
                                                          const SlotLayout& layout,
                                                          const RunValues& run);
  virtual ~Evaluator() = default;

  // The value for rows[i] is in row i of the result.
  virtual Vector evaluate(const Batch& batch, Selection rows) = 0;
  // Those of `rows` for which a condition is TRUE.
  virtual Selection filter(const Batch& batch, Selection rows);

  Vector evaluateAll(const Batch& batch) { return evaluate(batch, allRows(batch.size)); }
  // For an expression that reads no column: its value, as a constant vector.
  Vector evaluateFixed() { return evaluate(noColumns, allRows(1)); }

 protected:
  // Never inlined, like all that has working room on the stack: evaluators nest deeply.
  [[gnu::noinline]] Selection keepTrue(const Vector& condition, Selection rows);

  // Room for a result of filter().
  RowIndex* selectionBuffer(std::size_t rows) {
    if (selected_.size() < rows) selected_.resize(rows);
    return selected_.data();
  }

 private:
  static inline const Batch noColumns{.size = 1};

  std::vector<RowIndex> selected_;
};

// Evaluates several expressions side by side.
class EvaluatorList {
 public:
  EvaluatorList(std::span<const ExprPtr> expressions, const SlotLayout& layout,
                const RunValues& run);
  explicit EvaluatorList(std::vector<std::unique_ptr<Evaluator>> evaluators);

  std::span<const Vector> evaluate(const Batch& batch, Selection rows);
  std::span<const Vector> evaluateAll(const Batch& batch) {
    return evaluate(batch, allRows(batch.size));
  }

 private:
  std::vector<std::unique_ptr<Evaluator>> evaluators_;
  std::vector<Vector> results_;
};

// The value of an expression that reads no column. For occasional use: it compiles each time.
[[nodiscard]] Value evaluateOnce(const ExprPtr& expression, const RunValues& run = {});

}  // namespace bennu
