// Tests how a pipeline turns messages into rows.
#include <fmt/ranges.h>

#include <map>
#include <ranges>

#include "pipelines/pipeline_test.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class PipelineFormats : public PipelineTest {
 protected:
  KafkaCluster kafka;
};

TEST_F(PipelineFormats, JsonFieldsGoToTheColumnsOfTheirNames) {
  given(
      "CREATE TABLE messages (id INTEGER PRIMARY KEY, name VARCHAR DEFAULT 'none', seen DATE, tags "
      "VARCHAR[], doc JSON)");
  kafka.send(std::nullopt);
  kafka.sendAll({R"({"id": 1, "Name": "'=x", "seen": "2024-03-01T10:00:00Z", "other": 5})",
                 R"({"id": 2, "seen": 1709287200000, "tags": ["a"], "doc": {"k": 1}})",
                 R"({"id": 1, "tags": []})",
                 "{\n\"id\": 3, \"name\": null, \"seen\": 1709287200}"});
  consume(kafka, ", FORMAT JSON", "INTO messages");
  ASSERT_TRUE(reaches("state, lag, messages, bad_messages", "RUNNING|0|5|0"));
  EXPECT_THAT(rows("SELECT * FROM messages"),
              ElementsAre("1|'=x|2024-03-01 10:00:00.000|[]|NULL",
                          R"(2|none|2024-03-01 10:00:00.000|['a']|{"k":1})",
                          "3|NULL|2024-03-01 10:00:00.000|NULL|NULL"));
}

TEST_F(PipelineFormats, CsvMessagesHoldOneRowOrSeveral) {
  given("CREATE TABLE t (id INTEGER PRIMARY KEY, other INTEGER, name VARCHAR)");
  kafka.sendAll(
      {"\uFEFFa;1", "\"b;\nb\";2\r\nc;3\r\n", "\"open;4", "d\";5", "e;6;extra", "", ";7\n"});
  consume(kafka, ", FORMAT CSV, DELIMITER ';'", "INTO t (name, id)");
  ASSERT_TRUE(reaches("messages, bad_messages", "7|2"));
  EXPECT_THAT(rows("SELECT id, name FROM t"),
              ElementsAre("1|a", "2|b;\nb", "3|c", "5|d\"", "7|NULL"));
}

TEST_F(PipelineFormats, AQueryReshapesMessages) {
  given(
      "CREATE TABLE shop (id INTEGER PRIMARY KEY, city VARCHAR); INSERT INTO shop VALUES (1, "
      "'Oslo');"
      "CREATE TABLE messages (place BIGINT PRIMARY KEY, city VARCHAR, cents BIGINT, origin "
      "VARCHAR)");
  kafka.send(R"({"shop": 1, "price": 1.25, "user": {"name": "ada"}})", 0, "k1");
  kafka.sendAll({R"({"shop": 1, "price": 0})", R"({"shop": 1, "price": "x"})"});
  Connection postgres =
      DriverManager::getConnection(directory.url() + ";Dialect=postgres;AutoCommit=true");
  postgres.execute(
      fmt::format("CREATE PIPELINE p FROM KAFKA ({}) (shop INTEGER, price NUMERIC, \"user\" JSONB) "
                  "INTO messages AS "
                  "SELECT kafka_offset, city, price * 100, kafka_key || (\"user\" ->> 'name') FROM "
                  "messages m JOIN shop ON shop.id = m.shop WHERE price > 0",
                  kafka.options()));
  ASSERT_TRUE(reaches("messages, bad_messages", "3|1"));
  EXPECT_THAT(rows("SELECT * FROM messages"), ElementsAre("0|Oslo|125|k1ada"));
}

TEST_F(PipelineFormats, RowTsSettlesARaceWithABackfill) {
  given(
      "CREATE TABLE t (id INTEGER PRIMARY KEY, v VARCHAR, changed ROW_TS); UPSERT INTO t VALUES "
      "(1, 'backfill', '2024-03-05'), (2, 'backfill', '2024-03-05')");
  kafka.sendAll({"1,older,2024-03-04", "2,newest,2024-03-07", "2,newer,2024-03-06"});
  consume(kafka, ", FORMAT CSV", "INTO t");
  ASSERT_TRUE(reaches("messages, bad_messages", "3|0"));
  EXPECT_THAT(rows("SELECT v FROM t"), ElementsAre("backfill", "newest"));
}

