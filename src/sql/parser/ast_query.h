// The part of the abstract syntax tree that has names, expressions, queries and writes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/common/error.h"
#include "base/expr/expr.h"
#include "base/functions/window_function.h"
#include "base/types/value.h"
#include "storage/locks/lock_keys.h"

namespace bennu::ast {

struct Name {
  std::string text;
  Position position;
  bool isQuoted = false;
};

struct TableName {
  std::optional<std::string> schema;  // An empty string stands for the DEFAULT schema.
  Name name;
};

// A name of the form [[schema.]table.][family.]column. The binder decides what each qualifier is.
struct ColumnName {
  std::vector<std::string> qualifiers;
  Name name;
};

struct Query;
struct Window;
using QueryPtr = std::shared_ptr<const Query>;

// Expressions. The comment on a node lists what Expression::arguments holds for it. A negated test,
// such as NOT LIKE, is a Not node around the test.

struct Literal {
  TypedValue value;
};
struct Bind {
  std::size_t index;  // The zero-based index of the parameter.
};
struct Operator {  // [operand] or [left, right]
  std::string symbol;
};
struct Compare {  // [left, right]
  Comparison comparison;
};
struct And {};
struct Or {};
struct Not {};
struct IsNull {
  // IS NOT NULL is not a Not node around IS NULL, because a row value in which only some fields are
  // NULL passes neither test.
  bool isNegated = false;
};
struct IsTruth {
  std::optional<bool> truth;  // This is absent for IS UNKNOWN.
};
struct IsDistinct {};  // [left, right]
struct Like {          // [text, pattern] or [text, pattern, escape]
  bool ignoresCase;
};
struct Between {};  // [value, low, high]
struct In {};       // [value, item...]
struct Row {};      // [value, value...]
struct CastTo {
  DataType type;
};
struct Case {  // [subject], then [when, then]..., then [else]
  bool hasSubject;
};
struct Direction {
  bool isDescending = false;
  bool nullsLast = false;
};
struct Call {
  std::string name;
  bool isDistinct = false;
  bool hasStar = false;
  // The value of WITHIN GROUP (if isOrdered) and then the condition of FILTER (if hasFilter) follow
  // the function's own arguments.
  bool isOrdered = false;
  bool hasFilter = false;
  bool isDescending = false;
  std::shared_ptr<const Window> window;
  // The keys of an ORDER BY inside the brackets come after the function's own arguments.
  std::vector<Direction> order;
  std::string label;  // The name that PostgreSQL gives the result, if that is not `name`.
};
struct FieldOf {  // [record]
  std::string name;
};
struct Array {};   // [element...]
struct Interval {  // [count]
  std::string unit;
};
struct Subquery {
  QueryPtr query;
  bool isExists = false;
  bool isArray = false;  // Whether the rows become the elements of an array.
};
// The arguments are [value] if there is a query, and otherwise [value, array]. ALL, and IN with a
// subquery or a parameter, are rewritten to use this node.
struct Any {
  Comparison comparison;
  QueryPtr query;
};

struct SequenceValue {  // [count] for NEXT n VALUES, and otherwise no arguments.
  TableName sequence;
  bool advances = true;
};
struct Expression {
  using Node = std::variant<Literal, Bind, ColumnName, Operator, Compare, And, Or, Not, IsNull,
                            IsTruth, IsDistinct, Like, Between, In, Row, CastTo, Case, Call, Array,
                            Interval, Subquery, Any, SequenceValue, FieldOf>;

  Node node;
  std::vector<Expression> arguments;
  Position position;
  int depth = 1;

  template <typename Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&node);
  }
  [[nodiscard]] bool holdsSubquery() const {
    return as<Subquery>() || (as<Any>() && as<Any>()->query) ||
           std::ranges::any_of(arguments, &Expression::holdsSubquery);
  }
};

// Queries

struct Hint {
  std::string name;  // The name of the hint, in upper case.
  std::vector<std::string> arguments;
};

struct SelectItem {
  std::optional<Expression> expression;     // This is absent for a star.
  std::vector<std::string> starQualifiers;  // The qualifiers before a star, as in t.*.
  std::optional<std::string> alias;
  std::string text;  // The expression as it was written.
  Position position;
};

struct TableReference {
  TableName name;
  std::optional<std::string> alias;
};

// One key of GROUP BY, or a construct that groups by its `parts`.
struct GroupKey {
  enum class Kind : std::uint8_t { Expression, List, Rollup, Cube, Sets };

  Kind kind = Kind::Expression;
  Position position;
  std::optional<Expression> expression;
  std::string text;  // The expression as it was written.
  std::vector<GroupKey> parts;
};

struct SortKey {
  Expression expression;
  bool isDescending = false;
  bool nullsLast = false;
  std::string text;  // The expression as it was written.
};

// The clause OFFSET (columns) = (values), which resumes a query after a given key.
struct KeyOffset {
  std::vector<Expression> columns;
  std::vector<Expression> values;
  Position position;
};

struct FrameBound {
  FrameEdge edge = FrameEdge::CurrentRow;
  std::optional<Expression> offset;
};

struct Frame {
  bool isRange = true;
  FrameBound start{FrameEdge::PartitionStart};
  FrameBound end;
};

