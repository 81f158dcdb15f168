#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <bennu/dialect.h>
#include "base/types/vector_buffer.h"

namespace bennu {

// Evaluates a function for one call site in one expression, on one thread. A kernel may cache
// state, such as a parsed pattern.
class ScalarKernel {
 public:
  virtual ~ScalarKernel() = default;

  // Computes `count` rows into `out`, which may borrow bytes from the arguments.
  virtual void run(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) = 0;
};

enum class Volatility : std::uint8_t {
  Immutable,     // The same arguments always produce the same result.
  PerStatement,  // The C++ function takes the statement's time, a Date, before its SQL arguments.
  PerRow,        // The function is volatile: each call may produce a different result.
};

// Says what the binder converts each argument of a function to, whatever its type.
enum class ArgumentForm : std::uint8_t { AsWritten, Text, Json };

using ResultTypeRule = std::function<DataType(std::span<const DataType> arguments)>;

// The properties of a scalar function that cannot be derived from its C++ signature.
struct ScalarInfo {
  // The upper-case name. An operator's name is not an identifier, so SQL cannot call it by name.
  std::string name;
  std::string summary;
  Volatility volatility = Volatility::Immutable;
  // If this rule is empty, scalar() derives it from the C++ result type.
  ResultTypeRule resultType;
  ArgumentForm argumentForm = ArgumentForm::AsWritten;
};

// Returns the types to which the arguments must be widened, or nullopt if the function does not
// accept them.
using ParameterRule = std::function<std::optional<std::vector<DataType>>(TypeList arguments)>;

// A signature whose parameter types depend on the arguments. Its kernel factory and its
// ResultTypeRule receive the parameter types, not the original argument types.
struct GenericSignature {
  std::string parameterText;  // The parameter list as users see it, such as "T, ...".
  ParameterRule fit;
  std::function<std::unique_ptr<ScalarKernel>(TypeList parameters)> makeKernel;
};

// One signature of a scalar function.
struct ScalarFunction {
  ScalarInfo info;
  std::vector<DataType> parameters;  // The binder widens the arguments to these types.
  std::function<std::unique_ptr<ScalarKernel>()> makeKernel;
  std::optional<GenericSignature> generic;  // If set, this replaces `parameters` and `makeKernel`.
  Dialect origin = Dialect::Phoenix;        // The dialect whose meaning the signature has.
  bool takesZone = false;  // Whether the session's time zone is passed before the SQL arguments.
};

}  // namespace bennu
