// Fast paths that compute a function's result for the batches that allow it. The function's exact
// kernel still defines the result: it handles every batch for which a fast path cannot guarantee
// the right result, and it raises every error.
#pragma once

#include <algorithm>
#include <memory>

#include "base/functions/scalar_function.h"
#include "base/types/vector_loops.h"

namespace bennu {

// A checked result: `value` is correct if `overflow` is zero.
template <typename T>
struct Flagged {
  T value;
  std::uint64_t overflow;
};

namespace kernel {

// A kernel that tries a fast path first, and falls back to the exact kernel.
class FastPath : public ScalarKernel {
 public:
  explicit FastPath(std::unique_ptr<ScalarKernel> exact) : exact_(std::move(exact)) {}

  void run(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) final;

 protected:
  // Tries the fast path. Returns false if it cannot guarantee the right result for this batch.
  virtual bool attempt(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) = 0;

  ScalarKernel& exact() { return *exact_; }
  // Sets the result to NULL in each row where any argument is NULL.
  static void copyNulls(std::span<const Vector> arguments, VectorBuffer& out);

 private:
  std::unique_ptr<ScalarKernel> exact_;
  int batchesToSkip_ = 0;
  int backoff_ = 0;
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

// Adds a vectorised fast path to a binary operator on T, which is int64_t or double. `operation`
// must return a Flagged<T> for any operands without branching, so that its loop vectorises.
template <typename T, typename Operation>
ScalarFunction withBranchlessForm(ScalarFunction function, Operation /*operation*/) {
  function.makeKernel = [makeExact = std::move(function.makeKernel)] {
    return std::make_unique<kernel::Branchless<T, Operation>>(makeExact());
  };
  return function;
}

// Adds a fast path to a function, such as TRUNC, that maps a date or timestamp to an integer or a
// date and never decreases as its first argument increases. If two instants have the same result,
// then so do all the instants between them.
[[nodiscard]] ScalarFunction asStepFunction(ScalarFunction function);

}  // namespace bennu
