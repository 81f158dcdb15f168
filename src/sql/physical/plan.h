// The physical plan of a statement. It is plain data, which src/execution turns into operators and
// EXPLAIN turns into text.
#pragma once

#include <map>
#include <memory>
#include <variant>
#include <vector>

#include "sql/logical/logical.h"
#include "sql/logical/row_supplier.h"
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
  bool isOnlyHint = false;  // If set, more rows may be needed, because locked ones are skipped.
};

// The condition that a filter above a scan puts on one column, expressed as if that column were a
// key.
struct ValueCondition {
  RowLayout layout;
  KeyAccess access;
  bool isOnlyUse = false;  // Nothing but this condition needs the column.
};

// Reads a table of any kind, or an index. It returns the rows whose keys pass `access`. A scan of a
// system table or a mapped view may return other rows too, and returns every column.
struct Scan {
  TablePtr table;
  const Index* index = nullptr;
  std::vector<ColumnSlot> columns;
  KeyAccess access;
  std::vector<ColumnSlot> enforcedColumns;  // The columns that access.enforced reads.
  // These conditions let the scan skip rows that the filter above it would drop.
  std::vector<ValueCondition> valueConditions;
  // The scan may test these conditions before it decodes its other columns. Runtime filters are
  // among them.
  std::vector<ExprPtr> earlyFilters;
  // The condition on the column that the table is partitioned by, if it has range partitions.
  std::optional<ValueCondition> rangeCondition;
  ScanOptions options;
  bool isSerial = false;
  LimitOffset goal;  // A hint of how many rows will probably be read.

  [[nodiscard]] const RowLayout& layout() const { return index ? index->layout : table->layout; }
};

// A condition that a full-text or inverted index can answer.
struct SearchCondition {
  enum class Kind : std::uint8_t {
    Match,       // The text matches the search `argument`.
    HasElement,  // The array has the element `argument`.
    Contains,    // The array or the document contains `argument`.
    Overlaps     // The array has an element of the array `argument`.
  };

  const Index* index = nullptr;
  Kind kind = Kind::Match;
  ExprPtr argument;  // This is constant during an execution.
};

// Emits key columns of the rows that meet a condition, in the order of their stored keys. An
// inverted index may give other rows too.
struct Search {
  // This gives the table and the columns. Its conditions on keys narrow the search, but are not
  // enforced.
  Scan rows;
  SearchCondition condition;
  // If these are set, the rows come in descending order of BM25, which is the last column. They
  // give the search that is scored, which need not be the condition's, and its CorpusStatistics.
  ExprPtr scored;
  ExprPtr corpus;
};

// Emits one row, with the CorpusStatistics of the rows that a search looks among.
struct Corpus {
  Search search;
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

// Emits the keys, followed by the results of the calls.
struct Aggregate {
  NodePtr input;
  std::vector<ExprPtr> keys;
  std::vector<AggregateCall> calls;
  // The input has each group's rows together, and the groups are emitted in that order.
  bool isStreaming = false;
};

struct Sort {
  NodePtr input;
  std::vector<SortKey> keys;
  LimitOffset limitOffset;  // Rows after the end of the limit need not be emitted.
};

struct Limit {
  NodePtr input;
  LimitOffset limitOffset;
  std::optional<RowLocking> locking;
};

// Ends its input, which is sorted by the DOUBLE `key`, after the rows up to the end of the limit
// and those that tie with the last of them.
struct LimitWithTies {
  NodePtr input;
  LimitOffset limitOffset;
  SlotId key{};
};

// Reads the table's row for each key that the input produces, in the order of the input.
struct Lookup {
  NodePtr input;
  TablePtr table;
  std::vector<SlotId> key;
  std::vector<ColumnSlot> columns;
  std::vector<SlotId> kept;  // Columns of the input that are emitted after `columns`.
};

// Combines the rows of several inputs. Each input has the same column types as this node, in the
// same order.
struct Combine {
  // Union and Intersection require that no input repeats a row. An Intersection has two inputs.
  enum class Kind : std::uint8_t { All, Union, Intersection };

