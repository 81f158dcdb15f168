// Expands arrays into rows.
#include <algorithm>

#include "base/expr/evaluator.h"
#include "base/types/array_value.h"
#include "base/types/batch_bytes.h"
#include "base/types/key_codec.h"
#include "execution/executor/operators.h"

namespace bennu {
namespace {

std::vector<ExprPtr> listsOf(const plan::Unnest& plan) {
  std::vector<ExprPtr> lists;
  for (const logical::Unnest::List& list : plan.lists) lists.push_back(list.elements);
  return lists;
}

class Unnest final : public Operator {
 public:
  Unnest(const plan::Unnest& plan, OperatorPtr input, ExecutionContext& context)
      : plan_(plan),
        input_(std::move(input)),
        context_(context),
        evaluators_(listsOf(plan), layoutOf(*plan.input), context.run),
        indexes_(plan.input->output.size()) {
    for (const auto& [elements, slot] : plan.lists)
      lists_.push_back({.decoded = VectorBuffer(slot ? slot->type.physical() : Physical::Int64)});
  }

  void open() override { input_->open(); }

  const Batch* next() override {
    context_.cancellation->check();
    inputRows_.clear();
    ordinals_.reset();
    for (List& list : lists_) {
      list.elements.clear();
      list.decoded.reset();
    }
    while (inputRows_.empty()) {
      if ((!rows_ || row_ == rows_->size) && !readInput()) return nullptr;
      while (row_ < rows_->size && inputRows_.size() < batchRows) step();
    }
    return assemble();
  }

  void close() noexcept override {
    input_->close();
    rows_ = nullptr;
  }

 private:
  struct List {
    std::string_view rest;  // The elements of the current row's array that have not been taken.
    std::vector<std::string_view> elements;
    VectorBuffer decoded;
  };

  bool readInput() {
    rows_ = input_->next();
    row_ = 0;
    position_ = 0;
    if (rows_) values_ = evaluators_.evaluateAll(*rows_);
    return rows_ != nullptr;
  }

  // Takes the next element of each list of the current row, or moves to the next row if all have
  // ended.
  void step() {
    bool hasMore = false;
    for (std::size_t i = 0; i < lists_.size(); ++i) {
      if (values_[i].physical == Physical::Int64) {
        hasMore |= countsOn(i);
        continue;
      }
      if (position_ == 0)
        lists_[i].rest = values_[i].isNull(row_) ? "" : values_[i].at<std::string_view>(row_);
      hasMore |= !lists_[i].rest.empty();
    }
    if (!hasMore) {
      ++row_;
      position_ = 0;
      return;
    }
    for (std::size_t i = 0; i < lists_.size(); ++i) {
      if (values_[i].physical == Physical::Int64) {
        lists_[i].decoded.append(countsOn(i) ? Value(position_ + 1) : Value());
      } else {
        lists_[i].elements.push_back(takeKeyPart(lists_[i].rest, partOf(i)));
      }
    }
    inputRows_.push_back(row_);
    ordinals_.append(Value(++position_));
  }

  [[nodiscard]] bool countsOn(std::size_t list) const {
    return !values_[list].isNull(row_) && position_ < values_[list].at<std::int64_t>(row_);
  }

  [[nodiscard]] KeyPart partOf(std::size_t list) const {
    return arrays::partFor(plan_.lists[list].elements->type.elementType());
  }

  const Batch* assemble() {
    output_.size = inputRows_.size();
    output_.columns.clear();
    for (std::size_t i = 0; i < indexes_.size(); ++i) {
      Vector& column = output_.columns.emplace_back(rows_->columns[i]);
      indexes_[i].clear();
      for (const RowIndex row : inputRows_) indexes_[i].push_back(column.indexes[row]);
      column.indexes = indexes_[i].data();
    }
    for (std::size_t i = 0; i < lists_.size(); ++i) {
      if (!plan_.lists[i].slot) continue;
      if (!lists_[i].elements.empty())
        readKeyParts(lists_[i].elements, partOf(i), lists_[i].decoded);
      output_.columns.push_back(lists_[i].decoded.view());
    }
    output_.columns.push_back(ordinals_.view());
    return &output_;
  }

  const plan::Unnest& plan_;
  OperatorPtr input_;
  ExecutionContext& context_;
  EvaluatorList evaluators_;
  const Batch* rows_ = nullptr;
  std::span<const Vector> values_;
  RowIndex row_ = 0;
  std::int64_t position_ = 0;
  std::vector<List> lists_;
  std::vector<RowIndex> inputRows_;  // The input row that each row of the output belongs to.
  std::vector<std::vector<RowIndex>> indexes_;
  VectorBuffer ordinals_;
  Batch output_;
};

}  // namespace

OperatorPtr makeUnnest(const plan::Unnest& unnest, OperatorPtr input, ExecutionContext& context) {
  return std::make_unique<Unnest>(unnest, std::move(input), context);
}

}  // namespace bennu
