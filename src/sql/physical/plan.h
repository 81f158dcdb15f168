// How a statement runs: plain data, which exec turns into operators and EXPLAIN into text.
#pragma once

#include <map>
#include <memory>
#include <variant>
#include <vector>

#include "sql/logical/logical.h"
#include "sql/optimizer/row_estimator.h"
#include "sql/physical/key_condition.h"
#include "storage/scan/store_scan.h"

namespace bennu::plan {

struct Node;
using NodePtr = std::unique_ptr<const Node>;

// The counts of LIMIT and OFFSET. Either may be null.
struct LimitOffset {
  ExprPtr limit;
  ExprPtr offset;
};

// What a filter above a scan says about one column, as if that were a key.
struct ValueCondition {
  RowLayout layout;
  KeyAccess access;
  bool isOnlyUse = false;  // Nothing else needs the column.
};

// Reads a table of any kind, or an index. It returns the rows whose keys pass `access`. A scan of a
// system table or a mapped view may return other rows too, and returns every column.
struct Scan {
  TablePtr table;
  const Index* index = nullptr;
  std::vector<ColumnSlot> columns;
  KeyAccess access;
  std::vector<ColumnSlot> enforcedColumns;       // Those that access.enforced reads.
  std::vector<ValueCondition> valueConditions;   // They let it skip what the filter would drop.
  std::optional<ValueCondition> rangeCondition;  // On the column that its ranges go by.
  ScanOptions options;
  bool isSerial = false;
  LimitOffset goal;  // How many rows will probably be read. Only a hint.

  [[nodiscard]] const RowLayout& layout() const { return index ? index->layout : table->layout; }
};

struct Values {
  std::vector<std::vector<ExprPtr>> rows;
};

struct Filter {
  NodePtr input;
  ExprPtr condition;
};

struct Project {
  NodePtr input;
  std::vector<ExprPtr> expressions;
};

struct Aggregate {  // Emits the keys, and then the aggregates.
  NodePtr input;
  std::vector<ExprPtr> keys;
  std::vector<AggregateCall> calls;
  bool isStreaming = false;  // Each group's rows come together, and groups leave in that order.
};

struct Sort {
  NodePtr input;
  std::vector<SortKey> keys;
  LimitOffset limitOffset;  // Rows past it need not be emitted.
};

struct Limit {
  NodePtr input;
  LimitOffset limitOffset;
};

struct Lookup {  // For each key that the input gives, in its order, that row of the table.
  NodePtr input;
  TablePtr table;
  std::vector<SlotId> key;
  std::vector<ColumnSlot> columns;
};

struct Combine {  // Each input has columns like this node's, in the same order.
  // The last two need inputs with no repeated row, and an Intersection has two.
  enum class Kind : std::uint8_t { All, Union, Intersection };

  Kind kind = Kind::All;
  std::vector<NodePtr> inputs;
};

// One way to a Choice's rows, with what its cost depends on beyond its scans.
struct Path {
  NodePtr root;
  bool looksUp = false;
  bool sorts = false;
  bool filters = false;  // Its scans give rows that do not match.
  bool skipsLeadingColumn = false;
};

struct Choice {  // The rows of the path that is cheapest in each run. The rules prefer the first.
  std::vector<Path> paths;
  LimitOffset limitOffset;  // Only these rows will be used.
};

// Which rows of one side a join gives on their own, with NULLs for the other side.
enum class JoinRows : std::uint8_t { None, Matched, Unmatched, Marked };

struct JoinKey {
  bool matchesNull = false;
  std::optional<std::size_t>
      runtimeFilter;  // Where the build side's values go, in RunValues::runtimeFilters.
};

struct Join {  // The first columns of each input are its keys. With none, every pair is a
               // candidate.
  NodePtr probe;
  NodePtr build;
  std::vector<JoinKey> keys;
  ExprPtr probeCondition;  // What else a match needs: of the probing row alone, and of the pair.
  ExprPtr condition;
  bool emitsPairs = true;
  JoinRows probeRows = JoinRows::None;
  JoinRows buildRows = JoinRows::None;
  SlotId mark{};
  bool isMerge = false;           // Both inputs come in ascending order of their keys.
  std::size_t maxListedKeys = 0;  // With more, advice is only their range.
  std::string description;
};

struct Window {  // Its input comes sorted. It emits that, and then the calls.
  NodePtr input;
  std::vector<SortKey> partition;
  std::vector<SortKey> order;
  std::vector<WindowCall> calls;
};

struct MaterializedScan {
  std::uint32_t id = 0;
  std::vector<SlotId> columns;  // In the output of the shared plan.
};

struct Recursive {  // Both inputs have columns like this node's.
  std::uint32_t id = 0;
  NodePtr anchor;
  NodePtr step;
  bool isDistinct = false;
};

struct WorkTableScan {
  std::uint32_t id = 0;
};

struct SuppliedRows {};  // Rows that whoever runs the plan supplies.

struct Node {
  std::variant<Scan, Values, Filter, Project, Aggregate, Sort, Limit, Lookup, Combine, Choice, Join,
               Window, MaterializedScan, Recursive, WorkTableScan, SuppliedRows>
      kind;
  std::vector<Slot> output;
};

// All that one statement runs.
struct Statement {
  struct InitPlan {
    NodePtr root;
    std::size_t firstParameter = 0;
  };
  struct Shared {
    NodePtr root;
    bool changesWithEachStep = false;  // Of a recursion.
  };

  NodePtr root;
  std::vector<InitPlan> initPlans;
  std::map<std::uint32_t, Shared> shared;
  std::size_t runtimeFilterCount = 0;
  std::vector<AssumedSize> assumedSizes;  // Of the tables whose sizes shaped it.
};

template <typename Kind>
NodePtr makeNode(Kind kind, std::vector<Slot> output) {
  return std::make_unique<const Node>(Node{std::move(kind), std::move(output)});
}

}  // namespace bennu::plan
