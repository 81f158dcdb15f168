#pragma once

#include <string_view>
#include <vector>

#include "sql/binder/bind_context.h"

namespace bennu {

// Implements the type rules of the SQL dialect. Each function builds an expression from bound
// operands: it checks their types (throwing TypeMismatch), adds the casts that they need, and folds
// the result if it is constant.
class Typing {
 public:
  // Errors are reported at `at`.
  Typing(BindContext& context, Position at) : context_(context), at_(at) {}

  // Requires a BOOLEAN operand. `user` names the clause or operator in the error message.
  [[nodiscard]] ExprPtr condition(const ExprPtr& operand, std::string_view user) const;
  // These three functions convert a value implicitly, as CAST does, and for storing in a column.
  [[nodiscard]] ExprPtr widen(const ExprPtr& operand, const DataType& type) const;
  [[nodiscard]] ExprPtr cast(const ExprPtr& operand, const DataType& type) const;
  [[nodiscard]] ExprPtr assign(const ExprPtr& operand, const Column& column) const;

  // Gives a quoted literal that has found no other type the type of text. Any other operand is
  // returned unchanged.
  [[nodiscard]] ExprPtr settled(const ExprPtr& operand) const;
  [[nodiscard]] ExprPtr inForm(const ExprPtr& operand, ArgumentForm form) const;
  // Returns what the operand is sorted by, which for most types is the operand itself. Throws as
  // requireComparable() does.
  [[nodiscard]] ExprPtr orderKey(const ExprPtr& operand) const;
  [[nodiscard]] bool hasOrderKey(const DataType& type) const;
  // In PostgreSQL's dialect, this turns a CHAR into text with its trailing spaces, which patterns
  // and a few functions see.
  [[nodiscard]] ExprPtr padded(const ExprPtr& operand) const;

  [[nodiscard]] ExprPtr compare(Comparison comparison, ExprPtr left, ExprPtr right) const;
  [[nodiscard]] static ExprPtr isNull(ExprPtr operand);
  [[nodiscard]] ExprPtr isNotDistinct(const ExprPtr& left, const ExprPtr& right) const;
  [[nodiscard]] ExprPtr areNotDistinct(std::span<const ExprPtr> left,
                                       std::span<const ExprPtr> right) const;
  // Works like isNotDistinct() for two values of the same type, in a form that a join can hash.
  [[nodiscard]] ExprPtr same(ExprPtr left, ExprPtr right) const;
  [[nodiscard]] ExprPtr compareRows(Comparison comparison, std::span<const ExprPtr> left,
                                    std::span<const ExprPtr> right) const;
  [[nodiscard]] ExprPtr compareWithAny(Comparison comparison, ExprPtr value,
                                       const ExprPtr& array) const;
  // Converts the operands to the type in which they are compared.
  void makeComparable(std::vector<ExprPtr>& operands) const;
  // Throws NotComparable for a type that has no ordering.
  void requireComparable(const DataType& type) const;
  // Returns `date` plus or minus (according to `sign`) a count of units, such as MONTH.
  [[nodiscard]] ExprPtr addInterval(ExprPtr date, int sign, const ExprPtr& count,
                                    std::string_view unit) const;
  // Builds an IN test. The first operand is the value, and the rest are the items of the list.
  [[nodiscard]] ExprPtr in(std::vector<ExprPtr> operands) const;

  // Calls a function or an operator of the registry. Throws FunctionNotFound if it is unknown.
  [[nodiscard]] ExprPtr call(std::string_view name, std::vector<ExprPtr> arguments) const;
  // Returns an expression that evaluates to `value` where `condition` is TRUE, and throws the given
  // error elsewhere.
  [[nodiscard]] ExprPtr guarded(const ExprPtr& value, ExprPtr condition, ErrorCode code,
                                const std::string& message) const;
  [[nodiscard]] ExprPtr concatenate(std::vector<ExprPtr> operands) const;
  [[nodiscard]] ExprPtr coalesce(std::vector<ExprPtr> choices) const;
  // Builds a CASE. `arms` holds pairs of WHEN and THEN, followed by the ELSE.
  [[nodiscard]] ExprPtr choose(std::vector<ExprPtr> arms) const;

 private:
  void requireSameLength(std::span<const ExprPtr> left, std::span<const ExprPtr> right) const;
  [[nodiscard]] Cast castOf(const DataType& from, const DataType& to, CastMode mode) const;
  [[nodiscard]] ExprPtr convert(const ExprPtr& operand, Cast cast) const;
  [[nodiscard]] bool takesTypeFromPlace(const ExprPtr& operand) const;
  [[nodiscard]] const ScalarFunction* findSignature(std::string_view name,
                                                    std::vector<ExprPtr>& arguments) const;
  [[nodiscard]] DataType commonType(const DataType& left, const DataType& right,
                                    std::string_view user, std::string_view state = "") const;
  [[noreturn]] void failCall(std::string_view name, std::span<const DataType> types) const;

  BindContext& context_;
  Position at_;
};

// Folds an expression whose arguments are all constants. If evaluation fails, the expression is
// returned unchanged, because the execution may never reach it.
[[nodiscard]] ExprPtr folded(ExprPtr expression);

}  // namespace bennu
