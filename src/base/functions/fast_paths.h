// Quicker ways to a function's result, for the batches that allow them. The function's own kernel
// stays the definition: it takes every batch that a shortcut cannot vouch for, and raises every
// error.
#pragma once

#include <algorithm>
#include <memory>

#include "base/functions/scalar_function.h"
#include "base/types/vector_loops.h"

namespace bennu {

// A result that is right if `overflow` is zero.
template <typename T>
struct Flagged {
  T value;
  std::uint64_t overflow;
};

namespace kernel {

class FastPath : public ScalarKernel {
 public:
  explicit FastPath(std::unique_ptr<ScalarKernel> exact) : exact_(std::move(exact)) {}

  void run(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) final;

 protected:
  // False if it cannot vouch for the batch.
  virtual bool attempt(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) = 0;

  ScalarKernel& exact() { return *exact_; }
  // Makes NULL each row in which an argument is.
  static void copyNulls(std::span<const Vector> arguments, VectorBuffer& out);

 private:
  std::unique_ptr<ScalarKernel> exact_;
  int batchesToSitOut_ = 0;
  int pause_ = 0;
};

template <typename T, typename Operation>
class Branchless final : public FastPath {
 public:
  using FastPath::FastPath;

 private:
  bool attempt(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    out.reset(count);
    const auto compute = [count, results = out.data<T>()](auto leftAt, auto rightAt) {
      return vectorised([=] {
        std::uint64_t overflow = 0;
#pragma omp simd reduction(| : overflow)
        for (std::size_t row = 0; row < count; ++row) {
          results[row] = Operation()(leftAt(row), rightAt(row)).value;
          overflow |= Operation()(leftAt(row), rightAt(row)).overflow;
        }
        return overflow;
      });
    };
    if (withOperands<T>(arguments[0], arguments[1], count, compute) != 0) return false;
    copyNulls(arguments, out);
    return true;
  }
};

}  // namespace kernel

// For an operator on two values of type T, int64_t or double. `operation` gives a Guess<T> with no
// branch, for any operands at all, so that its loop vectorises.
template <typename T, typename Operation>
ScalarFunction withBranchlessForm(ScalarFunction function, Operation /*operation*/) {
  function.makeKernel = [makeExact = std::move(function.makeKernel)] {
    return std::make_unique<kernel::Branchless<T, Operation>>(makeExact());
  };
  return function;
}

// For a function from a date or timestamp to a whole number or date that never falls as its first
// argument rises, such as TRUNC. Where two instants have one result, so do all between them.
[[nodiscard]] ScalarFunction asStepFunction(ScalarFunction function);

}  // namespace bennu
