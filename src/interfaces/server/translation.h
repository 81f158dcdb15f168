// Turns a statement as PostgreSQL's clients spell it into the engine's spelling. The engine sees
// only its own, so the text of a view, a default or an index means the same whichever way it came
// in.
#pragma once

#include <optional>

#include "interfaces/server/copy_command.h"
#include "interfaces/server/sql_tokens.h"

namespace bennu::server {

// What PostgreSQL's functions without arguments give on one connection.
struct Identity {
  std::string user;
  std::string database;
  std::int32_t processId = 0;
  std::string schema;  // Empty for none.
};

inline constexpr std::string_view postgresVersion = "16.0";

class Translation {
 public:
  // `tokens` are one statement of `script`. With `makesUpserts`, an INSERT becomes an UPSERT.
  Translation(std::string_view script, std::span<const Token> tokens, const Identity& identity,
              bool makesUpserts);

  [[nodiscard]] const std::string& sql() const { return sql_; }
  // What CommandComplete says, given the number of rows.
  [[nodiscard]] std::string tag(std::int64_t count) const;
  // The greatest n of any $n.
  [[nodiscard]] std::size_t bindCount() const { return bindCount_; }
  [[nodiscard]] bool onlyReads() const { return onlyReads_; }
  [[nodiscard]] const std::optional<CopyCommand>& copy() const { return copy_; }
  // The one or two parts of the table's name, if this was an INSERT and is now an UPSERT.
  [[nodiscard]] const std::vector<std::string>& upsertedTable() const { return upsertedTable_; }

  // A place in sql(), as the number from 1 of its character in `script`.
  [[nodiscard]] std::size_t positionIn(std::string_view script, int line, int column) const;

 private:
  // From here on, sql() runs in step with the script again.
  struct Anchor {
    std::size_t inSql = 0;
    std::size_t inScript = 0;
  };

  void classify(std::span<const Token> tokens);

  std::string sql_;
  std::vector<Anchor> anchors_;
  std::string tag_;
  std::size_t bindCount_ = 0;
  bool hasCount_ = false;
  bool onlyReads_ = false;
  std::optional<CopyCommand> copy_;
  std::vector<std::string> upsertedTable_;
};

}  // namespace bennu::server
