#pragma once

#include <string_view>
#include <vector>

#include "sql/binder/bind_context.h"

namespace bennu {

// The dialect's rules for types. Each function builds an expression from bound operands: it checks
// their types (203), adds the casts that they need, and works out the result if that is constant.
class Typing {
 public:
  // Errors are reported at `at`.
  Typing(BindContext& context, Position at) : context_(context), at_(at) {}

  // `user` is what needs the condition, for the message.
  [[nodiscard]] ExprPtr condition(const ExprPtr& operand, std::string_view user) const;
  [[nodiscard]] ExprPtr widen(const ExprPtr& operand, const DataType& type) const;
  [[nodiscard]] ExprPtr cast(const ExprPtr& operand, const DataType& type) const;
  [[nodiscard]] ExprPtr assign(const ExprPtr& operand, const Column& column) const;

  [[nodiscard]] ExprPtr compare(Comparison comparison, ExprPtr left, ExprPtr right) const;
  [[nodiscard]] static ExprPtr isNull(ExprPtr operand);
  [[nodiscard]] ExprPtr isNotDistinct(const ExprPtr& left, const ExprPtr& right) const;
  [[nodiscard]] ExprPtr areNotDistinct(std::span<const ExprPtr> left,
                                       std::span<const ExprPtr> right) const;
  // As that, for two values of one type, in the form that a join can hash.
  [[nodiscard]] ExprPtr same(ExprPtr left, ExprPtr right) const;
  [[nodiscard]] ExprPtr compareRows(Comparison comparison, std::span<const ExprPtr> left,
                                    std::span<const ExprPtr> right) const;
  [[nodiscard]] ExprPtr compareWithAny(Comparison comparison, ExprPtr value,
                                       const ExprPtr& array) const;
  // Brings them to the type in which they are compared.
  void makeComparable(std::vector<ExprPtr>& operands) const;
  // Throws 539 for a type that has no order.
  void requireComparable(const DataType& type) const;
  // `date` plus or minus a count of units, such as MONTH.
  [[nodiscard]] ExprPtr addInterval(ExprPtr date, int sign, const ExprPtr& count,
                                    std::string_view unit) const;
  // The first operand is the value, and the rest are the items.
  [[nodiscard]] ExprPtr in(std::vector<ExprPtr> operands) const;

  // A function or an operator of the registry. An unknown one is 6001.
  [[nodiscard]] ExprPtr call(std::string_view name, std::vector<ExprPtr> arguments) const;
  // `value`, or this error where `condition` is not TRUE.
  [[nodiscard]] ExprPtr guarded(const ExprPtr& value, ExprPtr condition, ErrorCode code,
                                const std::string& message) const;
  [[nodiscard]] ExprPtr concatenate(std::vector<ExprPtr> operands) const;
  [[nodiscard]] ExprPtr coalesce(std::vector<ExprPtr> choices) const;
  // [when, then]..., else
  [[nodiscard]] ExprPtr choose(std::vector<ExprPtr> arms) const;

 private:
  void requireSameLength(std::span<const ExprPtr> left, std::span<const ExprPtr> right) const;
  [[nodiscard]] ExprPtr convert(const ExprPtr& operand, Cast cast) const;
  [[nodiscard]] DataType commonType(const DataType& left, const DataType& right,
                                    std::string_view user) const;
  [[noreturn]] void failCall(std::string_view name, std::span<const DataType> types) const;

  BindContext& context_;
  Position at_;
};

// A constant in place of an expression of constants. One that fails is left for the run, which may
// never reach it.
[[nodiscard]] ExprPtr folded(ExprPtr expression);

}  // namespace bennu