  Kind kind = Kind::All;
  std::vector<NodePtr> inputs;
};

// One way to produce the rows of a Choice. The flags describe what it costs beyond its scans.
struct Path {
  NodePtr root;
  bool looksUp = false;
  bool sorts = false;
  bool filters = false;  // Its scans also return rows that do not match.
  bool skipsLeadingColumn = false;
  bool analyzesText = false;  // It tests MATCH on each row that it reads.
  // It reads a search's best rows first, until enough pass the condition of the other paths'
  // indexes.
  bool readsByRank = false;
};

// Emits the rows of whichever path is cheapest in each execution. The first path is the one that
// the planner's rules prefer.
struct Choice {
  std::vector<Path> paths;
  LimitOffset limitOffset;  // Only the rows within the limit will be used.
};

// Selects the rows of one side that a join emits unpaired, with NULLs for the other side. Marked
// selects every row, together with a flag that says whether it matched.
enum class JoinRows : std::uint8_t { None, Matched, Unmatched, Marked };

struct JoinKey {
  bool matchesNull = false;
  // The index in RunValues::runtimeFilters at which the build side publishes its values.
  std::optional<std::size_t> runtimeFilter;
};

// Joins two inputs. The leading columns of each input are its keys. If there are no keys, every
// pair of rows is a candidate.
struct Join {
  NodePtr probe;
  NodePtr build;
  std::vector<JoinKey> keys;
  // A match must also pass these conditions, if they are set. `probeCondition` reads only the probe
  // row, and `condition` reads the pair.
  ExprPtr probeCondition;
  ExprPtr condition;
  bool emitsPairs = true;
  JoinRows probeRows = JoinRows::None;
  JoinRows buildRows = JoinRows::None;
  SlotId mark{};
  bool isMerge = false;           // Both inputs are in ascending order of their keys.
  std::size_t maxListedKeys = 0;  // With more keys, a runtime filter holds only their range.
  std::string description;
};

// Runs `subquery` for each row of the input, with the values of `arguments` as the parameters from
// `firstParameter` on. Emits the columns of the input, followed by those of the subquery.
struct Apply {
  NodePtr input;
  NodePtr subquery;
  std::vector<ExprPtr> arguments;
  std::size_t firstParameter = 0;
};

// Emits the columns of its input, an element of each list that has a slot, and the element's
// position.
struct Unnest {
  NodePtr input;
  std::vector<logical::Unnest::List> lists;
};

// Emits the columns of its input, followed by the results of the calls. The input must be sorted by
// `partition` and then by `order`.
struct Window {
  NodePtr input;
  std::vector<SortKey> partition;
  std::vector<SortKey> order;
  std::vector<WindowCall> calls;
};

// Reads the rows of the materialized subquery Statement::shared[id].
struct MaterializedScan {
  std::uint32_t id = 0;
  std::vector<SlotId> columns;  // These slots are in the output of the subquery's plan.
};

// Runs a recursive query. Both inputs have the same column types as this node.
struct Recursive {
  std::uint32_t id = 0;
  NodePtr anchor;
  NodePtr step;
  bool isDistinct = false;
};

// Reads the work table of the Recursive with this id: the rows that its last iteration produced.
struct WorkTableScan {
  std::uint32_t id = 0;
};

// Emits some columns of a supplier or, if there is none, the rows that COPY gives the plan.
struct SuppliedRows {
  RowSupplierPtr supplier;
  std::vector<Column> columns;
};

struct Node {
  std::variant<Scan, Search, Corpus, Values, Filter, Project, Aggregate, Sort, Limit, LimitWithTies,
               Lookup, Combine, Choice, Join, Apply, Unnest, Window, MaterializedScan, Recursive,
               WorkTableScan, SuppliedRows>
      kind;
  std::vector<Slot> output;
};

// All the plans that one statement runs.
struct Statement {
  // An uncorrelated subquery that runs first. The values of its one row become the parameters from
  // `firstParameter` on.
  struct InitPlan {
    NodePtr root;
    std::size_t firstParameter = 0;
  };
  // A materialized subquery, which is computed once for all its readers.
  struct Shared {
    NodePtr root;
    bool changesWithEachStep = false;  // It reads the work table of a recursive query.
  };

  NodePtr root;
  std::vector<InitPlan> initPlans;
  std::map<std::uint32_t, Shared> shared;
  std::size_t runtimeFilterCount = 0;
  std::vector<AssumedSize> assumedSizes;  // The table sizes that the plan was chosen for.
};

template <typename Kind>
NodePtr makeNode(Kind kind, std::vector<Slot> output) {
  return std::make_unique<const Node>(Node{std::move(kind), std::move(output)});
}

}  // namespace bennu::plan
