// The abstract syntax tree, which holds statements as they were written. Names are case-folded but
// not resolved, and expressions have no types yet.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <bennu/connection.h>
#include "base/common/error.h"
#include "base/expr/expr.h"
#include "base/functions/window_function.h"
#include "base/schema/object_details.h"
#include "base/schema/table.h"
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

struct CursorStatement {
  enum class Action : std::uint8_t { Declare, Open, Fetch, Move, Close, CloseAll };
  // Says where FETCH or MOVE goes: over `count` rows, or to the one row that `count` points at.
  enum class Motion : std::uint8_t { Forward, Backward, Absolute, Relative };
  Action action = Action::Declare;
  Name name;
  std::string query;  // The query of DECLARE, as it was written.
  std::optional<Expression> count;
  Motion motion = Motion::Forward;
  bool scrolls = false;
  bool isHeld = false;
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

struct Explain {
  DataStatement statement;
  bool analyzes = false;  // EXPLAIN ANALYZE executes the statement and reports what it did.
  bool isJson = false;
};

struct Prepare {
  Name name;
  std::vector<DataType> types;
  std::string statement;  // The statement as it was written.
};

struct Execute {
  Name name;
  std::vector<Expression> arguments;
};

struct Deallocate {
  std::optional<Name> name;  // This is absent for ALL.
};

// Transactions

struct TransactionControl {
  enum class Action : std::uint8_t {
    Begin,
    Commit,
    Rollback,
    Savepoint,
    RollbackTo,
    Release,
    SetMode,
    SetDefaultMode
  };

  Action action = Action::Begin;
  std::optional<Isolation> isolation;
  std::optional<bool> isReadOnly;
  bool chains = false;
  Name savepoint;
};

struct SetConstraints {
  std::vector<TableName> names;  // This is empty for ALL.
  bool defers = false;
};

struct LockTables {
  std::vector<TableName> tables;
  bool excludesWriters = true;
  bool waits = true;
};

// Settings

// SET or RESET.
struct Setting {
  Name name;                       // The name is in lower case, and is "all" for RESET ALL.
  std::vector<Expression> values;  // This is empty for RESET and for DEFAULT.
  bool isLocal = false;
};

struct ShowSetting {
  Name name;
};

struct Discard {
  enum class Subject : std::uint8_t { Temporary, All, Nothing };
  Subject subject = Subject::Temporary;
};

// Definitions

struct KeyColumn {
  ColumnName column;
  bool isDescending = false;
  bool isRowTimestamp = false;
};

struct PrimaryKey {
  std::string name;
  std::vector<KeyColumn> columns;
  Position position;
};

struct SequenceOptions {
  std::optional<bool> cycles;
  std::optional<Expression> start;
  std::optional<Expression> increment;
  std::optional<Expression> lowest;
  std::optional<Expression> highest;
  std::optional<Expression> cacheSize;
  bool resetsLowest = false;  // These two are set by NO MINVALUE and NO MAXVALUE.
  bool resetsHighest = false;
  std::optional<DataType> type;
  bool restarts = false;
  std::optional<Expression> restart;
  std::optional<ColumnName> owner;  // The column of OWNED BY. It has no qualifier for NONE.
  std::optional<TableName> name;    // The name that an identity column's sequence is given.
};

struct Identity {
  bool isAlways = false;
  SequenceOptions options;
  bool isSerial = false;
};

struct Constraint {
  enum class Kind : std::uint8_t { Check, Unique, ForeignKey };

  Kind kind = Kind::Check;
  std::optional<Name> name;
  std::vector<ColumnName> columns;  // For a CHECK, the column that it was written with, if any.
  std::optional<Expression> condition;
  std::string conditionText;
  TableName parent;
  std::vector<Name> parentColumns;  // This is empty if they are the parent's primary key.
  ReferenceRules rules;
  Position position;
};

struct ColumnDefinition {
  ColumnName column;
  DataType type;
  std::optional<bool> isNullable;
  std::optional<Expression> defaultValue;
  std::string defaultText;
  bool isKey = false;
  bool isDescending = false;
  bool isRowTimestamp = false;
  bool isRowTs = false;  // Whether the type was written as ROW_TS.
  std::string keyName;
  std::optional<Identity> identity;
  std::vector<Constraint> constraints;
};

struct Property {
  ColumnName name;
  Expression value;
};

struct RangeBound {
  Expression value;
  bool isIncluded = false;
};

struct Range {
  std::optional<Expression> only;  // The value of PARTITION VALUE = x, which has no bounds.
  std::optional<RangeBound> lower;
  std::optional<RangeBound> upper;
  Position position;
};

// Describes how a table is partitioned and where it is stored. A partitioning level that names no
// columns uses the columns of the primary key.
struct Storage {
  struct HashLevel {
    std::vector<Name> columns;
    Expression count;
  };
  struct RangeLevel {
    std::vector<Name> columns;
    std::vector<Range> ranges;
    Position position;
  };
  struct PartitionColumn {
    Name name;
    // This is absent if the table's column list or its query already defines the column.
    std::optional<DataType> type;
  };