struct Window {
  std::vector<Expression> partitionBy;
  std::vector<SortKey> orderBy;
  Frame frame;
};

struct Source;

struct DynamicColumn {
  ColumnName column;
  DataType type;
};
struct NamedSource {
  TableReference table;
  std::optional<Expression> samplePercent;
  std::vector<DynamicColumn> dynamicColumns;
};

struct DerivedTable {
  QueryPtr query;
  std::optional<std::string> alias;
  std::vector<Name> columns;
  bool isLateral = false;
};

struct Join {
  enum class Kind : std::uint8_t { Inner, Left, Right, Full };
  Kind kind = Kind::Inner;
  std::optional<Expression> on;
  std::vector<Name> usingColumns;
  bool isNatural = false;
  bool isAsOf = false;
  Position position;
};

// A chain of joins, applied from left to right. joins[i] adds sources[i + 1].
struct JoinChain {
  std::vector<Source> sources;
  std::vector<Join> joins;
};

// A function in FROM. It may read the sources to its left.
struct FunctionSource {
  Expression call;
  std::optional<std::string> alias;
  std::vector<Name> columns;
  bool hasOrdinality = false;
};

struct FileOption {
  Name name;
  std::optional<Expression> value;
};

// The files that a path names, as a table.
struct FileSource {
  std::string path;
  std::vector<FileOption> options;
  std::string text;  // The path and the options as they were written.
  std::optional<std::string> alias;
  Position position;
};

struct Source {
  std::variant<NamedSource, DerivedTable, JoinChain, FunctionSource, FileSource> kind;
};

struct CommonTable {
  Name name;
  std::vector<Name> columns;
  QueryPtr query;
};

struct ValuesRow {
  std::vector<Expression> values;
  Position position;
};

struct SetOperator {
  enum class Kind : std::uint8_t { Union, Intersect, Except };
  Kind kind = Kind::Union;
  bool isAll = false;
  Position position;
};

// FOR UPDATE or FOR SHARE.
struct Locking {
  LockMode mode = LockMode::Exclusive;
  LockWait wait = LockWait::Wait;
  std::vector<Name> tables;  // This is empty if the rows of all the tables are locked.
  Position position;
  bool keepsChildrenOut = false;  // This is set for FOR UPDATE, but not for FOR NO KEY UPDATE.
};

// The body of a query is one of three things: a SELECT (`items` is not empty), a VALUES list
// (`rows`), or a set operation (`operands`, with one of `operators` between each pair).
struct Query {
  std::vector<CommonTable> with;
  bool isRecursive = false;

  std::vector<Hint> hints;
  bool isDistinct = false;
  std::vector<SelectItem> items;
  std::optional<Source> from;
  std::optional<Expression> where;
  std::vector<GroupKey> groupBy;
  std::optional<Expression> having;

  std::vector<ValuesRow> rows;
  std::vector<Query> operands;
  std::vector<SetOperator> operators;

  std::vector<SortKey> orderBy;
  std::optional<Expression> limit;
  std::optional<Expression> offset;
  std::optional<KeyOffset> keyOffset;
  std::optional<Locking> locking;
  std::vector<SortKey> distinctOn;

  [[nodiscard]] bool hasOrderOrLimit() const {
    return !orderBy.empty() || limit || offset || keyOffset;
  }
};

// Writes

struct Assignment {
  ColumnName column;
  Expression value;
};

struct OnDuplicate {
  bool inserts = true;                  // This is false for UPDATE_ONLY.
  std::vector<Assignment> assignments;  // This is empty for IGNORE.
  Position position;
};

struct IndexKey {
  Expression expression;
  std::string text;
  bool isDescending = false;
};

struct OnConflict {
  // The unique key is named by its columns and condition, by its constraint, or not at all.
  std::vector<IndexKey> keys;
  std::optional<Expression> indexWhere;
  std::optional<Name> constraint;
  std::vector<Assignment> assignments;  // This is empty for DO NOTHING.
  std::optional<Expression> where;
  Position position;
};

struct PartitionValue {
  Name column;
  std::optional<Expression> value;  // This is absent if each row supplies its own value.
};

struct Insert {
  bool isUpsert = false;
  TableName table;
  std::vector<ColumnName> columns;
  std::vector<ValuesRow> rows;
  std::optional<Query> query;  // If this is set, `rows` is empty.
  std::vector<SelectItem> returning;
  std::vector<DynamicColumn> dynamicColumns;  // The entries of `columns` that declare a type.
  std::optional<OnDuplicate> onDuplicate;
  std::vector<PartitionValue> partition;
  std::optional<OnConflict> onConflict;
  std::optional<std::string> alias;
  // Says whose value for an identity column is overridden: the system's or the user's.
  enum class Overriding : std::uint8_t { Nothing, System, User };
  Overriding overriding = Overriding::Nothing;
};

struct Update {
  TableReference table;
  Query rows;  // Only the hints, the other tables, WHERE, ORDER BY and LIMIT are set.
  std::vector<Assignment> assignments;
  std::vector<SelectItem> returning;
};

struct Delete {
  TableReference table;
  Query rows;  // Only the hints, the other tables, WHERE, ORDER BY and LIMIT are set.
  std::vector<SelectItem> returning;
};

using DataStatement = std::variant<Query, Insert, Update, Delete>;

}  // namespace bennu::ast
