#pragma once

#include <vector>

#include "sql/binder/expression_binder.h"
#include "sql/binder/table_scope.h"

namespace bennu {

// The bound form of OFFSET (columns) = (values).
struct KeyOffset {
  std::vector<KeyPart> key;  // The key of the table or an index. Rows must come in its order.
  ExprPtr condition;         // This is TRUE for the rows that come after the given key.
};

// Throws OffsetNotKey unless the columns are the whole key of the table or of an index, in order.
[[nodiscard]] KeyOffset bindKeyOffset(BindContext& context, const TableScope& scope,
                                      const ast::KeyOffset& offset);

}  // namespace bennu
