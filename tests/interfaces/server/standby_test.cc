#include "interfaces/server/server_test.h"
#include "support/child_process.h"
#include "support/eventually.h"
#include "support/store_proxy.h"

namespace bennu::test {
namespace {

class Standby : public testing::Test {
 protected:
  Standby() {
    enableFiles();
    writer = DriverManager::getConnection(
        fmt::format("bennu:{};AutoCommit=true;LocalFolder={}", place, machines.path().string()));
    writer->execute("CREATE TABLE t (k INTEGER PRIMARY KEY)");
    server.emplace(std::vector<std::string>{
        BENNU_SERVER, fmt::format("{};LocalFolder={}", place, machines.path().string()),
        "--standby", "--trust", "--port", "0"});
    const std::string listening = server->readLine().value();
    port = static_cast<std::uint16_t>(std::stoi(listening.substr(listening.rfind(' '))));
  }

  void expectPromoted() {
    const PgClient client(port, "target_session_attrs=primary");
    EXPECT_EQ(client.run("INSERT INTO t VALUES (2)"), "INSERT 0 1");
    EXPECT_EQ(client.run("SELECT pg_is_in_recovery()"), "f");
    EXPECT_EQ(client.run("SELECT pg_promote()"), "error 55000");
    EXPECT_SQL_ERROR(9020, writer->execute("INSERT INTO t VALUES (3)"));
  }

  std::string place = newBucketUrl();
  TemporaryDirectory machines;
  std::optional<Connection> writer;
  std::optional<ChildProcess> server;
  std::uint16_t port = 0;
};

TEST_F(Standby, ServesReadsUntilAStatementPromotesIt) {
  const PgClient client(port, "target_session_attrs=standby");
  writer->execute("INSERT INTO t VALUES (1)");
  EXPECT_TRUE(
      eventually([&] { return client.run("SELECT k, pg_is_in_recovery() FROM t") == "1|t"; }));
  EXPECT_EQ(client.run("INSERT INTO t VALUES (2)"), "error 25006");
  EXPECT_EQ(client.run("SELECT pg_promote()"), "t");
  EXPECT_NE(client.run("SELECT 1"), "1");
  expectPromoted();
}

TEST_F(Standby, ASignalPromotesIt) {
  const PgClient idle(port);
  server->kill(SIGUSR1);
  EXPECT_EQ(server->readLine(), "Promoted");
  EXPECT_TRUE(eventually([&] { return idle.run("SELECT 1") != "1"; }));
  expectPromoted();
}

}  // namespace
}  // namespace bennu::test
