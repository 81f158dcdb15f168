// Evaluates AND, OR, CASE and COALESCE. Each argument is evaluated only for the rows that the
// earlier arguments left undecided.
#include <algorithm>

#include "base/expr/evaluator_nodes.h"
#include "base/types/vector_loops.h"

namespace bennu::evaluation {
namespace {

// The rows that are still undecided, each with its position in the result.
class UndecidedRows {
 public:
  void reset(Selection rows) {
    rows_ = rows;
    positions_ = allRows(rows.size());
    if (keptRows_.size() >= rows.size()) return;
    keptRows_.resize(rows.size());
    keptPositions_.resize(rows.size());
    decidedPositions_.resize(rows.size());
  }

  [[nodiscard]] bool empty() const { return rows_.empty(); }
  [[nodiscard]] Selection rows() const { return rows_; }
  [[nodiscard]] Selection positions() const { return positions_; }

  // Keeps the ith open row if isOpen(i).
  template <typename IsOpen>
  void keepIf(IsOpen isOpen) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      // The predicate runs first, because it may read a vector whose indexes are the rows that are
      // about to be overwritten.
      const bool stays = isOpen(i);
      keptRows_[kept] = rows_[i];
      keptPositions_[kept] = positions_[i];
      kept += stays;
    }
    rows_ = {keptRows_.data(), kept};
    positions_ = {keptPositions_.data(), kept};
  }

  // Removes `decided`, a subset of the open rows, and returns the positions of the removed rows.
  [[gnu::noinline]] Selection removeDecided(Selection decided) {
    if (decided.empty()) return {};
    if (decided.size() == rows_.size()) {
      rows_ = {};
      return std::exchange(positions_, {});
    }
    RowFlags isDecided;
    isDecided.fill(0);
    for (const RowIndex row : decided) isDecided[row] = 1;
    RowFlags scratch;
    const std::size_t count = rows_.size();
    const std::uint8_t* flags =
        flatValues({.values = isDecided.data(), .indexes = rows_.data()}, count, scratch);
    const bool arePositionsRows = positions_.data() == rows_.data();
    const Selection positions =
        arePositionsRows ? decided : keepFlagged(positions_, flags, decidedPositions_.data());

    RowFlags stays;
    flagWhere(count, stays.data(), [flags](std::size_t i) { return flags[i] == 0; });
    rows_ = keepFlagged(rows_, stays.data(), keptRows_.data());
    positions_ =
        arePositionsRows ? rows_ : keepFlagged(positions_, stays.data(), keptPositions_.data());
    return positions;
  }

 private:
  Selection rows_;
  Selection positions_;
  std::vector<RowIndex> keptRows_;
  std::vector<RowIndex> keptPositions_;
  std::vector<RowIndex> decidedPositions_;
};

class BranchingNode : public Evaluator {
 public:
  BranchingNode(const Expr& expression, const Compiler& compiler)
      : arguments_(expression.as<expr::And>() || expression.as<expr::Or>()
                       ? compileTerms(expression, compiler)
                       : compiler.compileArguments(expression)),
        result_(expression.type.physical()),
        isFixed_(expression.isFixed()) {}

  Vector evaluate(const Batch& batch, Selection rows) final {
    if (isFixed_) rows = rows.first(1);
    open_.reset(rows);
    result_.reset(rows.size());
    decide(batch, arguments_, open_, result_);
    return isFixed_ ? result_.constantView() : result_.view();
  }

 protected:
  virtual void decide(const Batch& batch, std::span<const EvaluatorPtr> arguments,
                      UndecidedRows& open, VectorBuffer& result) = 0;

  [[nodiscard]] std::span<const EvaluatorPtr> arguments() const { return arguments_; }

 private:
  std::vector<EvaluatorPtr> arguments_;
  VectorBuffer result_;
  UndecidedRows open_;
  bool isFixed_;
};

// Evaluates AND or OR. `decisive` is the value that decides a row: FALSE for AND, and TRUE for OR.
template <bool decisive>
class ConnectiveNode : public BranchingNode {
 public:
  using BranchingNode::BranchingNode;

