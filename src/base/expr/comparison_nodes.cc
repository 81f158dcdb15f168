// Evaluates comparisons and IN.
#include <algorithm>
#include <optional>

#include "base/expr/evaluator_nodes.h"
#include "base/types/narrow_decimals.h"
#include "base/types/row_set.h"
#include "base/types/vector_loops.h"

namespace bennu::evaluation {
namespace {

// Every comparison reduces to an equality or less-than test, possibly with its operands swapped or
// its result inverted.
struct Test {
  bool isEquality;
  bool swaps;
  bool inverts;
};

Test testFor(Comparison comparison) {
  switch (comparison) {
    case Comparison::Equal: return {true, false, false};
    case Comparison::NotEqual: return {true, false, true};
    case Comparison::Less: return {false, false, false};
    case Comparison::GreaterOrEqual: return {false, false, true};
    case Comparison::Greater: return {false, true, false};
    case Comparison::LessOrEqual: break;
  }
  return {false, true, true};
}

template <typename LeftAt, typename RightAt>
void flagOutcomes(Test test, LeftAt leftAt, RightAt rightAt, std::size_t count, std::uint8_t* flags,
                  const auto& flagAll) {
  const bool inverts = test.inverts;
  if (test.isEquality) {
    flagAll(count, flags,
            [=](std::size_t row) { return isEqual(leftAt(row), rightAt(row)) != inverts; });
  } else {
    flagAll(count, flags,
            [=](std::size_t row) { return isLess(leftAt(row), rightAt(row)) != inverts; });
  }
}

// Sets each row's flag to the result of the test. The flag is meaningless if an operand is NULL.
void compareValues(Test test, std::span<const Vector> operands, std::size_t count,
                   std::uint8_t* flags) {
  const Vector& left = operands[test.swaps ? 1 : 0];
  const Vector& right = operands[test.swaps ? 0 : 1];
  withPhysical(left.physical, [&]<typename T>() {
    if constexpr (std::is_arithmetic_v<T>) {
      withOperands<T>(left, right, count, [&](auto leftAt, auto rightAt) {
        flagOutcomes(test, leftAt, rightAt, count, flags, [](auto... all) { flagWhere(all...); });
      });
    } else {
      const auto rowsOf = [](const Vector& column) {
        return [column](std::size_t row) -> const T& { return column.at<T>(row); };
      };
      flagOutcomes(test, rowsOf(left), rowsOf(right), count, flags,
                   [](std::size_t rows, std::uint8_t* out, auto outcomeAt) {
                     for (std::size_t row = 0; row < rows; ++row) out[row] = outcomeAt(row);
                   });
    }
  });
}

[[gnu::noinline]] bool compareNarrowDecimals(Test test, std::span<const Vector> operands,
                                             std::size_t count, std::uint8_t* flags) {
  const AlignedDecimals aligned(operands[0], operands[1], count);
  if (aligned.isNarrow()) compareValues(test, aligned.operands(), count, flags);
  return aligned.isNarrow();
}

void compareRows(Test test, std::span<const Vector> operands, std::size_t count,
                 std::uint8_t* flags) {
  const bool mayBeNarrow = operands[0].physical == Physical::Decimal && count >= fewRows;
  if (!mayBeNarrow || !compareNarrowDecimals(test, operands, count, flags))
    compareValues(test, operands, count, flags);
}

class CompareNode final : public EagerNode {
 public:
  CompareNode(const Expr& expression, const Compiler& compiler)
      : EagerNode(expression, compiler),
        test_(testFor(expression.as<expr::Compare>()->comparison)) {}

  Selection filter(const Batch& batch, Selection rows) override {
    const std::span<const Vector> operands = evaluateArguments(batch, rows);
    if (!operands[0].isConstant() || !operands[1].isConstant()) return keepPassing(operands, rows);
    return keepPassing(operands, rows.first(1)).empty() ? Selection() : rows;
  }

 private:
  [[gnu::noinline]] Selection keepPassing(std::span<const Vector> operands, Selection rows) {
    RowFlags flags;
    compareRows(test_, operands, rows.size(), flags.data());
    for (const Vector& operand : operands) unflagNulls(operand, rows.size(), flags.data());
    return keepFlagged(rows, flags.data(), selectionBuffer(rows.size()));
  }

  void compute(std::span<const Vector> operands, std::size_t count, VectorBuffer& out) override {
    RowFlags flags;
    compareRows(test_, operands, count, flags.data());
    out.reset(count);
    std::copy_n(flags.data(), count, out.data<std::int64_t>());
    if (!operands[0].nulls && !operands[1].nulls) return;
    std::uint8_t* nulls = out.nullFlags();
    for (std::size_t row = 0; row < count; ++row) {
      nulls[row] = operands[0].isNull(row) || operands[1].isNull(row);
    }
  }

  Test test_;
};

// Evaluates IN for a list whose items are constant during an execution. Each row costs one hash
// lookup, however long the list is.
class InSetNode final : public EagerNode {
 public:
  InSetNode(const Expr& expression, const Compiler& compiler)
      : EagerNode(*makeExpr(expr::In(), expression.type, {expression.arguments[0]}), compiler),
        type_(expression.arguments[0]->type),
        items_(expression.arguments.begin() + 1, expression.arguments.end()),
        run_(compiler.run) {
    for (const ExprPtr& item : items_) variesByRun_ |= item->dependence != Dependence::Nothing;
  }

 private:
  void compute(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    if (!set_ || (variesByRun_ && setRun_ != run_.number)) fillSet();
    numbers_.resize(count);
    set_->find(arguments, numbers_);
    out.reset(count);
    for (std::size_t row = 0; row < count; ++row) {
      const bool isFound = numbers_[row] != RowSet::absent;
      out.data<std::int64_t>()[row] = isFound;
      if (!isFound && (hasNullItem_ || arguments[0].isNull(row))) out.setNull(row);
    }
  }

  void fillSet() {
    VectorBuffer values(type_.physical());
    hasNullItem_ = false;
    for (const ExprPtr& item : items_) {
      const Value value = evaluateOnce(item, run_);
      hasNullItem_ |= value.isNull();
      if (!value.isNull()) values.append(value);
    }
    set_.emplace(std::span(&type_, 1));
    for (std::size_t first = 0; first < values.size(); first += batchRows) {
      const Vector column = values.view(first);
      numbers_.resize(std::min(batchRows, values.size() - first));
      set_->insert({&column, 1}, numbers_);
    }
    setRun_ = run_.number;
  }

  DataType type_;
  std::vector<ExprPtr> items_;
  const RunValues& run_;
  bool variesByRun_ = false;
  std::optional<RowSet> set_;
  std::uint64_t setRun_ = 0;
  bool hasNullItem_ = false;
  std::vector<RowIndex> numbers_;
};

}  // namespace

EvaluatorPtr compileComparison(const Expr& expression, const Compiler& compiler) {
  return std::make_unique<CompareNode>(expression, compiler);
}

EvaluatorPtr compileIn(const Expr& expression, const Compiler& compiler) {
  return std::make_unique<InSetNode>(expression, compiler);
}

}  // namespace bennu::evaluation
