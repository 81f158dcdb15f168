// The engine's only expression evaluator. It works on batches, and stops allocating memory after
// the first few batches.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/expr/expr.h"
#include "base/types/vector.h"

namespace bennu {

class MembershipFilter;

// The keys that a join has found in one input, published before it opens its other input so that
// scans there can skip rows. A filter whose form is Unknown excludes no rows.
struct RuntimeFilter {
  enum class Form : std::uint8_t { Unknown, List, Range };
  Form form = Form::Unknown;
  std::vector<Value> values;  // The keys of a List, or the two bounds of a Range.
  std::shared_ptr<MembershipFilter> members;
};

// The values that are constant during one execution of a statement.
struct RunValues {
  // The bind values, followed by the results of the init plans. Each value is NULL or has the type
  // that its expression was bound with.
  std::vector<Value> parameters;
  std::vector<RuntimeFilter> runtimeFilters;
  std::int64_t statementTime = 0;  // Milliseconds since 1970.
  Timestamp transactionStart;
  // Identifies the execution. It changes between executions, so that anything derived from the
  // fields above can be cached until it changes.
  std::uint64_t number = 1;
};

// Maps each slot to the index of its column in a batch.
class SlotLayout {
 public:
  SlotLayout() = default;
  explicit SlotLayout(std::span<const SlotId> slots);

  [[nodiscard]] std::size_t positionOf(SlotId slot) const { return positions_.at(slot); }

 private:
  absl::flat_hash_map<SlotId, std::size_t> positions_;
};

// A compiled expression with the working memory to evaluate it. Only one thread may use it at a
// time.
//
// In each call, `rows` must select at least one row of `batch`. Only those rows are evaluated, so
// other rows cannot raise errors. A result is valid until the next call, and only while `batch` and
// `rows` are valid.
class Evaluator {
 public:
  // `run` must outlive the evaluator.
  [[nodiscard]] static std::unique_ptr<Evaluator> compile(const ExprPtr& expression,
                                                          const SlotLayout& layout,
                                                          const RunValues& run);
  // Works like compile(), but the evaluator throws Arena::LimitReached if several rows together
  // make more than batchBytes of strings. The caller then tries again with fewer rows.
  [[nodiscard]] static std::unique_ptr<Evaluator> compileForSlices(const ExprPtr& expression,
                                                                   const SlotLayout& layout,
                                                                   const RunValues& run);

  virtual ~Evaluator() = default;

  // The value for rows[i] is in row i of the result.
  virtual Vector evaluate(const Batch& batch, Selection rows) = 0;
  // Returns the subset of `rows` for which the expression, a condition, is TRUE.
  virtual Selection filter(const Batch& batch, Selection rows);

  Vector evaluateAll(const Batch& batch) { return evaluate(batch, allRows(batch.size)); }
  // Evaluates an expression that reads no column, and returns its value as a constant vector.
  Vector evaluateFixed() { return evaluate(noColumns, allRows(1)); }

 protected:
  // Returns the subset of `rows` for which `condition` is TRUE. Like every function with scratch
  // arrays on the stack, it is never inlined, because evaluators nest deeply.
  [[gnu::noinline]] Selection keepTrue(const Vector& condition, Selection rows);

  // Returns storage for a result of filter() with up to `rows` rows.
  RowIndex* selectionBuffer(std::size_t rows) {
    if (selected_.size() < rows) selected_.resize(rows);
    return selected_.data();
  }

 private:
  static inline const Batch noColumns{.size = 1};

  std::vector<RowIndex> selected_;
};

// Evaluates several expressions over the same rows.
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

// Evaluates an expression that reads no column. It compiles the expression on every call, so it is
// meant for occasional use.
[[nodiscard]] Value evaluateOnce(const ExprPtr& expression, const RunValues& run = {});

// Returns whether the expression, or a part of it, computes a string for each row.
[[nodiscard]] bool makesStrings(const Expr& expression);

}  // namespace bennu