TEST_F(PipelineFormats, DebeziumEnvelopesUpsertAndDelete) {
  given(
      "CREATE TABLE t (id INTEGER PRIMARY KEY, body VARCHAR, price DECIMAL(9, 2), born LOCAL_DATE, "
      "seen TIMESTAMP, opens LOCAL_TIME, doc JSONB)");
  kafka.sendAll(
      {R"({"op": "r", "after": {"id": 1, "body": "long", "price": "1.50", "born": 19783, "seen": 1709287200000001}})",
       R"({"op": "c", "after": {"id": 2}})",
       R"({"op": "d", "before": {"id": 2, "price": ""}, "after": null})"});
  kafka.send(std::nullopt);
  kafka.sendAll(
      {R"({"op": "u", "after": {"id": 1, "body": "__debezium_unavailable_value", "doc": "{\"a\": 1}"}})",
       R"({"schema": {"fields": [{"field": "after", "fields": [{"field": "price", "name": "org.apache.kafka.connect.data.Decimal", "parameters": {"scale": "2"}},
                     {"field": "seen", "name": "io.debezium.time.MicroTimestamp"}, {"field": "opens", "name": "io.debezium.time.MicroTime"}]}]},
                     "payload": {"op": "c", "after": {"id": 3, "price": "+DE=", "seen": 1000000, "opens": 34200000000}}})",
       R"({"op": "t"})", R"({"op": "d", "before": {"body": "no key"}})"});
  consume(kafka, ", FORMAT DEBEZIUM", "INTO t");
  ASSERT_TRUE(reaches("messages", "8"));
  EXPECT_THAT(rows("SELECT * FROM t"),
              ElementsAre(R"(1|long|1.50|2024-03-01|2024-03-01 10:00:00.000001000|NULL|{"a": 1})",
                          "3|NULL|-19.99|NULL|1970-01-01 00:00:01.000|09:30:00|NULL"));
  EXPECT_THAT(rows("SELECT cause FROM SYSTEM.PIPELINE_ERRORS"),
              ElementsAre(HasSubstr("\"t\""), HasSubstr("key column ID")));
}

TEST_F(PipelineFormats, ADebeziumDeleteSparesANewerRow) {
  given("CREATE TABLE t (id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, changed ROW_TS)");
  for (int id = 1; id <= 4; ++id)
    kafka.send(fmt::format(R"({{"op": "r", "after": {{"id": {}, "changed": "2024-03-05"}}}})", id));
  kafka.sendAll({R"({"op": "d", "before": {"id": 1, "changed": "2024-03-04"}})",
                 R"({"op": "d", "before": {"id": 2, "changed": "2024-03-05"}})",
                 R"({"op": "d", "before": {"id": 3, "changed": 0}})",
                 R"({"op": "d", "before": {"id": 4}})"});
  consume(kafka, ", FORMAT DEBEZIUM", "INTO t");
  ASSERT_TRUE(reaches("messages, bad_messages", "8|0"));
  EXPECT_THAT(rows("SELECT id FROM t"), ElementsAre("1"));
}

TEST_F(PipelineFormats, ANumberIsACountSince1970UnlessThereIsAPattern) {
  given("CREATE TABLE t (id INTEGER PRIMARY KEY, seen DATE); CREATE TABLE u (seen DATE)");
  kafka.sendAll({R"({"id": 1, "seen": 1709287200.25})", R"({"id": 2, "seen": -315619200})"});
  consume(kafka, "", "INTO t");
  ASSERT_TRUE(reaches("messages, bad_messages", "2|0"));
  EXPECT_THAT(rows("SELECT seen FROM t"),
              ElementsAre("2024-03-01 10:00:00.250", "1960-01-01 00:00:00.000"));

  const KafkaCluster other;
  other.sendAll({R"({"seen": 202403011030})"});
  given("DROP PIPELINE p");
  consume(other, ", DATE_FORMAT 'yyyyMMddHHmm'", "INTO u");
  ASSERT_TRUE(reaches("messages, bad_messages", "1|0"));
  EXPECT_THAT(rows("SELECT seen FROM u"), ElementsAre("2024-03-01 10:30:00.000"));
}

