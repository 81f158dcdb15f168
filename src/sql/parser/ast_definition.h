// The part of the abstract syntax tree that has the statements which change the catalog.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/schema/object_details.h"
#include "base/schema/table.h"
#include "sql/parser/ast_query.h"

namespace bennu::ast {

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

struct CreateIndex {
  Name name;
  TableName table;
  bool ifNotExists = false;
  bool isUnique = false;
  bool isLocal = false;
  bool isUncovered = false;
  bool isFulltext = false;
  bool isInverted = false;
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

struct CreateSchema {
  Name name;
  bool ifNotExists = false;
};

struct DropSchema {
  Name name;
  bool ifExists = false;
  bool cascades = false;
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

struct CreatePipeline {
  struct Field {
    Name name;
    DataType type;
  };

  Name name;
  bool ifNotExists = false;
  bool isToKafka = false;
  std::vector<FileOption> options;
  std::vector<Field> fields;
  TableName table;
  std::vector<Name> columns;
  std::string query;  // The text of the query that reshapes the messages, if there is one.
};

struct AlterPipeline {
  enum class Action : std::uint8_t { Pause, Resume, ResumeSkippingMissing, ClearErrors };

  Name name;
  Action action = Action::Pause;
};

struct DropPipeline {
  Name name;
  bool ifExists = false;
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

}  // namespace bennu::ast
