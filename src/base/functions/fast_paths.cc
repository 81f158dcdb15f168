#include "base/functions/fast_paths.h"

#include <vector>

namespace bennu {
namespace kernel {

void FastPath::run(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) {
  constexpr int longestPause = 32;
  if (count >= fewRows && --batchesToSkip_ < 0) {
    // A single failure may be an accident, but each further failure doubles the number of batches
    // that skip the fast path.
    const bool isDone = attempt(arguments, count, out);
    batchesToSkip_ = isDone ? 0 : backoff_;
    backoff_ = isDone ? 0 : std::min(2 * backoff_ + 1, longestPause);
    if (isDone) return;
  }
  exact_->run(arguments, count, out);
}

void FastPath::copyNulls(std::span<const Vector> arguments, VectorBuffer& out) {
  if (std::ranges::none_of(arguments, &Vector::nulls)) return;
  RowFlags isPresent;
  isPresent.fill(1);
  for (const Vector& argument : arguments) unflagNulls(argument, out.size(), isPresent.data());
  flagWhere(out.size(), out.nullFlags(),
            [flags = isPresent.data()](std::size_t row) { return flags[row] == 0; });
}

namespace {

// Rows in key order are usually in time order too. This kernel computes a few results, finds the
// steps between them by binary search, and fills in the other rows.
class StepFunction final : public FastPath {
 public:
  using FastPath::FastPath;

 private:
  bool attempt(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    const auto isFixed = [](const Vector& each) { return each.isConstant() && !each.isNull(0); };
    if (arguments[0].nulls || !std::ranges::all_of(arguments.subspan(1), isFixed) ||
        !isInOrder(arguments[0], count)) {
      return false;
    }
    instants_ = arguments[0];
    arguments_.assign(arguments.begin(), arguments.end());
    callsLeft_ = count / 8;
    out.reset(count);
    auto* results = out.data<std::int64_t>();
    results[0] = resultAt(0);
    results[count - 1] = resultAt(count - 1);
    return fillBetween(results, 0, count - 1);
  }

  // Returns whether the instants are sorted, in either ascending or descending order.
  static bool isInOrder(const Vector& instants, std::size_t count) {
    if (instants.physical == Physical::Timestamp) {
      const auto instantAt = [&](RowIndex row) { return instants.at<Timestamp>(row); };
      return std::ranges::is_sorted(allRows(count), std::less(), instantAt) ||
             std::ranges::is_sorted(allRows(count), std::greater(), instantAt);
    }
    BatchArray<std::int64_t> scratch;
    return vectorised([count, millis = flatValues(instants, count, scratch)] {
      std::int64_t rises = 0;
      std::int64_t falls = 0;
#pragma omp simd reduction(+ : rises, falls)
      for (std::size_t row = 1; row < count; ++row) {
        rises += millis[row] > millis[row - 1] ? 1 : 0;
        falls += millis[row] < millis[row - 1] ? 1 : 0;
      }
      return rises == 0 || falls == 0;
    });
  }

  std::int64_t resultAt(std::size_t row) {
    arguments_[0] = instants_.skip(row);
    exact().run(arguments_, 1, result_);
    return *result_.data<std::int64_t>();
  }

  // Fills in the results between `first` and `last`, whose own results must be known. Returns false
  // if there are too many steps for the search to pay off.
  bool fillBetween(std::int64_t* results, std::size_t first, std::size_t last) {
    if (results[first] == results[last] || last - first < 2) {
      vectorised([=, result = results[first]] {
#pragma omp simd
        for (std::size_t row = first + 1; row < last; ++row) results[row] = result;
      });
      return true;
    }
    if (callsLeft_-- == 0) return false;
    const std::size_t middle = (first + last) / 2;
    results[middle] = resultAt(middle);
    return fillBetween(results, first, middle) && fillBetween(results, middle, last);
  }

  Vector instants_;
  std::vector<Vector> arguments_;
  VectorBuffer result_;
  std::size_t callsLeft_ = 0;
};

}  // namespace
}  // namespace kernel

ScalarFunction asStepFunction(ScalarFunction function) {
  function.makeKernel = [makeExact = std::move(function.makeKernel)] {
    return std::make_unique<kernel::StepFunction>(makeExact());
  };
  return function;
}

}  // namespace bennu
