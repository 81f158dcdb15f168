// Wraps SQLite, configured to be as durable as Bennu with Durability=process. Every failure throws.
#pragma once

#include "harness/answer.h"

#include <sqlite3.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

namespace bench {

// Parameters and columns both count from 1, as Bennu's do.
class SqliteStatement {
 public:
  SqliteStatement(sqlite3* database, std::string_view sql);

  void bind(int index, std::int64_t value);
  // Does not copy `value`, which must outlive the execution.
  void bind(int index, std::string_view value);

  // Moves to the next row. After the last row, returns false and resets the statement for reuse.
  bool step();
  // Ends an execution before its last row.
  void reset();

  [[nodiscard]] std::int64_t getLong(int column) const;
  [[nodiscard]] AnswerRow getRow() const;

 private:
  struct Finalizer {
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  };

  void check(int status) const;

  std::unique_ptr<sqlite3_stmt, Finalizer> statement_;
};

// A connection for one thread. It uses WAL, synchronous=NORMAL, the common cache size and mmap.
class Sqlite {
 public:
  // Creates the directory and the database in it if they are absent.
  explicit Sqlite(const std::filesystem::path& directory);

  [[nodiscard]] SqliteStatement prepare(std::string_view sql);
  Answer run(std::string_view sql);

 private:
  struct Closer {
    void operator()(sqlite3* database) const { sqlite3_close_v2(database); }
  };

  std::unique_ptr<sqlite3, Closer> database_;
};

}  // namespace bench
