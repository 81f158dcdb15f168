// The runner's client for the server. It compensates for the server's intended differences from the
// library, which are the escapes in strings and the formatting of values.
#include "slt/client.h"

#include <absl/strings/str_replace.h>
#include <bennu/server.h>
#include <fmt/format.h>
#include <libpq-fe.h>
#include <re2/re2.h>

namespace bennu::slt {
namespace {

std::string respelled(std::string text, Oid type) {
  constexpr Oid boolean = 16;
  constexpr Oid bytea = 17;
  constexpr Oid timestamptz = 1184;
  if (type == boolean) return text == "t" ? "true" : "false";
  if (type == bytea) return text.substr(2);
  if (type != timestamptz) return text;
  text.resize(text.rfind("+00"));
  if (text.find('.') == std::string::npos) text += '.';
  const std::size_t fraction = text.find('.') + 1;
  text.resize(fraction + (text.size() - fraction <= 3 ? 3 : 6), '0');
  return text;
}

class ServerClient final : public Client {
 public:
  explicit ServerClient(const std::string& url)
      : database_(Database::open(url)),
        server_(database_, {.port = 0, .trust = true, .dialect = Dialect::Phoenix}),
        connection_(PQconnectdb(fmt::format("host=127.0.0.1 port={} user=tester gssencmode=disable",
                                            server_.port())
                                    .c_str()),
                    PQfinish) {
    PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);
  }

  Answer run(const std::string& sql) override {
    const std::string plain = absl::StrReplaceAll(
        sql, {{"\\\\", "\\"}, {"\\'", "''"}, {"\\n", "\n"}, {"\\t", "\t"}, {"\\r", "\r"}});
    const std::unique_ptr<PGresult, decltype(&PQclear)> result(
        PQexec(connection_.get(), plain.c_str()), PQclear);
    if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
      const std::string message = PQerrorMessage(connection_.get());
      int code = 0;
      RE2::PartialMatch(message, R"(\(error (\d+)\)\n)", &code);
      throw Refusal(code, message);
    }
    Answer answer{.columnCount = PQnfields(result.get())};
    if (!RE2::FullMatch(PQcmdTuples(result.get()), R"((\d+))", &answer.updateCount))
      answer.updateCount = 0;
    for (int row = 0; row < PQntuples(result.get()); ++row)
      answer.rows.push_back(rowAt(result.get(), row));
    return answer;
  }

 private:
  static Row rowAt(const PGresult* result, int place) {
    Row row;
    for (int column = 0; column < PQnfields(result); ++column) {
      const bool isNull = PQgetisnull(result, place, column) != 0;
      row.push_back(cellOf(
          isNull ? "" : respelled(PQgetvalue(result, place, column), PQftype(result, column)),
          isNull));
    }
    return row;
  }

  Database database_;
  Server server_;
  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_;
};

}  // namespace

std::unique_ptr<Client> serverClient(const std::string& url) {
  return std::make_unique<ServerClient>(url);
}

}  // namespace bennu::slt
