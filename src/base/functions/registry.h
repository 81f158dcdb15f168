#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/functions/aggregate_function.h"
#include "base/functions/scalar_function.h"

namespace bennu {

// Maps upper-case names to functions and operators.
class FunctionRegistry {
 public:
  using Scalars = std::map<std::string, std::vector<ScalarFunction>, std::less<>>;
  using Aggregates = std::map<std::string, AggregateFunction, std::less<>>;

  // Returns the registry of built-in functions, which lives as long as the process.
  [[nodiscard]] static const FunctionRegistry& builtIn();

  void add(ScalarFunction function);
  void add(AggregateFunction function);

  // Gives PostgreSQL's dialect those of a function's signatures whose parameters all have one of
  // `types`.
  void share(std::string_view name, std::initializer_list<TypeId> types);

  [[nodiscard]] const Scalars& scalars() const { return scalars_; }
  [[nodiscard]] const Aggregates& aggregates() const { return aggregates_; }
  // Returns the names that SQL can call, which excludes operators.
  [[nodiscard]] std::vector<std::string> callableNames() const;

  [[nodiscard]] std::span<const ScalarFunction> findScalar(std::string_view name) const;
  [[nodiscard]] const AggregateFunction* findAggregate(std::string_view name) const;

 private:
  Scalars scalars_;
  Aggregates aggregates_;
  Dialect origin_ = Dialect::Phoenix;  // The origin of the signatures that are being added.
};

// Returns the parameters that an SQL call supplies, which excludes the implicit statement time or
// time zone.
[[nodiscard]] std::span<const DataType> sqlParameters(const ScalarFunction& function);

// These functions format a list of types, such as "(VARCHAR, BIGINT)".
[[nodiscard]] std::string describeTypes(TypeList types);
[[nodiscard]] std::string describeParameters(const ScalarFunction& function);

// Returns the types to which a signature needs the arguments widened, or nullopt if it does not
// accept them.
[[nodiscard]] std::optional<std::vector<DataType>> parametersFor(const ScalarFunction& signature,
                                                                 TypeList arguments);

// Returns the signature that accepts these arguments with the least widening, or null if none
// accepts them. The first signature wins a tie. If both dialects have the function, PostgreSQL's
// sees only its own signatures, and Phoenix's prefers its own for the types that Phoenix has.
[[nodiscard]] const ScalarFunction* chooseSignature(std::span<const ScalarFunction> signatures,
                                                    TypeList arguments, Dialect dialect);

void addArithmeticOperators(FunctionRegistry& registry);
void addNumberFunctions(FunctionRegistry& registry);
void addTextFunctions(FunctionRegistry& registry);
void addDateFunctions(FunctionRegistry& registry);
void addCommonAggregates(FunctionRegistry& registry);
void addMathFunctions(FunctionRegistry& registry);
void addSearchFunctions(FunctionRegistry& registry);
void addConversionFunctions(FunctionRegistry& registry);
void addRegexFunctions(FunctionRegistry& registry);
void addBinaryFunctions(FunctionRegistry& registry);
void addArrayFunctions(FunctionRegistry& registry);
void addJsonFunctions(FunctionRegistry& registry);
void addAnyTypeFunctions(FunctionRegistry& registry);
// Adds GREATEST, for which `sign` is 1, or LEAST, for which it is -1.
void addExtreme(FunctionRegistry& registry, const char* name, const char* summary, int sign,
                bool skipsNulls);
void addCatalogFunctions(FunctionRegistry& registry);
void addStatisticalAggregates(FunctionRegistry& registry);
void addRegressionAggregates(FunctionRegistry& registry);
void addOrderedAggregates(FunctionRegistry& registry);

namespace postgres {
void addArithmetic(FunctionRegistry& registry);
void addMathFunctions(FunctionRegistry& registry);
void addDateArithmetic(FunctionRegistry& registry);
void addDateParts(FunctionRegistry& registry);
void addDateFormats(FunctionRegistry& registry);
void addNumberFormats(FunctionRegistry& registry);
void addTextFunctions(FunctionRegistry& registry);
void addVariadicFunctions(FunctionRegistry& registry);
void addRegexFunctions(FunctionRegistry& registry);
void addBinaryFunctions(FunctionRegistry& registry);
void addArrayFunctions(FunctionRegistry& registry);
void addJsonOperators(FunctionRegistry& registry);
void addJsonFunctions(FunctionRegistry& registry);
void addCollectingAggregates(FunctionRegistry& registry);
}  // namespace postgres

}  // namespace bennu
