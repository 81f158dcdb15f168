#pragma once

#include <list>
#include <string>

#include "engine/database/session.h"
#include "sql/parser/ast.h"

namespace bennu {

// Opens the paths that a session's queries name in FROM. Finding the types of a text file takes a
// pass over it, so the latest tables are kept for as long as their files stay the same.
class FileTables {
 public:
  // The session must outlive this object.
  explicit FileTables(Session& session) : session_(session) {}

  [[nodiscard]] RowSupplierPtr open(const ast::FileSource& source,
                                    const Cancellation& cancellation);

 private:
  struct Entry {
    std::string key;  // The text of the source, and the identity of each of its files.
    RowSupplierPtr table;
  };

  Session& session_;
  std::list<Entry> entries_;  // The newest comes first.
};

}  // namespace bennu
