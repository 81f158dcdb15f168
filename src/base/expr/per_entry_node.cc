// Evaluates an expression that reads a single column once for each entry of that column's
// dictionary, instead of once for each row.
#include <algorithm>

#include "base/common/error.h"
#include "base/expr/evaluator_nodes.h"
#include "base/types/batch_bytes.h"
#include "base/types/vector_loops.h"

namespace bennu::evaluation {
namespace {

class PerEntryNode final : public Evaluator {
 public:
  PerEntryNode(const ExprPtr& expression, const Compiler& compiler)
      : position_(compiler.layout.positionOf(*expression->soleSlot)),
        results_(expression->type.physical()),
        input_{std::vector<Vector>(1)} {
    const SlotLayout layout({&*expression->soleSlot, 1});
    inner_ = Compiler{layout, compiler.run, /*isPerEntry=*/true}.compile(expression);
  }

  Vector evaluate(const Batch& batch, Selection rows) override {
    const Vector& column = batch.columns[position_];
    if (column.isConstant()) return inner_->evaluateAll(inputOf(column, 1)).firstRowRepeated();
    if (!hasEntryResults(column, rows.size()))
      return inner_->evaluate(inputOf(column, batch.size), rows);
    Vector result = results_.view();
    result.indexes = column.select(rows, codes_).indexes;
    result.dictionarySize = column.dictionarySize;
    result.dictionaryId = resultId_;
    return result;
  }

  Selection filter(const Batch& batch, Selection rows) override {
    const Vector& column = batch.columns[position_];
    if (column.isConstant()) {
      return inner_->filter(inputOf(column, 1), allRows(1)).empty() ? Selection() : rows;
    }
    if (!hasEntryResults(column, rows.size()))
      return inner_->filter(inputOf(column, batch.size), rows);
    if (isTrue_.empty()) findTrueEntries();
    if (trueEntries_ == 0) return {};
    return trueEntries_ == isTrue_.size()
               ? rows
               : keepTrueEntries(column.select(rows, codes_).indexes, rows);
  }

 private:
  enum class Entries : std::uint8_t { Unknown, Known, Failing };

  const Batch& inputOf(const Vector& column, std::size_t size) {
    input_.columns[0] = column;
    input_.size = size;
    return input_;
  }

  // Returns whether results are available for the column's dictionary entries. The entries are not
  // evaluated until enough rows have been seen to repay the work, as a filter may leave few rows.
  bool hasEntryResults(const Vector& column, std::size_t rows) {
    if (!column.isDictionary()) return false;
    if (std::exchange(dictionaryId_, column.dictionaryId) != column.dictionaryId) {
      entries_ = Entries::Unknown;
      rowsSeen_ = 0;
    }
    rowsSeen_ += rows;
    if (entries_ == Entries::Unknown && rowsSeen_ >= column.dictionarySize / 4)
      evaluateEntries(column);
    return entries_ == Entries::Known;
  }

  void evaluateEntries(const Vector& column) {
    results_.reset();
    results_.limitBytes(4 * batchBytes);
    isTrue_.clear();
    resultId_ = newDictionaryId();
    try {
      for (std::size_t first = 0; first < column.dictionarySize; first += batchRows) {
        const std::size_t count = std::min(batchRows, column.dictionarySize - first);
        results_.append(inner_->evaluateAll(inputOf(column.valuesFrom(first), count)), count);
      }
      entries_ = Entries::Known;
    } catch (const SQLException&) {
      // The failing entry may not occur in any requested row, so fall back to evaluating the rows.
      entries_ = Entries::Failing;
    } catch (const Arena::LimitReached&) {
      entries_ = Entries::Failing;
    }
  }

  void findTrueEntries() {
    for (std::size_t entry = 0; entry < results_.size(); ++entry) {
      isTrue_.push_back(!results_.isNull(entry) && results_.data<std::int64_t>()[entry] != 0);
    }
    trueEntries_ = std::ranges::count(isTrue_, 1);
  }

  [[gnu::noinline]] Selection keepTrueEntries(const RowIndex* codes, Selection rows) {
    RowFlags flags;
    if (isTrue_.size() > 32) {
      gatherValues(isTrue_.data(), {codes, rows.size()}, flags.data());
    } else {
      // Shifting a bit mask vectorises, whereas a table lookup does not.
      std::uint32_t bits = 0;
      for (std::size_t entry = 0; entry < isTrue_.size(); ++entry) {
        bits |= std::uint32_t{isTrue_[entry]} << entry;
      }
      flagWhere(rows.size(), flags.data(),
                [=](std::size_t i) { return ((bits >> codes[i]) & 1) != 0; });
    }
    return keepFlagged(rows, flags.data(), selectionBuffer(rows.size()));
  }

  std::size_t position_;
  VectorBuffer results_;
  Batch input_;
  EvaluatorPtr inner_;

  std::uint64_t dictionaryId_ = 0;
  std::size_t rowsSeen_ = 0;
  Entries entries_ = Entries::Unknown;
  std::uint64_t resultId_ = 0;
  std::vector<std::uint8_t> isTrue_;
  std::size_t trueEntries_ = 0;
  std::vector<RowIndex> codes_;
};

}  // namespace

EvaluatorPtr compilePerEntry(const ExprPtr& expression, const Compiler& compiler) {
  return std::make_unique<PerEntryNode>(expression, compiler);
}

}  // namespace bennu::evaluation
