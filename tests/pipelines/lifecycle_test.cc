// Tests that pipelines start, stop and recover, and lose or repeat nothing when they do.
#include "pipelines/pipeline_test.h"

#include <map>
#include <random>
#include <thread>

#include "support/child_process.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Pipelines : public PipelineTest {
 protected:
  Pipelines() { given("CREATE TABLE t (n BIGINT)"); }

  KafkaCluster kafka;
};

TEST_F(Pipelines, PauseResumeAndDropLastOverAReopening) {
  consume(kafka, ", FORMAT CSV", "INTO t");
  kafka.sendAll({"1"});
  ASSERT_TRUE(reaches("messages", "1"));
  given("ALTER PIPELINE p PAUSE; ALTER TABLE t RENAME TO u");
  kafka.sendAll({"2"});
  reopen();
  EXPECT_EQ(status("state, messages, table_name"), "PAUSED|1|U");
  given("ALTER PIPELINE p RESUME");
  ASSERT_TRUE(reaches("state, lag, messages", "RUNNING|0|2"));
  EXPECT_THAT(rows("SELECT value FROM SYSTEM.METRICS WHERE name = 'bennu_pipeline_lag' AND labels "
                   "= 'pipeline=\"P\"'"),
              ElementsAre("0.0"));

  given("BEGIN; DROP PIPELINE p; ROLLBACK");
  reopen();
  kafka.sendAll({"3"});
  ASSERT_TRUE(reaches("messages", "3"));
  given("DROP PIPELINE p; DROP PIPELINE IF EXISTS p");
  EXPECT_THAT(rows("SELECT n FROM u ORDER BY n"), ElementsAre("1", "2", "3"));
  consume(kafka, ", FORMAT CSV", "INTO u");
  ASSERT_TRUE(reaches("messages", "3"));
  given("DROP TABLE u");
  EXPECT_THAT(rows("SELECT * FROM SYSTEM.PIPELINES"), IsEmpty());
}

TEST_F(Pipelines, WaitForABrokerThatIsDown) {
  kafka.sendAll({"1"});
  rd_kafka_mock_broker_set_down(kafka.mock(), 1);
  consume(kafka, ", FORMAT CSV", "INTO t");
  for (const std::string count : {"2", "3"}) {
    ASSERT_TRUE(reaches("state", "WAITING"));
    EXPECT_THAT(status("last_error"), HasSubstr("Cannot reach the topic events"));
    rd_kafka_mock_broker_set_up(kafka.mock(), 1);
    kafka.sendAll({count});
    ASSERT_TRUE(reaches("state, messages", "RUNNING|" + count));
    rd_kafka_mock_broker_set_down(kafka.mock(), 1);
  }
  EXPECT_THAT(rows("SELECT n FROM t ORDER BY n"), ElementsAre("1", "2", "3"));
}

TEST_F(Pipelines, WaitWhileTheirQueryDoesNotFitTheCatalog) {
  given("CREATE TABLE factor (f INTEGER); INSERT INTO factor VALUES (10)");
  consume(kafka, ", FORMAT CSV", "INTO t SELECT n * f FROM messages, factor");
  given("ALTER TABLE factor RENAME TO other");
  kafka.sendAll({"1"});
  ASSERT_TRUE(reaches("state", "WAITING"));
  given("ALTER TABLE other RENAME TO factor");
  ASSERT_TRUE(reaches("messages, bad_messages", "1|0"));
  EXPECT_EQ(rows("SELECT n FROM t"), Lines{"10"});
}

