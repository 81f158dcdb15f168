#include "faults/workload.h"

#include <bennu/files.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <array>
#include <random>

namespace bennu::test {
namespace {

constexpr auto firstSteps = std::to_array<const char*>({
    "CREATE TABLE account (id INTEGER PRIMARY KEY, balance INTEGER, note VARCHAR) SALT_BUCKETS = "
    "2, VERSIONS = 3",
    "CREATE TABLE sale (id INTEGER, month INTEGER, total INTEGER, PRIMARY KEY (id, month)) "
    "PARTITION BY RANGE (month) "
    "(PARTITION VALUE = 0, PARTITION VALUE = 1, PARTITION VALUE = 2)",
    "CREATE TABLE cold (id INTEGER) PARTITIONED BY (month INTEGER) STORED AS PARQUET",
    "CREATE TABLE entry (id INTEGER PRIMARY KEY, amount INTEGER)",
    "CREATE CDC entry_changes ON entry",
    "CREATE VIEW numbers AS WITH d (i) AS (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), "
    "(9)) "
    "SELECT a.i * 100 + b.i * 10 + c.i AS n FROM d a, d b, d c",
});

// In these templates, {0} is a number below 1,000 and {1} is a month.
constexpr auto commits = std::to_array<const char*>({
    "BEGIN; UPSERT INTO account (id, balance) VALUES ({0}, {1}), (-{0}, -{1}); UPSERT INTO entry "
    "VALUES ({0}, {1}); COMMIT",
    "BEGIN; UPDATE account SET balance = balance + 1 WHERE id < {0} % 50; DELETE FROM entry WHERE "
    "id % 7 = {1}; COMMIT",
    "UPSERT INTO sale SELECT n, {1}, n + {0} FROM numbers WHERE n % 5 = {0} % 5",
    "UPSERT INTO entry VALUES ({0} % 9, 1) ON DUPLICATE KEY UPDATE amount = amount + 1",
    "DELETE FROM account WHERE id BETWEEN {0} AND {0} + 40",
    "UPDATE sale SET total = total + 1 WHERE id % 9 = {1}",
});

constexpr auto otherSteps = std::to_array<const char*>({
    "UPSERT INTO account (id, balance, note) SELECT n, n % 17, RPAD('', 400, n || ' {0}') FROM "
    "numbers",
    "CREATE INDEX by_balance{1} ON account (balance) INCLUDE (note)",
    "DROP INDEX by_balance{1}",
    "CREATE INDEX by_total ON sale (total)",
    "CREATE FULLTEXT INDEX by_words ON account (note)",
    "CREATE FULLTEXT INDEX by_digits ON sale (CAST(total AS VARCHAR))",
    "UPDATE STATISTICS account",
    "UPDATE STATISTICS sale",
    "ALTER TABLE account ADD extra{1} INTEGER DEFAULT {0}",
    "ALTER TABLE account DROP COLUMN extra{1}",
    "TRUNCATE TABLE account",
    "CREATE TABLE copy{1} AS SELECT id, note FROM account",
    "DROP TABLE copy{1}",
    "ALTER TABLE sale ARCHIVE RANGE PARTITION VALUE = {1}",
    "ALTER TABLE sale RESTORE RANGE PARTITION VALUE = {1}",
    "ALTER TABLE sale DROP RANGE PARTITION VALUE = {1}",
    "ALTER TABLE sale ADD RANGE PARTITION VALUE = {1}",
    "INSERT INTO cold SELECT id, month FROM sale WHERE id < {0}",
    "ALTER TABLE cold DROP PARTITION (month = {1})",
    "BEGIN; CREATE TABLE fresh (id INTEGER PRIMARY KEY, note VARCHAR); INSERT INTO fresh SELECT "
    "id, note FROM account; CREATE INDEX by_note{0} ON fresh (note); DROP TABLE IF EXISTS copy{1}; "
    "ALTER TABLE fresh RENAME TO copy{1}; COMMIT",
    "BEGIN; TRUNCATE TABLE account; UPSERT INTO account (id, balance, note) SELECT n, {1}, "
    "RPAD('', 400, 'x') FROM numbers WHERE n < {0}; UPSERT INTO entry VALUES ({0}, 0); COMMIT",
    "BEGIN; DROP TABLE account; CREATE TABLE account AS SELECT n FROM numbers; INSERT INTO cold "
    "VALUES ({0}, {1}); ROLLBACK",
    "BEGIN; ALTER TABLE account ADD CONSTRAINT limit{1} CHECK (id < 1000); SAVEPOINT s; TRUNCATE "
    "TABLE sale; ROLLBACK TO s; DELETE FROM sale WHERE id < {0}; COMMIT",
    "BEGIN; ALTER TABLE copy{1} ALTER COLUMN id TYPE BIGINT USING id + {0}; UPSERT INTO entry "
    "VALUES ({0}, 1); COMMIT",
    "BEGIN; ALTER TABLE sale DROP RANGE PARTITION VALUE = {1}; ALTER TABLE sale ADD RANGE "
    "PARTITION VALUE = {1}; UPSERT INTO sale VALUES ({0}, {1}, 0); COMMIT",

});

std::string outcomeOf(Connection& connection, const std::string& step) {
  try {
    for (const ScriptStatement& statement : splitScript(step)) connection.execute(statement.sql);
    return "ok";
  } catch (const SQLException& error) {
    connection.rollback();
    return fmt::format("error {}", error.getErrorCode());
  }
}

// Returns a row count and a hash, which are short enough to read when two states differ.
std::string digestOf(Lines rows) {
  std::ranges::sort(rows);
  return fmt::format("{} rows, {:x}", rows.size(),
                     std::hash<std::string>()(fmt::to_string(fmt::join(rows, "\n"))));
}

}  // namespace

std::string describeAll(Connection& connection) {
  std::string text;
  for (const std::string& name :
       columnsOf(connection.getMetaData().getTables({}, {}, {}, {"TABLE", "CDC", "INDEX", "VIEW"}),
                 {"TABLE_NAME"})) {
    text += rowsOf(connection, "SHOW CREATE TABLE " + name).at(0) + '\n';
    if (name.starts_with("BY_") || name == "NUMBERS") continue;
    // The stream's positions are left out, because a crash leaves a gap in them.
    const std::string columns = name == "ENTRY_CHANGES" ? "id, \"CDC JSON\"" : "*";
    text += digestOf(rowsOf(connection, fmt::format("SELECT {} FROM {}", columns, name))) + '\n';
    if (name == "SALE")
      text += fmt::format(
          "{}\n",
          columnsOf(connection.createStatement().executeQuery("SHOW PARTITIONS sale"), {"TIER"}));
  }
  return text;
}

std::string describeChecked(const std::filesystem::path& folder) {
  enableFiles();
  Connection connection =
      DriverManager::getConnection("bennu:" + folder.string() + ";Durability=process" + smallSizes);
  EXPECT_THAT(rowsOf(connection, "CHECK DATABASE"), testing::IsEmpty());
  return describeAll(connection);
}

Workload::Workload(std::uint64_t seed, int randomSteps)
    : steps(firstSteps.begin(), firstSteps.end()) {
  std::mt19937_64 random(seed);
  for (int step = 0; step < randomSteps; ++step) {
    const char* form = random() % 2 == 0 ? commits.at(random() % commits.size())
                                         : otherSteps.at(random() % otherSteps.size());
    const std::uint64_t number = random() % 1000;
    steps.push_back(fmt::format(fmt::runtime(form), number, random() % 3));
  }

  enableFiles();
  Connection connection =
      DriverManager::getConnection(std::string("bennu::memory:;AutoCommit=true") + smallSizes);
  states.push_back(describeAll(connection));
  for (const std::string& step : steps) {
    outcomes.push_back(outcomeOf(connection, step));
    states.push_back(describeAll(connection));
  }
}

int Workload::findState(const std::string& state, int least, int most) const {
  for (int count = std::min(most, static_cast<int>(steps.size())); count >= least; --count) {
    if (states.at(count) == state) return count;
  }
  return -1;
}

}  // namespace bennu::test
