// Evaluates a batch in slices, if the strings that an expression makes for all its rows are too
// large.

#include "base/expr/evaluator_nodes.h"
#include "base/types/batch_bytes.h"

namespace bennu::evaluation {
namespace {

class SlicingNode final : public Evaluator {
 public:
  SlicingNode(EvaluatorPtr inner, const DataType& type)
      : inner_(std::move(inner)), result_(type.physical()) {}

  Vector evaluate(const Batch& batch, Selection rows) override {
    Vector values;
    result_.reset();
    const bool isWhole = forEachSlice(rows, [&](Selection slice) {
      values = inner_->evaluate(batch, slice);
      if (slice.size() < rows.size()) result_.append(values, slice.size());
    });
    return isWhole ? values : result_.view();
  }

  Selection filter(const Batch& batch, Selection rows) override {
    Selection passing;
    kept_.clear();
    const bool isWhole = forEachSlice(rows, [&](Selection slice) {
      passing = inner_->filter(batch, slice);
      if (slice.size() < rows.size()) kept_.insert(kept_.end(), passing.begin(), passing.end());
    });
    return isWhole ? passing : kept_;
  }

 private:
  // Returns whether one slice had all the rows.
  template <typename Work>
  bool forEachSlice(Selection rows, const Work& work) {
    std::size_t slices = 0;
    while (!rows.empty()) {
      const Selection slice = rows.first(std::min(rows.size(), size_.rows()));
      try {
        work(slice);
        size_.noteSuccess();
        rows = rows.subspan(slice.size());
        ++slices;
      } catch (const Arena::LimitReached&) {
        size_.shrink(slice.size());
      }
    }
    return slices == 1;
  }

  EvaluatorPtr inner_;
  SliceSize size_;
  VectorBuffer result_;
  std::vector<RowIndex> kept_;
};

}  // namespace

EvaluatorPtr inSlices(EvaluatorPtr evaluator, const DataType& type) {
  return std::make_unique<SlicingNode>(std::move(evaluator), type);
}

}  // namespace bennu::evaluation
