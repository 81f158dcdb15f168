// Translates a statement from the syntax of PostgreSQL's clients to the engine's syntax. The engine
// sees only its own syntax, so the stored text of a view, a default or an index means the same
// whichever interface created it.
#pragma once

#include <optional>

#include "interfaces/server/copy_command.h"
#include "interfaces/server/sql_tokens.h"

namespace bennu::server {

// The values that functions such as current_user and current_database() return on one connection.
struct Identity {
  std::string user;
  std::string database;
  std::int32_t processId = 0;
  std::string schema;  // This is empty if the connection has no default schema.
};

inline constexpr std::string_view postgresVersion = "16.0";

class Translation {
 public:
  // `tokens` are one statement of `script`. With `makesUpserts`, an INSERT becomes an UPSERT.
  Translation(std::string_view script, std::span<const Token> tokens, const Identity& identity,
              bool makesUpserts);

  [[nodiscard]] const std::string& sql() const { return sql_; }
  // Returns the tag for CommandComplete, given the number of rows.
  [[nodiscard]] std::string tag(std::int64_t count) const;
  // Returns the highest n of any parameter $n.
  [[nodiscard]] std::size_t bindCount() const { return bindCount_; }
  [[nodiscard]] bool onlyReads() const { return onlyReads_; }
  [[nodiscard]] const std::optional<CopyCommand>& copy() const { return copy_; }
  // Returns the one or two parts of the table's name if an INSERT was turned into an UPSERT, and
  // otherwise an empty list.
  [[nodiscard]] const std::vector<std::string>& upsertedTable() const { return upsertedTable_; }

  // Converts a line and column of sql() to a position in `script`, in characters from 1.
  [[nodiscard]] std::size_t positionIn(std::string_view script, int line, int column) const;

 private:
  // A pair of offsets from which sql() and the script have the same text, up to the next
  // replacement.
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
