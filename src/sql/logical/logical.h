// What a statement means, with every name resolved and every type known. How to run it is left to
// the planner.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/expr/expr.h"
#include "base/functions/aggregate_function.h"
#include "base/functions/window_function.h"
#include "base/schema/column_slot.h"
#include "base/schema/table.h"
#include "storage/write_set/duplicate_key_action.h"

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

// For these two, `columns` is in the order of the ids, and has those that are asked for.
[[nodiscard]] SlotId slotOf(std::span<const ColumnSlot> columns, ColumnId column);
// `stored` reads columns by their ids.
[[nodiscard]] ExprPtr readingSlots(std::span<const ColumnSlot> columns, const ExprPtr& stored);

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

struct FrameBound {
  FrameEdge edge = FrameEdge::CurrentRow;
  ExprPtr offset;  // Fixed for a run.
  // For a RANGE with an offset: the row's sort key, and that key moved by the offset.
  SlotId key{};
  SlotId movedKey{};
};

struct WindowCall {
  Slot result;
  WindowKind kind = WindowKind::RowNumber;
  std::vector<SlotId> arguments;
  AggregateImplementation aggregate;
  bool isDistinct = false;
  bool isRange = true;
  FrameBound start{FrameEdge::PartitionStart};
  FrameBound end;
  std::string name;  // For plans.
};

// Semi and Anti give the left rows that have a match, and those that have none. Mark gives them
// all, each with whether it has one.
enum class JoinKind : std::uint8_t { Inner, Left, Full, Semi, Anti, Mark };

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
using NodePtr = std::shared_ptr<const Node>;

struct Get {
  TablePtr table;
  std::vector<ColumnSlot> columns;
  ScanHints hints;
  const Index* index = nullptr;  // Set if FROM names it: its entries are the rows.
  std::vector<TableId> views;    // Those that it is read through, whose indexes may serve.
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

struct Join {  // It is *dependent* if the right side reads slots of the left. An Inner or Full one
               // never is.
  JoinKind kind = JoinKind::Inner;
  NodePtr left;
  NodePtr right;
  ExprPtr condition;  // Null for TRUE.
  SlotId mark{};
  bool isMergeHinted = false;
  bool pushesRuntimeFilters = true;
  // These two are set when joins are ordered.
  bool buildsLeft = false;
  double buildRows = 0;
};

// Some columns of a node, in an order.
struct Columns {
  NodePtr node;
  std::vector<SlotId> slots;
};

struct Union {  // ALL
  std::vector<Slot> slots;
  std::vector<Columns> inputs;
};

struct Window {  // Its input's slots, and one for each call.
  NodePtr input;
  std::vector<SortKey> partition;
  std::vector<SortKey> order;
  std::vector<WindowCall> calls;
};

// Rows that are computed once, however many nodes read them.
struct Materialized {
  std::uint32_t id = 0;  // Above that of any which it reads.
  Columns definition;
};

struct MaterializedScan {
  std::shared_ptr<const Materialized> rows;
  std::vector<Slot> slots;
};

// The anchor's rows, and then those that the step makes of the latest ones, until there are none.
struct Recursive {
  std::uint32_t id = 0;
  std::vector<Slot> slots;
  Columns anchor;
  Columns step;
  bool isDistinct = false;
};

struct WorkTableScan {  // Of the Recursive above with this id.
  std::uint32_t id = 0;
  std::vector<Slot> slots;
};

struct SuppliedRows {  // Rows that whoever runs the statement supplies.
  std::vector<Slot> slots;
};

struct Node {
  using Kind = std::variant<Get, Values, Filter, Project, Aggregate, Sort, Limit, Join, Union,
                            Window, MaterializedScan, Recursive, WorkTableScan, SuppliedRows>;
  Kind kind;

  std::vector<Slot> output;
  std::set<SlotId> outerSlots;              // Those that it reads from an enclosing query.
  std::set<std::uint32_t> outerRecursions;  // Those above it whose latest rows it reads.
  bool isRandom = false;
  bool hasDependentJoin = false;
  int depth = 1;

  template <typename Wanted>
  [[nodiscard]] const Wanted* as() const {
    return std::get_if<Wanted>(&kind);
  }
};

// Works out the other fields. Throws 9002 if the tree is too deep.
[[nodiscard]] NodePtr makeNode(Node::Kind kind);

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

// A subquery that reads nothing of its statement's rows. It runs first, and its one row, or NULLs
// if it has none, are then read as binds are.
struct InitPlan {
  logical::Columns row;
  std::size_t firstParameter = 0;
};

// A parameter that each run fills from a sequence, before it starts.
struct SequenceParameter {
  std::size_t parameter = 0;
  ExprPtr value;
};

// Where a write goes, and which slots of its source hold what. Their values fit their columns.
struct WriteTarget {
  WriteVerb verb = WriteVerb::Upsert;
  TablePtr table;
  std::vector<SlotId> oldKey;      // Of the row to update or delete.
  std::vector<SlotId> newKey;      // Empty if the key stays, or is a new row id.
  std::vector<ColumnSlot> values;  // In ascending order of column.
  std::optional<Returning> returning;
  std::optional<OnDuplicate> onDuplicate;
};

struct BoundWrite {
  logical::NodePtr source;
  WriteTarget target;
};

}  // namespace bennu
