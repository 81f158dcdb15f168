#pragma once

#include <bennu/dialect.h>

namespace bennu {

// The rules under which SQL text is read.
struct Syntax {
  constexpr Syntax(Dialect textDialect = Dialect::Phoenix,
                   bool isForClient = false)  // NOLINT(*-explicit-constructor)
      : dialect(textDialect), isPostgresClient(isForClient || textDialect == Dialect::Postgres) {}

  [[nodiscard]] bool isPostgres() const { return dialect == Dialect::Postgres; }

  Dialect dialect;
  // PostgreSQL's drivers assume this in either dialect: a backslash in a string is an ordinary
  // character, comments nest, and public names the default schema.
  bool isPostgresClient;
};

}  // namespace bennu
