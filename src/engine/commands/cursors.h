#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "engine/database/session.h"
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

  // Executes DECLARE, OPEN, FETCH or CLOSE. A FETCH leaves its rows in `fetched`.
  void execute(const ast::CursorStatement& statement, std::span<const TypedValue> binds,
               const Cancellation& cancellation, std::optional<StoredResult>& fetched);
  [[nodiscard]] std::vector<ResultColumn> columnsOf(const ast::Name& name) const;

 private:
  class Cursor;

  // Throws BadCursor if no cursor has this name.
  [[nodiscard]] Cursor& find(const ast::Name& name) const;

  Session& session_;
  std::map<std::string, std::unique_ptr<Cursor>> cursors_;
};

}  // namespace bennu
