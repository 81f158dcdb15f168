#include "base/expr/evaluator.h"

#include "base/common/overloaded.h"
#include "base/expr/evaluator_nodes.h"
#include "base/types/batch_bytes.h"
#include "base/types/membership_filter.h"
#include "base/types/vector_loops.h"

namespace bennu {
namespace evaluation {
namespace {

class ColumnNode final : public Evaluator {
 public:
  explicit ColumnNode(std::size_t position) : position_(position) {}

  Vector evaluate(const Batch& batch, Selection rows) override {
    return batch.columns[position_].select(rows, indexes_);
  }

 private:
  std::size_t position_;
  std::vector<RowIndex> indexes_;
};

class ConstantNode final : public Evaluator {
 public:
  ConstantNode(const Value& value, const DataType& type) : value_(type.physical()) {
    value_.append(value);
  }

  Vector evaluate(const Batch& /*batch*/, Selection /*rows*/) override {
    return value_.constantView();
  }

 private:
  VectorBuffer value_;
};

class ParameterNode final : public Evaluator {
 public:
  ParameterNode(std::size_t index, const DataType& type, const RunValues& run)
      : index_(index), run_(run), value_(type.physical()) {}

  Vector evaluate(const Batch& /*batch*/, Selection /*rows*/) override {
    const Value& bound = run_.parameters[index_];
    value_.reset(1);
    if (bound.isNull()) {
      value_.setNull(0);
    } else {
      withPhysical(value_.physical(), [&]<typename T>() { *value_.data<T>() = bound.as<T>(); });
    }
    return value_.constantView();
  }

 private:
  std::size_t index_;
  const RunValues& run_;
  VectorBuffer value_;
};

class StatementTimeNode final : public Evaluator {
 public:
  StatementTimeNode(const DataType& type, const RunValues& run)
      : time_{.values = &run.statementTime,
              .indexes = allZeroIndexes.data(),
              .physical = type.physical()} {
    if (type.id == TypeId::Timestamp) time_.values = &run.transactionStart;
  }

  Vector evaluate(const Batch& /*batch*/, Selection /*rows*/) override { return time_; }

 private:
  Vector time_;
};

class ConvertNode final : public EagerNode {
 public:
  ConvertNode(const Expr& expression, const Compiler& compiler)
      : EagerNode(expression, compiler), cast_(expression.as<expr::Convert>()->cast) {}

 private:
  void compute(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    const bool widensInteger =
        cast_.from.isIntegral() && cast_.to.id == TypeId::Decimal && cast_.to.length == 0;
    if (!widensInteger || count < fewRows) return applyCast(cast_, arguments[0], count, out);
    out.reset(count);
    gatherValues(arguments[0].data<std::int64_t>(), {arguments[0].indexes, count}, out.unscaled());
    out.widen(0);
    if (arguments[0].nulls)
      gatherValues(arguments[0].nulls, {arguments[0].indexes, count}, out.nullFlags());
  }

  Cast cast_;
};

class CallNode final : public EagerNode {
 public:
  CallNode(const Expr& expression, const Compiler& compiler)
      : EagerNode(expression, compiler),
        function_(*expression.as<expr::Call>()->function),
        run_(compiler.run) {
    if (!function_.generic) return;
    std::vector<DataType> types;
    for (const ExprPtr& argument : expression.arguments) types.push_back(argument->type);
    kernel_ = function_.generic->makeKernel(*function_.generic->fit(types));
  }

 private:
  void compute(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    // A seeded RAND restarts its sequence in each execution.
    const bool restarts =
        function_.info.volatility == Volatility::PerRow && kernelRun_ != run_.number;
    if (!kernel_ || restarts) kernel_ = function_.makeKernel();
    kernelRun_ = run_.number;
    kernel_->run(arguments, count, out);
  }

  const ScalarFunction& function_;
  const RunValues& run_;
  std::unique_ptr<ScalarKernel> kernel_;
  std::uint64_t kernelRun_ = 0;
};

class NotNode final : public EagerNode {
 public:
  using EagerNode::EagerNode;

