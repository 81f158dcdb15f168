// The abstract syntax tree, which holds statements as they were written. Names are case-folded but
// not resolved, and expressions have no types yet.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <bennu/connection.h>
#include "sql/parser/ast_definition.h"
#include "sql/parser/ast_query.h"

namespace bennu::ast {

// Plans, cursors and prepared statements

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

// Other commands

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

struct Check {
  std::optional<TableName> table;  // This is absent for CHECK DATABASE.
};

struct UseSchema {
  std::optional<Name> name;  // This is absent for USE DEFAULT.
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
  using Node = std::variant<
      DataStatement, Explain, TransactionControl, CreateTable, DropTable, TruncateTable, AddColumns,
      DropColumns, SetProperties, UpdateStatistics, CreateIndex, AlterIndex, DropIndex, Check,
      CreateSchema, DropSchema, UseSchema, CreateView, DropView, CursorStatement, RenameTable,
      RenameColumn, CreateSequence, DropSequence, CreateStream, DropStream, CreateFunction,
      DropFunction, Show, AlterRange, DropPartition, RedefineView, Copy, Backup, AlterTable,
      SetConstraints, Setting, ShowSetting, Discard, Prepare, Execute, Deallocate, LockTables,
      RenameConstraint, RenameObject, Vacuum, AlterSequence, Comment, ChangePrivileges, ChangeOwner,
      Describe, CreatePipeline, AlterPipeline, DropPipeline>;

  Node node;
  std::size_t parameterCount = 0;
  bool locksRows = false;  // Whether any of its queries has FOR UPDATE or FOR SHARE.
  std::string tag;         // What PostgreSQL calls this kind of statement, such as "CREATE TABLE".
};

}  // namespace bennu::ast
