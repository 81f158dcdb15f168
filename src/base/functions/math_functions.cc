// Powers, logarithms and trigonometry. Outside its domain, a function returns NaN or an infinity.
#include <cmath>
#include <numbers>

#include "base/functions/registry.h"
#include "base/functions/typed_kernel.h"

namespace bennu {
namespace {

void addUnary(FunctionRegistry& registry, const ScalarInfo& info, double (*function)(double)) {
  registry.add(scalar(info, [function](double value) { return function(value); }));
}

}  // namespace

void addMathFunctions(FunctionRegistry& registry) {
  addUnary(registry, {"SQRT", "The square root."}, [](double x) { return std::sqrt(x); });
  addUnary(registry, {"CBRT", "The cube root."}, [](double x) { return std::cbrt(x); });
  addUnary(registry, {"EXP", "e to that power."}, [](double x) { return std::exp(x); });
  addUnary(registry, {"LN", "The natural logarithm."}, [](double x) { return std::log(x); });
  addUnary(registry, {"SIN", "The sine of radians."}, [](double x) { return std::sin(x); });
  addUnary(registry, {"COS", "The cosine of radians."}, [](double x) { return std::cos(x); });
  addUnary(registry, {"TAN", "The tangent of radians."}, [](double x) { return std::tan(x); });

  const ScalarInfo log{"LOG", "The logarithm. The base comes second, and is 10 if left out."};
  addUnary(registry, log, [](double x) { return std::log10(x); });
  registry.add(scalar(log, [](double x, double base) { return std::log(x) / std::log(base); }));
  registry.add(scalar({"POWER", "The first number to the power of the second."},
                      [](double x, double power) { return std::pow(x, power); }));
  registry.add(scalar({"PI", "3.14159..."}, [] { return std::numbers::pi; }));
}

}  // namespace bennu
