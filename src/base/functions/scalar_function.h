#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/types/vector_buffer.h"

namespace bennu {

// A function at one place in one expression, on one thread. It may remember what it has parsed.
class ScalarKernel {
 public:
  virtual ~ScalarKernel() = default;

  // Computes `count` rows into `out`, which may borrow bytes from the arguments.
  virtual void run(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) = 0;
};

enum class Volatility : std::uint8_t {
  Immutable,     // The same arguments always give the same result.
  PerStatement,  // Its C++ form takes the statement's time, a Date, before its SQL arguments.
  PerRow,
};

using ResultTypeRule = std::function<DataType(std::span<const DataType> arguments)>;

// What a registry entry says beyond its C++ signature.
struct ScalarInfo {
  std::string name;  // Upper case. An operator's name is not a word, so SQL cannot call it.
  std::string summary;
  Volatility volatility = Volatility::Immutable;
  ResultTypeRule resultType;  // If absent, the type that the C++ result stands for.
};

// The types to widen these arguments to. Nothing if the function does not take them.
using ParameterRule = std::function<std::optional<std::vector<DataType>>(TypeList arguments)>;

// A signature whose parameters depend on its arguments. Its kernel and its rule for the result get
// the types of the parameters.
struct GenericSignature {
  std::string shown;
  ParameterRule fit;
  std::function<std::unique_ptr<ScalarKernel>(TypeList parameters)> makeKernel;
};

// One signature of a scalar function.
struct ScalarFunction {
  ScalarInfo info;
  std::vector<DataType> parameters;  // The binder widens the arguments to these.
  std::function<std::unique_ptr<ScalarKernel>()> makeKernel;
  std::optional<GenericSignature> generic;  // In place of the two above.
};

}  // namespace bennu