 private:
  void compute(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    out.reset();
    out.append(arguments[0], count);
    for (std::int64_t& value : std::span(out.data<std::int64_t>(), count)) value ^= 1;
  }
};

class IsNullNode final : public EagerNode {
 public:
  using EagerNode::EagerNode;

 private:
  void compute(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    out.reset(count);
    const Vector column = arguments[0];
    auto* results = out.data<std::int64_t>();
    for (std::size_t row = 0; row < count; ++row) results[row] = column.isNull(row);
  }
};

class RuntimeFilterNode final : public EagerNode {
 public:
  RuntimeFilterNode(const Expr& expression, const Compiler& compiler)
      : EagerNode(expression, compiler),
        index_(expression.as<expr::InRuntimeFilter>()->index),
        run_(compiler.run) {}

  Selection filter(const Batch& batch, Selection rows) override {
    return keepMembers(evaluateArguments(batch, rows)[0], rows);
  }

 private:
  [[gnu::noinline]] Selection keepMembers(const Vector& values, Selection rows) {
    RowFlags flags;
    test(values, rows.size(), flags.data());
    return keepFlagged(rows, flags.data(), selectionBuffer(rows.size()));
  }

  void compute(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    RowFlags flags;
    test(arguments[0], count, flags.data());
    out.reset(count);
    std::copy_n(flags.data(), count, out.data<std::int64_t>());
  }

  void test(const Vector& values, std::size_t count, std::uint8_t* flags) const {
    MembershipFilter* members =
        index_ < run_.runtimeFilters.size() ? run_.runtimeFilters[index_].members.get() : nullptr;
    if (members) {
      members->test(values, count, flags);
    } else {
      std::fill_n(flags, count, 1);
    }
  }

