#pragma once

#include <vector>

#include "sql/binder/expression_binder.h"
#include "sql/binder/table_scope.h"

namespace bennu {

// What OFFSET (columns) = (values) stands for.
struct KeyOffset {
  std::vector<KeyPart> key;  // Of the table or of an index: the order in which rows must come.
  ExprPtr condition;         // True of the rows after the given key, in that order.
};

// Throws 2014 unless the columns are a whole key, in order.
[[nodiscard]] KeyOffset bindKeyOffset(BindContext& context, const TableScope& scope,
                                      const ast::KeyOffset& offset);

}  // namespace bennu
