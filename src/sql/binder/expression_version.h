#pragma once

#include <set>
#include <span>
#include <string>

#include "base/expr/expr.h"
#include "base/functions/scalar_function.h"
#include "base/types/cast.h"

namespace bennu {

// Collects what the results of a stored expression depend on besides its row: operations whose
// results a release has changed, and the rules of time zones. An index records this as a version,
// because its entries are right only while the version stays the same.
class ExpressionVersion {
 public:
  // The binder calls these functions before it folds constants.
  void noteCall(const ScalarFunction& function, std::span<const ExprPtr> arguments);
  void noteCast(const Cast& cast);

  // Returns whether the expression uses a time zone that may be LOCAL.
  [[nodiscard]] bool mayUseLocalZone() const { return mayUseLocalZone_; }
  // The text is empty if the expression depends on its row alone.
  [[nodiscard]] std::string text() const;

 private:
  void noteZone(const Expr& name);

  std::set<std::string> parts_;
  bool mayUseLocalZone_ = false;
};

}  // namespace bennu