 private:
  void decide(const Batch& batch, std::span<const EvaluatorPtr> terms, UndecidedRows& open,
              VectorBuffer& result) final {
    auto* values = result.data<std::int64_t>();
    std::fill_n(values, result.size(), !decisive);
    std::uint8_t* nulls = nullptr;
    for (const EvaluatorPtr& term : terms) {
      if (open.empty()) return;
      const Vector outcome = term->evaluate(batch, open.rows());
      if (outcome.nulls) nulls = result.nullFlags();
      const Selection positions = open.positions();
      open.keepIf([&](std::size_t i) {
        const bool isNull = outcome.isNull(i);
        const bool settles = !isNull && (outcome.at<std::int64_t>(i) != 0) == decisive;
        values[positions[i]] = settles == decisive;
        if (nulls) nulls[positions[i]] = !settles && (isNull || nulls[positions[i]]);
        return !settles;
      });
    }
  }
};

class AndNode final : public ConnectiveNode<false> {
 public:
  using ConnectiveNode::ConnectiveNode;

  Selection filter(const Batch& batch, Selection rows) override {
    for (const EvaluatorPtr& term : arguments()) {
      if (rows.empty()) break;
      rows = term->filter(batch, rows);
    }
    return rows;
  }
};

class OrNode final : public ConnectiveNode<true> {
 public:
  using ConnectiveNode::ConnectiveNode;

  Selection filter(const Batch& batch, Selection rows) override {
    failing_.reset(rows);
    for (const EvaluatorPtr& term : arguments()) {
      failing_.removeDecided(term->filter(batch, failing_.rows()));
      if (failing_.empty()) return rows;
    }
    return dropFailing(rows);
  }

 private:
  [[gnu::noinline]] Selection dropFailing(Selection rows) {
    RowFlags passes;
    passes.fill(1);
    for (const RowIndex position : failing_.positions()) passes[position] = 0;
    return keepFlagged(rows, passes.data(), selectionBuffer(rows.size()));
  }

  UndecidedRows failing_;
};

class CaseNode final : public BranchingNode {
 public:
  using BranchingNode::BranchingNode;

 private:
  void decide(const Batch& batch, std::span<const EvaluatorPtr> arms, UndecidedRows& open,
              VectorBuffer& result) override {
    for (; arms.size() > 1 && !open.empty(); arms = arms.subspan(2)) {
      const Selection chosen = arms[0]->filter(batch, open.rows());
      if (chosen.empty()) continue;
      result.scatter(arms[1]->evaluate(batch, chosen), open.removeDecided(chosen));
    }
    if (!open.empty()) result.scatter(arms[0]->evaluate(batch, open.rows()), open.positions());
  }
};

class CoalesceNode final : public BranchingNode {
 public:
  using BranchingNode::BranchingNode;

 private:
  void decide(const Batch& batch, std::span<const EvaluatorPtr> choices, UndecidedRows& open,
              VectorBuffer& result) override {
    for (const EvaluatorPtr& choice : choices) {
      const Vector values = choice->evaluate(batch, open.rows());
      result.scatter(values, open.positions());
      if (!values.nulls) return;
      open.keepIf([&](std::size_t i) { return values.isNull(i); });
      if (open.empty()) return;
    }
  }
};

}  // namespace

EvaluatorPtr compileAnd(const Expr& expression, const Compiler& compiler) {
  return std::make_unique<AndNode>(expression, compiler);
}

EvaluatorPtr compileOr(const Expr& expression, const Compiler& compiler) {
  return std::make_unique<OrNode>(expression, compiler);
}

EvaluatorPtr compileCase(const Expr& expression, const Compiler& compiler) {
  return std::make_unique<CaseNode>(expression, compiler);
}

EvaluatorPtr compileCoalesce(const Expr& expression, const Compiler& compiler) {
  return std::make_unique<CoalesceNode>(expression, compiler);
}

}  // namespace bennu::evaluation
