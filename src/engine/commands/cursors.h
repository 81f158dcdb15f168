#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>

#include "engine/database/session.h"
#include "engine/statement/command_context.h"
#include "engine/statement/result.h"
#include "sql/parser/ast.h"

namespace bennu {

// The cursors that a connection has declared. An open cursor reads the rows as they were when it
// was opened, whatever has been committed or rolled back since.
class Cursors {
 public:
  explicit Cursors(Session& session);
  Cursors(const Cursors&) = delete;
  Cursors& operator=(const Cursors&) = delete;
  ~Cursors();

  // Executes DECLARE, OPEN, FETCH, MOVE or CLOSE. A FETCH leaves its rows in `fetched`.
  void execute(const CommandContext& context, const ast::CursorStatement& statement,
               std::optional<StoredResult>& fetched);

  // In PostgreSQL's dialect, a cursor that is not held ends with its transaction. This closes such
  // cursors.
  void closeEnded();

  [[nodiscard]] std::vector<ResultColumn> columnsOf(const ast::Name& name) const;

 private:
  class Cursor;

  // Throws BadCursor if no cursor has this name.
  [[nodiscard]] Cursor& find(const ast::Name& name) const;

  void declare(const CommandContext& context, const ast::CursorStatement& statement);

  Session& session_;
  // The cursors that end with the transaction `transaction_`.
  std::set<std::string> ofTransaction_;
  std::uint64_t transaction_ = 0;
  std::map<std::string, std::unique_ptr<Cursor>> cursors_;
};

}  // namespace bennu
