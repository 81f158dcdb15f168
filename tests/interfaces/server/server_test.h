#pragma once

#include <bennu/files.h>
#include <bennu/server.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <libpq-fe.h>

#include <memory>

#include "support/database_test.h"

namespace bennu::test {

using PgResult = std::unique_ptr<PGresult, decltype(&PQclear)>;

// A libpq connection to a server on loopback.
class PgClient {
 public:
  explicit PgClient(std::uint16_t port, const std::string& more = "")
      : connection_(
            PQconnectdb(
                fmt::format("host=127.0.0.1 port={} user=tester gssencmode=disable {}", port, more)
                    .c_str()),
            PQfinish) {
    PQsetNoticeProcessor(get(), [](void*, const char*) {}, nullptr);
  }

  [[nodiscard]] PGconn* get() const { return connection_.get(); }
  [[nodiscard]] bool isConnected() const { return PQstatus(get()) == CONNECTION_OK; }
  [[nodiscard]] std::string error() const { return PQerrorMessage(get()); }

  // Frees `taken`, and returns its rows with '|' between their values. Returns the command tag if
  // the result is not from a query, or "error" and the SQLSTATE if it is an error.
  static Lines linesOf(PGresult* taken) {
    const PgResult result(taken, PQclear);
    if (const char* state = PQresultErrorField(taken, PG_DIAG_SQLSTATE))
      return {std::string("error ") + state};
    if (PQresultStatus(taken) != PGRES_TUPLES_OK) return {taken ? PQcmdStatus(taken) : "no result"};
    Lines lines(PQntuples(taken));
    for (int row = 0; row < PQntuples(taken); ++row) {
      for (int column = 0; column < PQnfields(taken); ++column)
        lines[row]
            .append(column > 0 ? "|" : "")
            .append(PQgetisnull(taken, row, column) != 0 ? "NULL" : PQgetvalue(taken, row, column));
    }
    return lines;
  }

  [[nodiscard]] Lines rows(const std::string& sql) const {
    return linesOf(PQexec(get(), sql.c_str()));
  }
  // Returns the lines of rows() as one string.
  // NOLINTNEXTLINE(*-use-nodiscard)
  std::string run(const std::string& sql) const {
    return fmt::to_string(fmt::join(rows(sql), "\n"));
  }
  // Runs `sql` with untyped text parameters, and returns the first line of the result.
  // NOLINTNEXTLINE(*-use-nodiscard)
  std::string run(const std::string& sql, const std::vector<const char*>& binds) const {
    return linesOf(PQexecParams(get(), sql.c_str(), static_cast<int>(binds.size()), nullptr,
                                binds.data(), nullptr, nullptr, 0))
        .at(0);
  }

 private:
  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_;
};

// A fixture with a server in trust mode on a free port, a client, and the table T.
class ServerTest : public DatabaseTest {
 protected:
  explicit ServerTest(Dialect dialect = Dialect::Postgres)
      : server(std::in_place, database,
               ServerOptions{.port = 0, .trust = true, .dialect = dialect}) {
    enableFiles();
    given("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR)");
  }

  std::optional<Server> server;
  PgClient client{server->port()};
};

// This query runs until it is stopped.
inline constexpr const char* endlessSql =
    "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000) SELECT "
    "COUNT(*) FROM n a, n b, n c WHERE a.i + b.i + c.i = 7";

}  // namespace bennu::test
