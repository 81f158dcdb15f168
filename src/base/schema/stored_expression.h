#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/schema/names.h"
#include "base/types/key_part.h"

namespace bennu {

class Evaluator;
struct Expr;
struct RunValues;

// An expression of a table's columns that is part of an index or of a TTL.
struct StoredExpression {
  std::string text;                   // As it was written. This is what is stored.
  std::vector<ColumnId> columns;      // Those that it names, in ascending order.
  std::shared_ptr<const Expr> bound;  // The slot of each column is its id.
  std::optional<OwnedName> view;      // Set if the text has the names of a view on the table.

  [[nodiscard]] bool reads(ColumnId column) const;
  // Compiles it for batches that have the columns `inputs`, in that order.
  [[nodiscard]] std::unique_ptr<Evaluator> compile(std::span<const ColumnId> inputs,
                                                   const RunValues& run) const;
};

}  // namespace bennu