  bool isExternal = false;
  std::vector<HashLevel> hashLevels;
  std::optional<RangeLevel> rangeLevel;
  std::vector<PartitionColumn> partitionColumns;
  std::optional<Name> format;
  std::optional<Expression> location;
};

struct CreateTable {
  TableName table;
  bool ifNotExists = false;
  bool isImmutable = false;
  std::vector<ColumnDefinition> columns;
  std::vector<PrimaryKey> primaryKeys;
  std::vector<Property> properties;
  std::vector<Expression> splitPoints;
  std::optional<Query> query;
  Storage storage;
  std::vector<Constraint> constraints;
  bool isTemporary = false;
  std::optional<OnCommit> onCommit;
};

struct Copy {
  using Option = FileOption;

  bool isLoad = false;
  std::optional<TableName> table;
  std::vector<ColumnName> columns;
  std::optional<Query> query;  // The rows to export. COPY of a table TO a path gets a query too.
  std::optional<Expression> path;  // This is absent for STDIN or STDOUT.
  std::vector<Option> options;
  Position position;
};

struct AlterRange {
  enum class Action : std::uint8_t { Add, Drop, Archive, Restore };

  TableName table;
  Action action = Action::Add;
  Range range;
  bool isConditional = false;  // Whether IF EXISTS or IF NOT EXISTS was written.
};

struct DropPartition {
  TableName table;
  bool ifExists = false;
  std::vector<PartitionValue> values;
};

struct CreateView {
  TableName name;
  bool ifNotExists = false;
  std::vector<Name> columnNames;
  std::vector<ColumnDefinition> columns;
  std::vector<PrimaryKey> primaryKeys;
  std::optional<Query> query;
  std::string text;  // The query as it was written.
  std::vector<Property> properties;
};

struct RedefineView {
  CreateView definition;
  bool mayBeNew = false;  // This is true for CREATE OR REPLACE, and false for ALTER VIEW.
};

struct DropView {
  std::vector<TableName> names;
  bool ifExists = false;
  bool cascades = false;
};

struct DropTable {
  std::vector<TableName> tables;
  bool ifExists = false;
  bool cascades = false;
};

struct TruncateTable {
  std::vector<TableName> tables;
  bool dropsSplits = false;
  bool restartsIdentity = false;
  bool cascades = false;
};

struct AlterTarget {
  TableName name;
  bool isView = false;
};

struct AddColumns {
  AlterTarget target;
  bool ifNotExists = false;
  std::vector<ColumnDefinition> columns;
  std::vector<Property> properties;
  bool cascadesToAllIndexes = false;
  std::vector<Name> cascadeIndexes;
};

struct DropColumns {
  AlterTarget target;
  bool ifExists = false;
  std::vector<ColumnName> columns;
  bool cascades = false;
};

struct DropConstraint {
  Name name;
  bool ifExists = false;
  bool cascades = false;
};

struct ValidateConstraint {
  Name name;
};

struct AlterColumn {
  enum class Action : std::uint8_t {
    SetType,
    SetDefault,
    DropDefault,
    SetNotNull,
    DropNotNull,
    AddIdentity,
    DropIdentity
  };

  ColumnName column;
  Action action = Action::SetType;
  DataType type;
  std::optional<Expression> expression;  // The expression of USING or of SET DEFAULT.
  std::string text;                      // The default as it was written.
  Identity identity;
  bool ifExists = false;
};

// ALTER TABLE with a list of actions. A Constraint or a PrimaryKey is added.
struct AlterTable {
  using Action = std::variant<AddColumns, DropColumns, Constraint, PrimaryKey, DropConstraint,
                              AlterColumn, ValidateConstraint>;