  std::size_t index_;
  const RunValues& run_;
};

template <typename Node, typename... Arguments>
EvaluatorPtr make(const Arguments&... arguments) {
  return std::make_unique<Node>(arguments...);
}

}  // namespace

EagerNode::EagerNode(const Expr& expression, const Compiler& compiler)
    : arguments_(compiler.compileArguments(expression)),
      result_(expression.type.physical()),
      isVolatile_(expression.dependence == Dependence::Volatile) {}

Vector EagerNode::evaluate(const Batch& batch, Selection rows) {
  const std::span<const Vector> arguments = evaluateArguments(batch, rows);
  const bool isConstant = !isVolatile_ && std::ranges::all_of(arguments, &Vector::isConstant);
  const std::size_t count = isConstant ? 1 : rows.size();
  result_.limitBytes(count > 1 ? batchBytes : SIZE_MAX);
  compute(arguments, count, result_);
  return isConstant ? result_.constantView() : result_.view();
}

EvaluatorPtr Compiler::compile(const ExprPtr& expression) const {
  const Expr& root = *expression;
  const auto* convert = root.as<expr::Convert>();
  if (convert && isIdentity(convert->cast)) return compile(root.arguments[0]);
  if (root.soleSlot && !isPerEntry && !root.as<expr::Column>())
    return compilePerEntry(expression, *this);
  return std::visit(
      Overloaded{
          [&](const expr::Constant& node) { return make<ConstantNode>(node.value, root.type); },
          [&](const expr::Column& node) { return make<ColumnNode>(layout.positionOf(node.slot)); },
          [&](const expr::Parameter& node) {
            return make<ParameterNode>(node.index, root.type, run);
          },
          [&](const expr::StatementTime&) { return make<StatementTimeNode>(root.type, run); },
          [&](const expr::Convert&) { return make<ConvertNode>(root, *this); },
          [&](const expr::Call&) { return make<CallNode>(root, *this); },
          [&](const expr::Compare&) { return compileComparison(root, *this); },
          [&](const expr::And&) { return compileAnd(root, *this); },
          [&](const expr::Or&) { return compileOr(root, *this); },
          [&](const expr::Not&) { return make<NotNode>(root, *this); },
          [&](const expr::IsNull&) { return make<IsNullNode>(root, *this); },
          [&](const expr::In&) { return compileIn(root, *this); },
          [&](const expr::InRuntimeFilter&) { return make<RuntimeFilterNode>(root, *this); },
          [&](const expr::Let&) { return compileLet(root, *this); },
          [&](const expr::LetValue& node) { return compileLetValue(node, *this); },
          [&](const expr::Case&) { return compileCase(root, *this); },
          [&](const expr::Coalesce&) { return compileCoalesce(root, *this); }},
      root.node);
}

std::vector<EvaluatorPtr> Compiler::compileArguments(const Expr& parent) const {
  std::vector<EvaluatorPtr> evaluators;
  evaluators.reserve(parent.arguments.size());
  for (const ExprPtr& argument : parent.arguments) evaluators.push_back(compile(argument));
  return evaluators;
}

}  // namespace evaluation

SlotLayout::SlotLayout(std::span<const SlotId> slots) {
  for (std::size_t position = 0; position < slots.size(); ++position) {
    positions_.emplace(slots[position], position);
  }
}

std::unique_ptr<Evaluator> Evaluator::compile(const ExprPtr& expression, const SlotLayout& layout,
                                              const RunValues& run) {
  std::unique_ptr<Evaluator> evaluator = compileForSlices(expression, layout, run);
  return makesStrings(*expression) ? evaluation::inSlices(std::move(evaluator), expression->type)
                                   : std::move(evaluator);
}

std::unique_ptr<Evaluator> Evaluator::compileForSlices(const ExprPtr& expression,
                                                       const SlotLayout& layout,
                                                       const RunValues& run) {
  return evaluation::Compiler{layout, run}.compile(expression);
}

bool makesStrings(const Expr& expression) {
  if (expression.isFixed()) return false;
  const auto* convert = expression.as<expr::Convert>();
  const bool computes = expression.as<expr::Call>() || (convert && !isIdentity(convert->cast));
  return (computes && expression.type.physical() == Physical::Bytes) ||
         std::ranges::any_of(expression.arguments,
                             [](const ExprPtr& argument) { return makesStrings(*argument); });
}

Selection Evaluator::filter(const Batch& batch, Selection rows) {
  return keepTrue(evaluate(batch, rows), rows);
}

Selection Evaluator::keepTrue(const Vector& condition, Selection rows) {
  if (condition.isConstant()) {
    return condition.at<std::int64_t>(0) != 0 && !condition.isNull(0) ? rows : Selection();
  }
  BatchArray<std::int64_t> scratch;
  RowFlags flags;
  flagWhere(rows.size(), flags.data(),
            [values = flatValues(condition, rows.size(), scratch)](std::size_t i) {
              return values[i] != 0;
            });
  unflagNulls(condition, rows.size(), flags.data());
  return keepFlagged(rows, flags.data(), selectionBuffer(rows.size()));
}

EvaluatorList::EvaluatorList(std::vector<std::unique_ptr<Evaluator>> evaluators)
    : evaluators_(std::move(evaluators)), results_(evaluators_.size()) {}

EvaluatorList::EvaluatorList(std::span<const ExprPtr> expressions, const SlotLayout& layout,
                             const RunValues& run)
    : results_(expressions.size()) {
  evaluators_.reserve(expressions.size());
  for (const ExprPtr& expression : expressions) {
    evaluators_.push_back(Evaluator::compile(expression, layout, run));
  }
}

std::span<const Vector> EvaluatorList::evaluate(const Batch& batch, Selection rows) {
  for (std::size_t i = 0; i < evaluators_.size(); ++i) {
    results_[i] = evaluators_[i]->evaluate(batch, rows);
  }
  return results_;
}

Value evaluateOnce(const ExprPtr& expression, const RunValues& run) {
  if (const auto* constant = expression->as<expr::Constant>()) return constant->value;
  if (const auto* parameter = expression->as<expr::Parameter>()) {
    return run.parameters[parameter->index];
  }
  return Evaluator::compile(expression, {}, run)->evaluateFixed().valueAt(0);
}

}  // namespace bennu
