#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <bennu/dialect.h>
#include "base/schema/names.h"
#include "base/types/key_part.h"

namespace bennu {

class Evaluator;
struct Expr;
struct RunValues;

// A stored text means what it meant in the dialect and the time zone of the session that defined
// it.
struct TextOrigin {
  Dialect dialect = Dialect::Phoenix;
  std::string timeZone;  // This is empty in Phoenix's dialect, which is always in UTC.

  bool operator==(const TextOrigin&) const = default;
};

// An expression over a table's columns that is part of the definition of an index or a TTL.
struct StoredExpression {
  // The SQL text as it was written. The catalog stores this text rather than the bound expression.
  std::string text;
  // The columns that the expression refers to, in ascending order of id.
  std::vector<ColumnId> columns;
  // The bound expression, in which each column's slot id equals its column id.
  std::shared_ptr<const Expr> bound;
  // Set if the text uses the column names of this view, rather than those of its base table.
  std::optional<OwnedName> view;
  // For an expression of an index, the text of its ExpressionVersion. It is empty for most
  // expressions.
  std::string version;
  // Set if the results may differ from one process to the next. Only format 1 allowed that in an
  // index.
  bool mayUseLocalZone = false;

  TextOrigin origin;

  [[nodiscard]] bool reads(ColumnId column) const;
  // Compiles the expression for batches that have the columns `inputs`, in that order.
  [[nodiscard]] std::unique_ptr<Evaluator> compile(std::span<const ColumnId> inputs,
                                                   const RunValues& run) const;
};

}  // namespace bennu