  TableName table;
  bool ifExists = false;
  std::vector<Action> actions;
};

struct SetProperties {
  AlterTarget target;
  std::vector<Property> properties;
};

struct RenameTable {
  TableName table;
  TableName newName;
  bool ifExists = false;
};

struct RenameColumn {
  TableName table;
  ColumnName column;
  Name newName;
};

struct RenameConstraint {
  TableName table;
  Name name;
  Name newName;
};

// ALTER INDEX or ALTER SEQUENCE with RENAME TO.
struct RenameObject {
  bool isIndex = false;
  TableName name;
  Name newName;
  bool ifExists = false;
};

struct Vacuum {
  std::vector<TableName> tables;  // This is empty for all tables.
  bool analyzes = false;
};

struct Backup {
  Position position;
  Expression folder;
};

struct UpdateStatistics {
  TableName table;
  bool coversTable = true;
  bool coversIndexes = true;
  std::vector<Property> properties;
};

struct CreateIndex {
  Name name;
  TableName table;
  bool ifNotExists = false;
  bool isUnique = false;
  bool isLocal = false;
  bool isUncovered = false;
  bool isAsync = false;
  std::vector<IndexKey> keys;
  std::vector<ColumnName> included;
  std::optional<Expression> where;
  std::string whereText;
  std::vector<Property> properties;
  std::vector<Expression> splitPoints;
};

struct IndexReference {
  TableName index;
  std::optional<TableName> table;
  bool ifExists = false;
};

struct AlterIndex {
  enum class Action : std::uint8_t { None, Usable, Unusable, Disable, Rebuild };

  IndexReference target;
  Action action = Action::None;
  bool isAsync = false;
  std::vector<Property> properties;
};

struct DropIndex {
  std::vector<IndexReference> targets;
};

struct Check {
  std::optional<TableName> table;  // This is absent for CHECK DATABASE.
};

struct CreateSchema {
  Name name;
  bool ifNotExists = false;
};

struct DropSchema {
  Name name;
  bool ifExists = false;
  bool cascades = false;
};

struct UseSchema {
  std::optional<Name> name;  // This is absent for USE DEFAULT.
};

struct CreateSequence {
  TableName name;
  bool ifNotExists = false;
  SequenceOptions options;
};

struct AlterSequence {
  TableName name;
  bool ifExists = false;
  SequenceOptions options;
};

struct DropSequence {
  std::vector<TableName> names;
  bool ifExists = false;
  bool cascades = false;
};

// Something that can have a comment, an owner or privileges.
struct Object {
  // A Relation is a table, a view, an index or a sequence.
  enum class Kind : std::uint8_t {
    Relation,
    Schema,
    Column,
    Constraint,
    TablesOfSchema,
    SequencesOfSchema
  };
  Kind kind = Kind::Relation;
  TableName name;  // A schema's name is `name.name`.
  Name part;       // The column or the constraint.
};

struct Comment {
  Object object;
  Expression text;
};

struct ChangePrivileges {
  bool grants = true;
  std::optional<Privileges> privileges;  // This is absent for ALL.
  std::vector<Object> objects;
  std::vector<Name> users;
};

struct ChangeOwner {
  Object object;
  Name user;
};

struct CreateStream {
  Name name;
  TableName table;
  bool ifNotExists = false;
  std::vector<Name> images;
  std::vector<Property> properties;
};

struct DropStream {
  Name name;
  TableName table;
  bool ifExists = false;
};

struct Parameter {
  DataType type;
  bool isConstant = false;
  std::optional<Expression> defaultValue;
  std::optional<Expression> lowest;
  std::optional<Expression> highest;
};

struct CreateFunction {
  Name name;
  bool replaces = false;
  std::vector<Parameter> parameters;
  DataType result;
  Expression symbol;
  Expression library;
};

struct DropFunction {
  Name name;
  bool ifExists = false;
};

struct Show {
  enum class Subject : std::uint8_t { Tables, Schemas, Definition, Partitions, Ranges, Splits };

  Subject subject = Subject::Tables;
  std::optional<Name> schema;
  std::optional<Expression> pattern;
  std::optional<TableName> table;
  std::optional<Expression> limit;
};

struct Describe {
  bool summarizes = false;
  std::string query;  // The text of a query for the rows.
};

struct Statement {
  using Node =
      std::variant<DataStatement, Explain, TransactionControl, CreateTable, DropTable,
                   TruncateTable, AddColumns, DropColumns, SetProperties, UpdateStatistics,
                   CreateIndex, AlterIndex, DropIndex, Check, CreateSchema, DropSchema, UseSchema,
                   CreateView, DropView, CursorStatement, RenameTable, RenameColumn, CreateSequence,
                   DropSequence, CreateStream, DropStream, CreateFunction, DropFunction, Show,
                   AlterRange, DropPartition, RedefineView, Copy, Backup, AlterTable,
                   SetConstraints, Setting, ShowSetting, Discard, Prepare, Execute, Deallocate,
                   LockTables, RenameConstraint, RenameObject, Vacuum, AlterSequence, Comment,
                   ChangePrivileges, ChangeOwner, Describe>;

  Node node;
  std::size_t parameterCount = 0;
  bool locksRows = false;  // Whether any of its queries has FOR UPDATE or FOR SHARE.
  std::string tag;         // What PostgreSQL calls this kind of statement, such as "CREATE TABLE".
};

}  // namespace bennu::ast
