// The logical plan, which says what a statement means, with every name resolved and every type
// known. The planner decides how to execute it.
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
#include "sql/logical/row_supplier.h"
#include "storage/locks/lock_keys.h"
#include "storage/write_set/duplicate_key_action.h"

namespace bennu {

// A column of a node's output. Expressions refer to it by its id.
struct Slot {
  SlotId id;
  DataType type;
};

// A slot and the expression that computes it.
struct Computed {
  SlotId slot;
  ExprPtr expression;
};

// Returns the slot of a column. Requires that `columns` is sorted by column id and has the column.
[[nodiscard]] SlotId slotOf(std::span<const ColumnSlot> columns, ColumnId column);
// Rewrites `stored`, which reads columns by their ids, to read their slots instead. `columns` must
// meet the requirements of slotOf().
[[nodiscard]] ExprPtr readingSlots(std::span<const ColumnSlot> columns, const ExprPtr& stored);

struct AggregateCall {
  SlotId slot;
  const AggregateFunction* function = nullptr;
  AggregateImplementation implementation;
  std::vector<ExprPtr> arguments;  // This is empty for COUNT(*).
  bool isDistinct = false;
};

struct SortKey {
  SlotId slot;
  bool isDescending = false;
  bool nullsLast = false;
  std::string name;  // The text that EXPLAIN shows.
};

struct FrameBound {
  FrameEdge edge = FrameEdge::CurrentRow;
  ExprPtr offset;  // The offset is constant during an execution.
  // A RANGE frame with an offset uses these slots: the row's sort key, and that key plus or minus
  // the offset.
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
  std::string name;  // The text that EXPLAIN shows.
};

// A Semi join returns the left rows that have a match, and an Anti join returns the left rows that
// have none. A Mark join returns every left row, with a boolean that says whether it has a match.
enum class JoinKind : std::uint8_t { Inner, Left, Full, Semi, Anti, Mark };

struct ScanHints {
  std::vector<std::string> indexes;  // The indexes that the hint INDEX(t ...) names.
  bool noIndex = false;
  bool prefersIndex = false;
  bool skipScan = false;
  bool rangeScan = false;
  bool forwardScan = false;
  bool serial = false;
  bool noCache = false;
  bool noColumnar = false;
};

// FOR UPDATE or FOR SHARE: which stored rows each row of a query stands for, and how they are
// locked.
struct RowLocking {
  struct Target {
    TablePtr table;
    std::vector<SlotId> key;
  };

  LockMode mode = LockMode::Exclusive;
  LockWait wait = LockWait::Wait;
  bool keepsChildrenOut = false;  // Whether no row may come to refer to a locked one.
  std::vector<Target> targets;
};

namespace logical {

struct Node;
using NodePtr = std::shared_ptr<const Node>;

// Reads a table.
struct Get {
  TablePtr table;
  std::vector<ColumnSlot> columns;
  ScanHints hints;
  const Index* index = nullptr;  // If FROM names an index, the rows are the entries of that index.
  // The views that the table is read through. Their indexes are usable.
  std::vector<TableId> views;
};

struct Values {
  std::vector<Slot> slots;
  std::vector<std::vector<ExprPtr>> rows;  // These expressions read no column.
};

// Keeps the rows for which the condition is TRUE, and drops those for which it is FALSE or NULL.
struct Filter {
  NodePtr input;
  ExprPtr condition;
};

struct Project {
  NodePtr input;
  std::vector<Computed> outputs;
};

// Returns a row for each distinct key, or exactly one row if there are no keys.
struct Aggregate {
  NodePtr input;
  std::vector<Computed> keys;
  std::vector<AggregateCall> calls;
};

struct Sort {
  NodePtr input;
  std::vector<SortKey> keys;
};

// Either count may be a null pointer. A count that evaluates to NULL or is negative is ignored.
struct Limit {
  NodePtr input;
  ExprPtr limit;
  ExprPtr offset;
  // If this is set, the rows are locked before they are counted. It is part of this node because no
  // filter may be moved past either.
  std::optional<RowLocking> locking;
};

// A join is *dependent* if its right side reads slots of its left side. An Inner or Full join is
// never dependent.
struct Join {
  JoinKind kind = JoinKind::Inner;
  NodePtr left;
  NodePtr right;
  ExprPtr condition;  // A null pointer means TRUE.
  SlotId mark{};      // The slot for the result of a Mark join.
  bool isMergeHinted = false;
  bool pushesRuntimeFilters = true;
  // orderJoins() sets these two fields: which side is the build side, and its estimated rows.
  bool buildsLeft = false;
  double buildRows = 0;
};

// Runs `subquery` once for each row of `input`, and joins the row to each row of the result. The
// subquery reads no outer slot: the values of `arguments` become the parameters from
// `firstParameter` on.
struct Apply {
  NodePtr input;
  NodePtr subquery;  // It is ready to be planned, so it does not count as an input.
  std::vector<ExprPtr> arguments;
  std::size_t firstParameter = 0;
};

// Joins each row of `input` to one row for each element of its lists. Lists that end early give
// NULL.
struct Unnest {
  // `elements` is an array, or a BIGINT that stands for the integers from 1 to itself.
  struct List {
    ExprPtr elements;
    std::optional<Slot> slot;  // This is absent if nothing reads the elements.
  };