TEST_F(PipelineFormats, MessagesOfManyShapesApplyInOrderForEachKey) {
  const std::string columns =
      " (id DECIMAL DEFAULT 7 PRIMARY KEY, a INTEGER, b INTEGER, c INTEGER)";
  given("CREATE TABLE t" + columns + "; CREATE TABLE expected" + columns);
  for (int n = 1; n <= 2000; ++n) {
    std::map<std::string, std::string> values;
    if (n % 37 != 0) values["id"] = fmt::format("{}{}", n * n % 101, n % 2 == 0 ? "" : ".0");
    values[n % 3 == 0 ? "a" : "b"] = std::to_string(n);
    if (n % 5 < 2) values["c"] = std::to_string(n);
    std::vector<std::string> members;
    for (const auto& [name, value] : values)
      members.push_back(fmt::format("{:?}: {}", name, value));
    kafka.send(fmt::format("{{{}}}", fmt::join(members, ", ")));
    conn.execute(fmt::format("UPSERT INTO expected ({}) VALUES ({})",
                             fmt::join(std::views::keys(values), ", "),
                             fmt::join(std::views::values(values), ", ")));
  }
  kafka.flush();
  consume(kafka, "", "INTO t");
  ASSERT_TRUE(reaches("messages, bad_messages", "2000|0"));
  EXPECT_EQ(rows("SELECT a, b, c FROM t ORDER BY id"),
            rows("SELECT a, b, c FROM expected ORDER BY id"));
}

TEST_F(PipelineFormats, AQueryKeepsItsTimeZoneAndMayFillAColumnNamedAsAnOrigin) {
  given("CREATE TABLE t (kafka_offset BIGINT PRIMARY KEY, seen TIMESTAMP, shown VARCHAR)");
  kafka.sendAll({R"({"seen": "2024-03-01T10:00:00Z"})"});
  Connection postgres =
      DriverManager::getConnection(directory.url() + ";Dialect=postgres;AutoCommit=true");
  postgres.execute("SET TimeZone = 'Europe/Oslo'");
  postgres.execute(
      fmt::format("CREATE PIPELINE p FROM KAFKA ({}) INTO t AS SELECT kafka_offset, seen, "
                  "to_char(seen, 'HH24') FROM messages",
                  kafka.options()));
  ASSERT_TRUE(reaches("messages, bad_messages", "1|0"));
  EXPECT_THAT(rows("SELECT kafka_offset, shown FROM t"), ElementsAre("0|11"));
}

TEST_F(PipelineFormats, BadMessagesAreKeptWholeAndTheRestGoOn) {
  given("CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER NOT NULL CHECK (n >= 0) UNIQUE)");
  const std::vector<std::string> bad{"not JSON",
                                     "[1]",
                                     R"({"id": "x", "n": 1})",
                                     R"({"n": 5000})",
                                     R"({"id": 5000})",
                                     R"({"id": 5000, "n": -1})",
                                     R"({"id": 5000, "n": 0})",
                                     R"({"what": 1})",
                                     R"({"id": 5000, "ID": 1})",
                                     "{\"id\": 5000, \"n\": \"\xFF\"}",
                                     std::string(100'000, '[')};
  for (std::size_t i = 0; i < 100 * bad.size(); ++i)
    kafka.send(i % 100 == 99 ? bad[i / 100] : fmt::format(R"({{"id": {0}, "n": {0}}})", i));
  kafka.flush();
  consume(kafka, "", "INTO t");
  ASSERT_TRUE(reaches("messages, bad_messages", "1100|11"));
  reopen();
  EXPECT_EQ(rows("SELECT COUNT(*) FROM t"), Lines{"1089"});
  ResultSet kept = conn.createStatement().executeQuery(
      "SELECT kafka_offset, message_bytes FROM SYSTEM.PIPELINE_ERRORS ORDER BY 1");
  for (std::size_t i = 0; i < bad.size(); ++i) {
    ASSERT_TRUE(kept.next());
    EXPECT_EQ(kept.getLong(1), 100 * i + 99);
    EXPECT_EQ(kept.getBytes(2).size(), bad[i].size());
  }
  EXPECT_THAT(rows("SELECT message, cause FROM SYSTEM.PIPELINE_ERRORS WHERE kafka_offset = 299"),
              ElementsAre(testing::StartsWith(bad[2] + "|ID: ")));
  given("ALTER PIPELINE p CLEAR ERRORS");
  EXPECT_THAT(rows("SELECT * FROM SYSTEM.PIPELINE_ERRORS"), testing::IsEmpty());
}

}  // namespace

}  // namespace bennu::test
