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
  Command(Session& session, Cursors& cursors, std::string_view sql);

  [[nodiscard]] const std::string& sql() const { return *sql_; }
  [[nodiscard]] const std::shared_ptr<const std::string>& sharedSql() const { return sql_; }
  [[nodiscard]] StatementKind kind() const;
  // Returns the time spent in parsing and planning since the last call.
  [[nodiscard]] StatementTrace::Times takeTimes() { return std::exchange(times_, {}); }
  [[nodiscard]] std::size_t parameterCount() const { return statement_.parameterCount; }
  [[nodiscard]] bool returnsRows() const { return returnsRows_; }
  [[nodiscard]] bool isWrite() const;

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
  StatementTrace::Times times_;
  ast::Statement statement_;
  bool returnsRows_ = false;
  // One compiled statement for each combination of parameter types, with the newest last.
  std::vector<std::unique_ptr<CompiledStatement>> compiled_;
  std::optional<StoredResult> stored_;  // The result of a CHECK, a SHOW or a FETCH.
};

}  // namespace bennu