  NodePtr input;
  std::vector<List> lists;
  SlotId ordinal{};  // The position of the element, from 1.
};

// A node and an ordered selection of its output slots.
struct Columns {
  NodePtr node;
  std::vector<SlotId> slots;
};

// Concatenates its inputs, as UNION ALL does.
struct Union {
  std::vector<Slot> slots;
  std::vector<Columns> inputs;
};

// Returns the slots of its input, and one more slot for each call.
struct Window {
  NodePtr input;
  std::vector<SortKey> partition;
  std::vector<SortKey> order;
  std::vector<WindowCall> calls;
};

// A materialized subquery, whose rows are computed once however many nodes read them.
struct Materialized {
  // The id is greater than that of any materialized subquery that this one reads.
  std::uint32_t id = 0;
  Columns definition;
};

// A WITH query, bound for just one reference to it.
struct InlineQuery {
  Columns definition;
  // The init plans that binding it added are those from `firstInitPlan` up to `endInitPlan`.
  std::size_t firstInitPlan = 0;
  std::size_t endInitPlan = 0;
};

struct MaterializedScan {
  std::shared_ptr<const Materialized> rows;
  std::vector<Slot> slots;
  // If this is set, the optimizer may compute it in place of reading `rows`. See
  // shareCommonTables().
  std::optional<InlineQuery> alternative;
};

// A recursive query. It returns the anchor's rows, and then runs the step repeatedly on the work
// table (the rows of the previous iteration) until the step produces no rows.
struct Recursive {
  std::uint32_t id = 0;
  std::vector<Slot> slots;
  Columns anchor;
  Columns step;
  bool isDistinct = false;
};

// Reads the work table of the enclosing Recursive node that has this id.
struct WorkTableScan {
  std::uint32_t id = 0;
  std::vector<Slot> slots;
};

// Reads rows that the caller supplies when it executes the statement, as a load does.
struct SuppliedRows {
  std::vector<Slot> slots;
  RowSupplierPtr supplier;  // This is null for the rows that COPY loads.
};

struct Node {
  using Kind =
      std::variant<Get, Values, Filter, Project, Aggregate, Sort, Limit, Join, Apply, Unnest, Union,
                   Window, MaterializedScan, Recursive, WorkTableScan, SuppliedRows>;
  Kind kind;

  std::vector<Slot> output;
  std::set<SlotId> outerSlots;  // The slots that the subtree reads from an enclosing query.
  // The ids of the enclosing Recursive nodes whose work tables the subtree reads.
  std::set<std::uint32_t> outerRecursions;
  bool isVolatile = false;  // Whether the subtree evaluates a volatile expression.
  bool hasDependentJoin = false;
  bool hasUndecidedScan = false;  // Whether a MaterializedScan in the subtree has an alternative.
  int depth = 1;

  template <typename Wanted>
  [[nodiscard]] const Wanted* as() const {
    return std::get_if<Wanted>(&kind);
  }
};

// Makes a node and derives its other fields from `kind`. Throws LimitExceeded if the tree is too
// deep.
[[nodiscard]] NodePtr makeNode(Node::Kind kind);

}  // namespace logical

// The column of a table that a column of a result is a plain read of.
struct ColumnOrigin {
  TableId table = 0;
  // This counts the visible columns from 1. It is zero for any other value.
  std::int16_t number = 0;
};

struct ResultColumn {
  std::string label;
  std::string name;
  DataType type;
  bool isNullable = true;
  ColumnOrigin origin;
};

struct BoundQuery {
  logical::NodePtr root;
  std::vector<SlotId> slots;  // The slot of each column. A slot may appear more than once.
  std::vector<ResultColumn> columns;
  // For each column, the expression for its value if that is the same in every row, or else null.
  std::vector<ExprPtr> fixedValues;
};

enum class WriteVerb : std::uint8_t { Upsert, Insert, Update, Delete };

// The RETURNING clause, which is evaluated for each row that is written or deleted.
struct Returning {
  std::vector<ColumnSlot> inputs;
  std::vector<ExprPtr> expressions;
  std::vector<ResultColumn> columns;
};

// An uncorrelated subquery, which runs before the main plan. The values of its single row, or NULLs
// if it has no row, become the parameters that start at `firstParameter`.
struct InitPlan {
  logical::Columns row;
  std::size_t firstParameter = 0;
  // If the plan measures the corpus of a BM25, these are the arguments. Calls that have the same
  // ones share the plan.
  std::vector<ExprPtr> scored;
};

// A parameter that is filled from a sequence before each execution starts.
struct SequenceParameter {
  std::size_t parameter = 0;
  ExprPtr value;
};

// Describes the table that a statement writes to, and which slots of the source hold the key and
// the values. The values have already been converted to the types of their columns.
struct WriteTarget {
  WriteVerb verb = WriteVerb::Upsert;
  TablePtr table;
  std::vector<SlotId> oldKey;      // The key of the row to update or delete.
  std::vector<SlotId> newKey;      // This is empty if the key is unchanged or is a new row id.
  std::vector<ColumnSlot> values;  // The non-key values, in ascending order of column id.
  std::optional<Returning> returning;
  std::optional<OnDuplicate> onDuplicate;
  std::optional<OnConflict> onConflict;
  // The columns of an upsert whose values are defaults, which an existing row does not take.
  std::vector<ColumnId> defaulted;
  // Whether an UPDATE or DELETE chooses each row by that row alone, with no join, subquery or
  // LIMIT.
  bool choosesRowsAlone = false;
  // If this is set, the statement copies a table's rows, and this slot has their write times.
  std::optional<SlotId> writeTime;
};

struct BoundWrite {
  logical::NodePtr source;
  WriteTarget target;
};

}  // namespace bennu
