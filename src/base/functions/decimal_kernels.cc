#include "base/functions/decimal_kernels.h"

#include <bit>

#include "base/functions/fast_paths.h"
#include "base/types/decimal_math.h"
#include "base/types/narrow_decimals.h"

namespace bennu {
namespace {

using Bits = std::uint64_t;

// The bits that the greatest magnitude of each operand needs.
struct OperandWidths {
  int left;
  int right;
};

// Computes `operation` for each row, with arithmetic that wraps around.
template <typename Operation>
OperandWidths compute(const Vector& left, const Vector& right, VectorBuffer& out) {
  const std::size_t count = out.size();
  return withOperands<std::int64_t>(
      left, right, count, [count, results = out.unscaled()](auto leftAt, auto rightAt) {
        return vectorised([=] {
          Bits leftBits = 0;
          Bits rightBits = 0;
#pragma omp simd reduction(| : leftBits, rightBits)
          for (std::size_t row = 0; row < count; ++row) {
            const std::int64_t one = leftAt(row);
            const std::int64_t other = rightAt(row);
            results[row] = static_cast<std::int64_t>(
                Operation()(static_cast<Bits>(one), static_cast<Bits>(other)));
            leftBits |= static_cast<Bits>(one ^ (one >> 63));
            rightBits |= static_cast<Bits>(other ^ (other >> 63));
          }
          return OperandWidths{std::bit_width(leftBits), std::bit_width(rightBits)};
        });
      });
}

class NarrowKernel final : public kernel::FastPath {
 public:
  NarrowKernel(std::unique_ptr<ScalarKernel> exact, DecimalOperation operation)
      : FastPath(std::move(exact)), operation_(operation) {}

 private:
  static constexpr int maxWidth = 62;

  bool attempt(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    out.reset(count);
    if (!(operation_ == DecimalOperation::Multiply ? multiply(arguments, out)
                                                   : add(arguments, out)))
      return false;
    copyNulls(arguments, out);
    return true;
  }

  [[gnu::noinline]] bool add(std::span<const Vector> arguments, VectorBuffer& out) const {
    const AlignedDecimals aligned(arguments[0], arguments[1], out.size());
    if (!aligned.isNarrow()) return false;
    const std::span<const Vector> operands = aligned.operands();
    const OperandWidths widths = operation_ == DecimalOperation::Add
                                     ? compute<std::plus<>>(operands[0], operands[1], out)
                                     : compute<std::minus<>>(operands[0], operands[1], out);
    if (std::max(widths.left, widths.right) > maxWidth) return false;
    out.widen(aligned.scale());
    return true;
  }

  [[gnu::noinline]] static bool multiply(std::span<const Vector> arguments, VectorBuffer& out) {
    BatchArray<std::int64_t> leftScratch;
    BatchArray<std::int64_t> rightScratch;
    const std::optional<NarrowDecimals> left = narrowed(arguments[0], out.size(), leftScratch);
    const std::optional<NarrowDecimals> right = narrowed(arguments[1], out.size(), rightScratch);
    if (!left || !right || left->scale + right->scale > decimal::maxScale) return false;
    const OperandWidths widths = compute<std::multiplies<>>(left->unscaled, right->unscaled, out);
    if (widths.left + widths.right > maxWidth) return false;
    out.widen(left->scale + right->scale);
    return true;
  }

  DecimalOperation operation_;
};

}  // namespace

ScalarFunction withNarrowForm(ScalarFunction function, DecimalOperation operation) {
  function.makeKernel = [makeExact = std::move(function.makeKernel), operation] {
    return std::make_unique<NarrowKernel>(makeExact(), operation);
  };
  return function;
}

}  // namespace bennu
