#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/copy.h"
#include "engine/commands/cursors.h"
#include "engine/statement/command_context.h"
#include "engine/statement/compiled_statement.h"

namespace bennu {

// One parsed statement of any kind, with the plans that have been compiled for it.
class Command {
 public:
  struct Description {
    std::vector<ResultColumn> columns;
    std::vector<DataType> parameters;
  };

  // Throws if `sql` does not parse. The session and the cursors must outlive the command.
  Command(Session& session, Cursors& cursors, std::string_view sql, Syntax syntax);

  [[nodiscard]] const std::string& sql() const { return *sql_; }
  [[nodiscard]] const std::shared_ptr<const std::string>& sharedSql() const { return sql_; }
  [[nodiscard]] StatementKind kind() const;

  // Makes a command that was parsed from a StatementShape stand for the statement `sql`, which has
  // these literals and no parameters.
  void standFor(std::string_view sql, std::vector<TypedValue> literals);
  // Returns the text that was parsed, which is that of the shape if the command stands for another
  // statement.
  [[nodiscard]] const std::string& parsedSql() const { return *parsedSql_; }
  [[nodiscard]] bool hasLiterals() const { return !literals_.empty(); }
  // Returns whether the plan would be the same for any values of the literals. That is so if it
  // inserts them, or reads one row by its key.
  [[nodiscard]] bool suitsAnyLiterals();

  // Returns the time spent in parsing and planning since the last call.
  [[nodiscard]] StatementTrace::Times takeTimes() { return std::exchange(times_, {}); }
  [[nodiscard]] std::size_t parameterCount() const {
    return statement_.parameterCount - literals_.size();
  }
  [[nodiscard]] bool returnsRows() const {
    return isExecute_ ? executed().returnsRows() : returnsRows_;
  }
  [[nodiscard]] bool isWrite() const;

  // Returns what PostgreSQL's protocol reports once the statement has returned or changed `rows`
  // rows.
  [[nodiscard]] std::string tag(std::int64_t rows) const;

  // Binds the statement to find its result columns and the expected types of its parameters.
  // `binds` may be empty if the parameters have no values yet.
  [[nodiscard]] Description describe(std::span<const TypedValue> binds = {}) const;

  // Executes the statement. The result of the previous execution must be closed, and `cancellation`
  // must outlive the new result.
  Outcome run(std::span<const TypedValue> binds, const Cancellation& cancellation,
              const CopyStreams& streams = {});

 private:
  [[nodiscard]] const ast::DataStatement* dataStatement() const;
  [[nodiscard]] const ast::CursorStatement* fetch() const;
  [[nodiscard]] bool analyzes() const;

  // Returns the prepared statement that an EXECUTE runs.
  [[nodiscard]] Command& executed() const;
  void discard(const CommandContext& context, const ast::Discard& discard);
  Outcome runStatement(std::span<const TypedValue> binds, const Cancellation& cancellation,
                       const CopyStreams& streams);
  [[nodiscard]] bool explainsAsPostgres() const;
  [[nodiscard]] CompiledStatement& compiledFor(const CatalogVersion& version,
                                               std::span<const TypedValue> binds);
  [[nodiscard]] bool mayNeedSnapshot() const;
  Outcome runQuery(std::span<const TypedValue> binds, const Cancellation& cancellation);
  Outcome runWrite(std::span<const TypedValue> binds, const Cancellation& cancellation);
  // Executes a statement that changes no row and no definition.
  template <typename Node>
  void runRead(const Node& node, const CommandContext& context, const CopyStreams& streams);
  CompiledStatement& prepareRun(std::span<const TypedValue> binds,
                                const Cancellation& cancellation);

  Session& session_;
  Cursors& cursors_;
  std::shared_ptr<const std::string> sql_;
  std::shared_ptr<const std::string> parsedSql_;
  std::vector<TypedValue> literals_;
  std::optional<bool> suitsAnyLiterals_;
  StatementTrace::Times times_;
  ast::Statement statement_;
  bool returnsRows_ = false;
  bool isExecute_ = false;
  mutable std::unique_ptr<Command> executed_;
  // One compiled statement for each combination of parameter types, with the newest last.
  std::vector<std::unique_ptr<CompiledStatement>> compiled_;
  std::optional<StoredResult> stored_;  // The result of a CHECK, a SHOW or a FETCH.
};

}  // namespace bennu
