// What a statement means, with every name resolved and every type known. How to run it is left to
// the planner.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "expr/expr.h"
#include "functions/aggregate_function.h"
#include "schema/table.h"

namespace bennu {

struct Slot {
  SlotId id;
  DataType type;
};

// A slot, and what fills it.
struct Computed {
  SlotId slot;
  ExprPtr expression;
};

struct ColumnSlot {
  SlotId slot;
  ColumnId column;
};

struct AggregateCall {
  SlotId slot;
  const AggregateFunction* function = nullptr;
  AggregateImplementation implementation;
  std::vector<ExprPtr> arguments;  // None for COUNT(*).
  bool isDistinct = false;
};

struct SortKey {
  SlotId slot;
  bool isDescending = false;
  bool nullsLast = false;
  std::string name;  // For plans.
};

struct ScanHints {
  std::vector<std::string> indexes;  // INDEX(t ...)
  bool noIndex = false;
  bool prefersIndex = false;
  bool skipScan = false;
  bool rangeScan = false;
  bool forwardScan = false;
  bool serial = false;
  bool noCache = false;
  bool noColumnar = false;
};

namespace logical {

struct Node;
using NodePtr = std::unique_ptr<const Node>;

struct Get {
  TablePtr table;
  std::vector<ColumnSlot> columns;
  ScanHints hints;
  const Index* index = nullptr;  // Set if FROM names it: its entries are the rows.
};

struct Values {
  std::vector<Slot> slots;
  std::vector<std::vector<ExprPtr>> rows;  // They read no column.
};

struct Filter {  // Keeps TRUE; drops FALSE and NULL.
  NodePtr input;
  ExprPtr condition;
};

struct Project {
  NodePtr input;
  std::vector<Computed> outputs;
};

struct Aggregate {  // A row for each distinct key, or one row if there are no keys.
  NodePtr input;
  std::vector<Computed> keys;
  std::vector<AggregateCall> calls;
};

struct Sort {
  NodePtr input;
  std::vector<SortKey> keys;
};

struct Limit {  // Either count may be null. A NULL or negative value is as if it were.
  NodePtr input;
  ExprPtr limit;
  ExprPtr offset;
};

struct Node {
  std::variant<Get, Values, Filter, Project, Aggregate, Sort, Limit> kind;
};

template <typename Kind>
NodePtr makeNode(Kind kind) {
  return std::make_unique<const Node>(Node{std::move(kind)});
}

}  // namespace logical

struct ResultColumn {
  std::string label;
  std::string name;
  DataType type;
  bool isNullable = true;
};

struct BoundQuery {
  logical::NodePtr root;
  std::vector<SlotId> slots;  // One for each column; they may repeat.
  std::vector<ResultColumn> columns;
  std::vector<ExprPtr> fixedValues;  // For each column, its value if every row has the same.
};

enum class WriteVerb : std::uint8_t { Upsert, Insert, Update, Delete };

// What RETURNING makes of each row that is written or deleted.
struct Returning {
  std::vector<ColumnSlot> inputs;
  std::vector<ExprPtr> expressions;
  std::vector<ResultColumn> columns;
};

// Where a write goes, and which slots of its source hold what. Their values fit their columns.
struct WriteTarget {
  WriteVerb verb = WriteVerb::Upsert;
  TablePtr table;
  std::vector<SlotId> oldKey;      // Of the row to update or delete.
  std::vector<SlotId> newKey;      // Empty if the key stays, or is a new row id.
  std::vector<ColumnSlot> values;  // In ascending order of column.
  std::optional<Returning> returning;
};

struct BoundWrite {
  logical::NodePtr source;
  WriteTarget target;
};

}  // namespace bennu