TEST_F(Pipelines, StopAtMessagesThatRetentionHasRemoved) {
  consume(kafka, ", FORMAT CSV", "INTO t");
  ASSERT_TRUE(reaches("state", "RUNNING"));
  given("ALTER PIPELINE p PAUSE");
  for (int i = 1; i <= 12; ++i) kafka.sendAll({std::to_string(i) + std::string(900'000, ' ')});
  given("ALTER PIPELINE p RESUME");
  ASSERT_TRUE(reaches("state, messages", "FAILED|0"));
  EXPECT_THAT(status("last_error"), HasSubstr("messages are lost"));
  given("ALTER PIPELINE p RESUME SKIP MISSING");
  ASSERT_TRUE(reaches("state, lag", "RUNNING|0"));
  EXPECT_EQ(rows("SELECT MIN(n), MAX(n) FROM t"), Lines{"8|12"});
}

TEST_F(Pipelines, SkipMissingLastsUntilTheBrokersAnswer) {
  consume(kafka, ", FORMAT CSV", "INTO t");
  ASSERT_TRUE(reaches("state", "RUNNING"));
  given("ALTER PIPELINE p PAUSE");
  for (int i = 1; i <= 12; ++i) kafka.sendAll({std::to_string(i) + std::string(900'000, ' ')});
  rd_kafka_mock_broker_set_down(kafka.mock(), 1);
  given("ALTER PIPELINE p RESUME SKIP MISSING");
  reopen();
  rd_kafka_mock_broker_set_up(kafka.mock(), 1);
  ASSERT_TRUE(reaches("state, lag, messages", "RUNNING|0|5"));
}

TEST_F(Pipelines, KeepTheirTableAndColumnsThroughChangesOfName) {
  given("CREATE TABLE other (n BIGINT)");
  consume(kafka, ", FORMAT CSV", "INTO t");
  for (int round = 1; round <= 10; ++round) {
    given(
        "BEGIN; ALTER TABLE t RENAME TO spare; ALTER TABLE other RENAME TO t; ALTER TABLE spare "
        "RENAME TO other; COMMIT");
    kafka.sendAll({"1"});
    ASSERT_TRUE(reaches("messages", std::to_string(round)));
  }
  EXPECT_THAT(rows("SELECT * FROM other"), IsEmpty());

  given(
      "ALTER TABLE t ADD note VARCHAR; ALTER TABLE t RENAME COLUMN n TO m; ALTER TABLE t ALTER "
      "COLUMN m TYPE DECIMAL");
  EXPECT_SQL_ERROR(1010, conn.execute("ALTER TABLE t DROP COLUMN m"));
  kafka.sendAll({"0.5"});
  ASSERT_TRUE(reaches("messages, bad_messages", "11|0"));
  EXPECT_EQ(rows("SELECT SUM(m) FROM t"), Lines{"10.5"});
}

TEST_F(Pipelines, NeitherABackupNorAReaderConsumes) {
  consume(kafka, ", FORMAT CSV", "INTO t");
  kafka.sendAll({"1"});
  ASSERT_TRUE(reaches("messages", "1"));
  given(fmt::format("BACKUP TO '{}/copy'", outside.path().string()));
  conn.close();
  database.close();
  kafka.sendAll({"2"});
  conn = DriverManager::getConnection(directory.url() + ";ReadOnly=true");
  EXPECT_EQ(status("state, messages"), "INACTIVE|1");
  conn = DriverManager::getConnection(outside.url() + "/copy;AutoCommit=true");
  EXPECT_EQ(status("state, messages"), "PAUSED|1");
  conn.execute("ALTER PIPELINE p RESUME");
  ASSERT_TRUE(reaches("messages", "2"));
  EXPECT_EQ(rows("SELECT COUNT(*) FROM t"), Lines{"2"});
}

TEST_F(Pipelines, AreForPrivilegedConnectionsOnly) {
  kafka.sendAll({"bad"});
  consume(kafka, ", FORMAT CSV", "INTO t");
  ASSERT_TRUE(reaches("bad_messages", "1"));
  for (const std::string property : {";Privileged=false", ";TenantId=a"}) {
    Connection other = DriverManager::getConnection(directory.url() + property);
    EXPECT_ANY_SQL_ERROR(
        other.execute("CREATE PIPELINE q FROM KAFKA (" + kafka.options() + ") INTO t"));
    EXPECT_ANY_SQL_ERROR(other.execute("ALTER PIPELINE p PAUSE"));
    EXPECT_ANY_SQL_ERROR(other.execute("DROP PIPELINE p"));
    EXPECT_THAT(
        rowsOf(other,
               "SELECT 1 FROM SYSTEM.PIPELINES UNION ALL SELECT 1 FROM SYSTEM.PIPELINE_ERRORS"),
        IsEmpty());
  }
}

TEST_F(Pipelines, RefuseWhatCannotWork) {
  EXPECT_SQL_ERROR_SAYS("never stores a secret",
                        consume(kafka, ", USER 'u', PASSWORD 'x'", "INTO t"));
  EXPECT_SQL_ERROR_SAYS("SASL needs", consume(kafka, ", USER 'u'", "INTO t"));
  EXPECT_SQL_ERROR_SAYS("is not set",
                        consume(kafka, ", USER 'u', PASSWORD_VARIABLE 'BENNU_NO_SUCH'", "INTO t"));
  EXPECT_SQL_ERROR_SAYS("FORMAT", consume(kafka, ", FROMAT CSV", "INTO t"));
  EXPECT_SQL_ERROR(9003, consume(kafka, ", FORMAT AVRO", "INTO t"));
  EXPECT_SQL_ERROR(9001, consume(kafka, ", FORMAT DEBEZIUM", "INTO t"));
  EXPECT_SQL_ERROR(504, consume(kafka, "", "INTO t (nothing)"));
  EXPECT_SQL_ERROR(504, consume(kafka, "", "INTO t AS SELECT nothing FROM messages"));
  for (const char* query :
       {"n FROM messages LIMIT 1", "SUM(n) FROM messages", "DISTINCT n FROM messages",
        "RANK() OVER (ORDER BY n) FROM messages", "a.n FROM messages a, messages b",
        "(SELECT MAX(n) FROM messages) FROM messages", "n FROM t",
        "n FROM t WHERE n IN (SELECT n FROM messages)",
        "n FROM messages WHERE n NOT IN (SELECT n FROM t)"})
    EXPECT_SQL_ERROR(9001, consume(kafka, "", std::string("INTO t AS SELECT ") + query));
  EXPECT_SQL_ERROR(9001,
                   conn.execute("CREATE PIPELINE p FROM t INTO KAFKA (" + kafka.options() + ')'));
  EXPECT_SQL_ERROR(9021, conn.execute("ALTER PIPELINE p PAUSE"));
  consume(kafka, "", "INTO t");
  EXPECT_SQL_ERROR(9022, consume(kafka, "", "INTO t"));
}

TEST_F(Pipelines, AHundredKillsLeaveEachMessageOnce) {
  constexpr int kills = 100;
  constexpr int perKill = 600;
  const KafkaCluster slow(3, /*batchMessages=*/10);
  consume(slow, ", FORMAT CSV", "INTO t");
  conn.close();
  database.close();
  // NOLINTNEXTLINE(*-msc51-cpp, *-msc32-c, bugprone-random-generator-seed): a test must repeat.
  std::mt19937 random(1);
  for (int n = 0; n < kills * perKill; ++n)
    slow.send(n % 1000 == 0 ? "bad" : std::to_string(n), n % 3);
  slow.flush();
  // With this delay the topic lasts for all of the kills.
  rd_kafka_mock_broker_set_rtt(slow.mock(), 1, 1);
  for (int kill = 0; kill < kills; ++kill) {
    ChildProcess child({BENNU_CONSUMER, directory.url()});
    ASSERT_EQ(child.readLine(), "consuming") << kill;
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 5000));
    child.kill();
    EXPECT_EQ(child.finish().status, -SIGKILL);
  }
  conn = DriverManager::getConnection(directory.url());
  ASSERT_TRUE(reaches("lag, messages, bad_messages", "0|60000|60"));
  EXPECT_EQ(rows("SELECT COUNT(*), COUNT(DISTINCT n) FROM t"), Lines{"59940|59940"});
  EXPECT_EQ(rows("SELECT COUNT(*) FROM SYSTEM.PIPELINE_ERRORS"), Lines{"60"});
}

TEST_F(Pipelines, SendEachChangeInOrderForItsKey) {
  const KafkaCluster wide(4);
  given(
      "CREATE TABLE counter (k VARCHAR PRIMARY KEY, n INTEGER); CREATE CDC changes ON counter "
      "INCLUDE (POST); UPSERT INTO counter VALUES ('k0', 0)");
  conn.execute("CREATE PIPELINE p FROM changes INTO KAFKA (" + wide.options() + ')');
  for (int n = 1; n < 300; ++n) {
    conn.execute(fmt::format("UPSERT INTO counter VALUES ('k{}', {})", n % 10, n / 10));
    if (n == 100) rd_kafka_mock_broker_set_down(wide.mock(), 1);
    if (n == 150) {
      ASSERT_TRUE(reaches("state", "WAITING"));
    }
    if (n == 160) reopen();
    if (n == 200) rd_kafka_mock_broker_set_up(wide.mock(), 1);
  }
  ASSERT_TRUE(reaches("state, lag, messages", "RUNNING|0|300"));

  // A change may come again, but none may come before an earlier one.
  std::map<std::string, int> next;
  for (const auto& [key, value] : wide.readAll()) {
    const int n = std::stoi(value.substr(value.find("\"N\":") + 4));
    EXPECT_LE(n, next[key]) << value;
    next[key] = std::max(next[key], n + 1);
  }
  EXPECT_THAT(next, testing::AllOf(testing::SizeIs(10),
                                   testing::Each(testing::Pair(HasSubstr(R"({"K":"k)"), 30))));
}

TEST_F(Pipelines, StopAtChangesThatHaveExpired) {
  given("CREATE TABLE counter (k INTEGER PRIMARY KEY); CREATE CDC changes ON counter TTL = 1");
  conn.execute("CREATE PIPELINE p FROM changes INTO KAFKA (" + kafka.options() + ')');
  ASSERT_TRUE(reaches("state", "RUNNING"));
  given("ALTER PIPELINE p PAUSE; UPSERT INTO counter VALUES (1)");
  ASSERT_TRUE(eventually([&] { return rows("SELECT * FROM changes").empty(); }));
  given("ALTER PIPELINE p RESUME");
  ASSERT_TRUE(reaches("state", "FAILED"));
  given("ALTER PIPELINE p RESUME SKIP MISSING");
  ASSERT_TRUE(reaches("state, messages", "RUNNING|0"));
}

}  // namespace

}  // namespace bennu::test
