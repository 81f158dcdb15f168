// Tests clients that misbehave, disappear or exceed the connection limit, and server shutdown.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <thread>

#include "interfaces/server/server_test.h"
#include "support/child_process.h"

namespace bennu::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using Connections = ServerTest;

std::string framed(std::string_view type, const std::string& body) {
  const std::uint32_t length = htonl(static_cast<std::uint32_t>(body.size() + 4));
  return std::string(type).append(reinterpret_cast<const char*>(&length), sizeof length) + body;
}

std::string startup() { return framed("", "\0\3\0\0user\0u\0\0"s); }

// Sends `bytes` to a loopback port, and returns all that the server sends before it disconnects.
std::string exchange(std::uint16_t port, const std::string& bytes) {
  const int socket = ::socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  EXPECT_EQ(::connect(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  std::string answer;
  std::array<char, 4096> piece{};
  for (ssize_t size = 0; (size = ::read(socket, piece.data(), piece.size())) > 0;)
    answer.append(piece.data(), size);
  ::close(socket);
  return answer;
}

TEST_F(Connections, AMalformedMessageEndsThatConnectionAlone) {
  for (const std::string& bytes :
       {"GET / HTTP/1.1\r\n\r\n"s, "\0\0\0\1"s, framed("", "\0\3\0\0user"s),
        startup() + "Q\x7F\xFF\xFF\xFF", startup() + framed("?", ""),
        startup() + framed("B", "\0\0\0\0\0\1\x7F\0\0\0"s), startup() + framed("D", "X\0"s),
        framed("", "\4\xD2\x16\x2F") + startup()})
    EXPECT_THAT(exchange(server->port(), bytes), HasSubstr("FATAL\0C08P01"s));
  EXPECT_EQ(client.run("SELECT 1"), "1");
}

TEST_F(Connections, TwoPortalsOfOneStatementStopAtTheirLimits) {
  given("INSERT INTO t VALUES (1, 'one'), (2, 'two')");
  const auto bind = [](const std::string& portal) {
    return framed("B", portal + "\0s\0\0\0\0\0\0\0"s);
  };
  const auto fetchOne = [](const std::string& portal) {
    return framed("E", portal + "\0\0\0\0\1"s);
  };
  const auto row = [](const std::string& text) {
    return framed("D", "\0\1\0\0\0\3"s + text) + framed("s", "");
  };
  const std::string answer =
      exchange(server->port(), startup() + framed("P", "s\0SELECT v FROM t\0\0\0"s) + bind("a") +
                                   bind("b") + fetchOne("a") + fetchOne("b") + fetchOne("a") +
                                   fetchOne("a") + framed("S", "") + framed("X", ""));
  EXPECT_THAT(answer, testing::EndsWith(row("one") + row("one") + row("two") +
                                        framed("C", "SELECT 0\0"s) + framed("Z", "I")));
}

TEST_F(Connections, OneThatVanishesHasItsQueryCancelledAndItsWritesRolledBack) {
  const auto waitFor = [&](const char* count) {
    while (client.run("SELECT COUNT(*) FROM SYSTEM.QUERIES WHERE query LIKE 'WITH%'") != count)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
  };
  {
    const PgClient other(server->port());
    other.run("BEGIN; INSERT INTO t VALUES (1, 'a')");
    PQsendQuery(other.get(), endlessSql);
    waitFor("1");
  }
  waitFor("0");
  EXPECT_EQ(client.run("SELECT COUNT(*) FROM t"), "0");
}

TEST_F(Connections, TheirNumberAndTheTimeToLogInAreLimited) {
  const Server small(
      database,
      {.port = 0, .trust = true, .maxConnections = 1, .loginTimeout = std::chrono::seconds(1)});
  const PgClient first(small.port());
  EXPECT_THAT(PgClient(small.port()).error(), HasSubstr("1 connections at most"));
  EXPECT_EQ(exchange(small.port(), "\0"s), "");
  EXPECT_EQ(first.run("SELECT 1"), "1");
}

TEST_F(Connections, TheMetricsPortServesPrometheusText) {
  const Server watched(database, {.port = 0, .trust = true, .metricsPort = 0});
  EXPECT_THAT(exchange(watched.metricsPort().value_or(0), "GET /metrics HTTP/1.1\r\n\r\n"),
              testing::AllOf(HasSubstr("200 OK"), HasSubstr("\nbennu_connections ")));
}

TEST_F(Connections, StoppingEndsQueriesAndReadersThatHaveStalled) {
  givenNumbers(20'000);
  const PgClient stalled(server->port());
  PQsendQuery(stalled.get(), "SELECT RPAD('', 5000, 'x' || n) FROM numbers");
  PQsendQuery(client.get(), endlessSql);
  server.reset();
  EXPECT_THAT(PgClient::linesOf(PQgetResult(client.get())), testing::ElementsAre("error 57P01"));
}

TEST(ServerCommand, AddsAUserServesAndStopsCleanlyAtSigterm) {
  const TemporaryDirectory folder;
  const std::string users = folder.path() / "users";
  ASSERT_EQ(
      ChildProcess({BENNU_SERVER, "--users", users, "--add-user", "tester", "--role", "write"},
                   "two words\n")
          .finish()
          .status,
      0);
  ChildProcess server({BENNU_SERVER, folder.path() / "db", "--users", users, "--port", "0"});
  const std::string greeting = server.readLine().value_or(" 0");
  const PgClient client(static_cast<std::uint16_t>(std::stoi(greeting.substr(greeting.rfind(' ')))),
                        "password='two words'");
  client.run("CREATE TABLE t (k INTEGER); INSERT INTO t VALUES (1)");
  server.kill(SIGHUP);
  EXPECT_EQ(client.run("BEGIN; INSERT INTO t VALUES (2)"), "INSERT 0 1");
  server.kill(SIGTERM);
  EXPECT_EQ(server.finish().status, 0);
  Connection connection = DriverManager::getConnection("bennu:" + (folder.path() / "db").string());
  EXPECT_EQ(rowsOf(connection, "SELECT k FROM t"), Lines{"1"});
}

// Both addresses are on loopback, so a second server can have the port only where the first has
// not.
TEST_F(ServerTest, MetricsDoNotFollowTheServersHost) {
  const Server first(database, {.host = "127.0.0.2", .port = 0, .trust = true, .metricsPort = 0});
  const std::uint16_t port = first.metricsPort().value_or(0);
  EXPECT_THAT(exchange(port, "GET /metrics HTTP/1.1\r\n\r\n"), testing::HasSubstr("200 OK"));
  EXPECT_NO_THROW(Server(
      database, {.port = 0, .trust = true, .metricsPort = port, .metricsHost = "127.0.0.2"}));
}

}  // namespace
}  // namespace bennu::test
