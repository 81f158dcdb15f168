// Tests transfers, counters and unique keys from several threads, concurrently with DDL, index
// builds, sealing, cancellation and the closing of connections.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <atomic>
#include <future>
#include <random>

#include "support/database_test.h"
#include "support/seeds.h"

namespace bennu::test {
namespace {

constexpr int accounts = 200;
constexpr int conflict = 523;
constexpr int cancelled = 6004;

// Runs `action`, and returns false if it throws. Any error code must be in `allowed`.
bool succeeds(const std::function<void()>& action, std::initializer_list<int> allowed) {
  const std::optional<SQLException> error = catchError(action);
  EXPECT_TRUE(!error || std::ranges::count(allowed, error->getErrorCode()) > 0) << error->what();
  return !error;
}

class Race {
 public:
  explicit Race(std::uint64_t seed) : seed_(seed) {
    Connection connection = connect();
    connection.execute(
        "CREATE TABLE account (id INTEGER PRIMARY KEY, balance INTEGER) SALT_BUCKETS = 2");
    connection.execute("CREATE TABLE counter (id INTEGER PRIMARY KEY, n INTEGER)");
    connection.execute("CREATE TABLE member (id INTEGER PRIMARY KEY, name INTEGER)");
    connection.execute("CREATE UNIQUE INDEX by_name ON member (name)");
    for (int id = 0; id < accounts; ++id)
      connection.execute("INSERT INTO account VALUES (?, 0)", id);
  }

  void run() {
    std::vector<std::future<void>> threads;
    for (const Step step : {&Race::transfer, &Race::transfer, &Race::count, &Race::count,
                            &Race::join, &Race::join, &Race::audit, &Race::cancelAWrite})
      threads.push_back(std::async(std::launch::async, &Race::repeat, this, step, threads.size()));
    changeSchema();
    isOver_ = true;
    for (std::future<void>& thread : threads) thread.get();

    Connection connection = connect();
    EXPECT_EQ(rowsOf(connection, "SELECT COUNT(*), SUM(balance) FROM account"), Lines{"200|0"});
    EXPECT_EQ(rowsOf(connection, "SELECT COALESCE(SUM(n), 0) FROM counter"),
              Lines{std::to_string(counted_)});
    EXPECT_EQ(rowsOf(connection, "SELECT COUNT(*), COUNT(DISTINCT name) FROM member"),
              Lines{fmt::format("{0}|{0}", members_.load())});
    EXPECT_THAT(rowsOf(connection, "CHECK DATABASE"), testing::IsEmpty());
  }

 private:
  using Random = std::mt19937_64;
  using Step = void (Race::*)(Connection&, Random&);

  [[nodiscard]] Connection connect() const {
    return DriverManager::getConnection(
        directory_.url() + ";AutoCommit=true;Durability=process;ChunkRows=16;Threads=3");
  }

  // Repeats `step` until the test ends. Each connection is closed while it has an open result set
  // and a pending write.
  void repeat(Step step, std::size_t thread) {
    Random random(seed_ * 100 + thread);
    while (!isOver_ && !testing::Test::HasFailure()) {
      Connection connection = connect();
      for (int i = 0; i < 10; ++i) (this->*step)(connection, random);
      connection.execute("BEGIN");
      connection.execute("UPSERT INTO account (id, balance) VALUES (0, 999)");
      ResultSet open = connection.createStatement().executeQuery("SELECT id FROM account");
      EXPECT_TRUE(open.next());
      connection.close();
    }
  }

  void transfer(Connection& connection, Random& random) {
    connection.setTransactionIsolation(random() % 2 == 0 ? Isolation::ReadCommitted
                                                         : Isolation::RepeatableRead);
    const bool isDone = succeeds(
        [&] {
          connection.execute("BEGIN");
          for (const int amount : {7, -7})
            connection.execute("UPDATE account SET balance = balance + ? WHERE id = ?", amount,
                               random() % 20 * 10);
          connection.execute("UPSERT INTO counter VALUES (?, 1) ON DUPLICATE KEY UPDATE n = n + 1",
                             random() % 3);
          connection.execute("COMMIT");
        },
        {conflict});
    counted_ += isDone ? 1 : 0;
  }

  void count(Connection& connection, Random& random) {
    counted_ += connection.execute("UPDATE counter SET n = n + 1 WHERE id = ?", random() % 3);
  }

  void join(Connection& connection, Random& random) {
    const auto insert = [&] {
      connection.execute("INSERT INTO member VALUES (?, ?)", random() % 40, random() % 8);
    };
    members_ += succeeds(insert, {218}) ? 1 : 0;
    members_ -= connection.execute("DELETE FROM member WHERE name = ?", random() % 8);
  }

  void audit(Connection& connection, Random& random) {
    const auto hints =
        std::to_array<const char*>({"NO_INDEX", "NO_COLUMNAR", "INDEX(account by_balance)"});
    EXPECT_EQ(rowsOf(connection, fmt::format("SELECT /*+ {} */ COUNT(*), SUM(balance) FROM account",
                                             hints.at(random() % 3))),
              Lines{"200|0"});
    EXPECT_THAT(rowsOf(connection,
                       "SELECT /*+ NO_INDEX */ name FROM member GROUP BY name HAVING COUNT(*) > 1"),
                testing::IsEmpty());
    ++audits_;
  }

  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is listed with the others.
  void cancelAWrite(Connection& connection, Random& random) {
    Statement statement = connection.createStatement();
    const std::jthread canceller([&, wait = std::chrono::microseconds(random() % 2000)] {
      std::this_thread::sleep_for(wait);
      statement.cancel();
    });
    succeeds([&] { statement.execute("UPDATE account SET balance = balance + id % 2 * 2 - 1"); },
             {cancelled});
  }

  void changeSchema() {
    Connection connection = connect();
    for (int round = 0; (round < 4 || audits_ < 20) && !testing::Test::HasFailure(); ++round) {
      for (const char* sql :
           {"CREATE INDEX by_balance ON account (balance)", "UPDATE STATISTICS account",
            "ALTER TABLE account ADD note VARCHAR", "ALTER INDEX by_name ON member REBUILD",
            "ALTER INDEX by_balance ON account REBUILD ASYNC",
            "ALTER TABLE account DROP COLUMN note", "UPDATE STATISTICS member",
            "DROP INDEX by_balance"})
        EXPECT_NO_THROW(connection.execute(sql)) << sql;
    }
  }

  std::uint64_t seed_;
  TemporaryDirectory directory_;
  std::atomic<bool> isOver_ = false;
  std::atomic<std::int64_t> counted_ = 0;
  std::atomic<std::int64_t> members_ = 0;
  std::atomic<int> audits_ = 0;
};

TEST(Races, KeepEveryTotalAndEveryIndex) {
  forEachSeed(3, [](std::uint64_t seed) { Race(seed).run(); });
}

}  // namespace
}  // namespace bennu::test
