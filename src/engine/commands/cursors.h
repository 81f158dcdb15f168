#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "engine/database/session.h"
#include "engine/statement/command_context.h"
#include "engine/statement/result.h"
#include "sql/parser/ast.h"

namespace bennu {

// The cursors that a connection has declared. An open cursor reads the rows as they were when it
// was opened, whatever has been written since.
class Cursors {
 public:
  explicit Cursors(Session& session);
  Cursors(const Cursors&) = delete;
  Cursors& operator=(const Cursors&) = delete;
  ~Cursors();

  // Executes DECLARE, OPEN, FETCH, MOVE or CLOSE. A FETCH leaves its rows in `fetched`.
  void execute(const CommandContext& context, const ast::CursorStatement& statement,
               std::optional<StoredResult>& fetched);

  // In PostgreSQL's dialect, a cursor ends if its DECLARE is rolled back, and one that is not held
  // ends with its transaction. This closes such cursors.
  void closeEnded();

  [[nodiscard]] std::vector<ResultColumn> columnsOf(const ast::Name& name) const;

 private:
  class Cursor;

  struct Declared {
    std::unique_ptr<Cursor> cursor;
    std::optional<std::uint64_t> transaction;  // The number of the transaction that it ends with.
    std::shared_ptr<const bool> isUndone;
  };

  // Throws BadCursor if no cursor has this name.
  [[nodiscard]] Cursor& find(const ast::Name& name) const;

  void declare(const CommandContext& context, const ast::CursorStatement& statement);

  Session& session_;
  std::map<std::string, Declared> cursors_;
};

}  // namespace bennu
