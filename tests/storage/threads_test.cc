// Tests many connections on many threads. Each test checks a total that a lost update would change.
#include "support/database_test.h"

#include <functional>
#include <future>
#include <random>

namespace bennu::test {
namespace {

constexpr int threadCount = 4;
constexpr int rounds = 100;

// Runs work(0) to work(threadCount - 1) at once, and rethrows what any of them throws.
void onEachThread(const std::function<void(int)>& work) {
  std::vector<std::future<void>> threads(threadCount);
  for (int i = 0; i < threadCount; ++i) threads[i] = std::async(std::launch::async, work, i);
  for (std::future<void>& thread : threads) thread.get();
}

void commitWithRetries(Connection& connection, const std::function<void()>& transaction) {
  while (true) {
    try {
      transaction();
      connection.commit();
      return;
    } catch (const SQLException& error) {
      if (error.getErrorCode() != 523) throw;
    }
  }
}

int numberFrom(Connection& connection, std::string_view sql) {
  return std::get<0>(*connection.query<int>(sql).begin());
}

class Threads : public DatabaseTest {
 protected:
  Threads() {
    given(
        "CREATE TABLE account (id INTEGER PRIMARY KEY, balance INTEGER) SALT_BUCKETS = 3;"
        "UPSERT INTO account VALUES (0, 0), (1, 0), (2, 0), (3, 0), (4, 0)");
  }

  static constexpr std::string_view total = "SELECT SUM(balance) FROM account";
};

TEST_F(Threads, AutocommitRetriesConflictsByItself) {
  onEachThread([&](int) {
    Connection own = database.connect({{"AutoCommit", "true"}});
    for (int i = 0; i < rounds; ++i) {
      EXPECT_EQ(own.execute("UPDATE account SET balance = balance + 1 WHERE id = 0"), 1);
    }
  });
  EXPECT_EQ(numberFrom(conn, total), threadCount * rounds);
}

TEST_F(Threads, RepeatableReadProtectsAReadThenAnUpsert) {
  onEachThread([&](int) {
    Connection own = database.connect();
    own.setTransactionIsolation(Isolation::RepeatableRead);
    for (int i = 0; i < rounds; ++i) {
      commitWithRetries(own, [&] {
        const int balance = numberFrom(own, "SELECT balance FROM account WHERE id = 0");
        own.execute("UPSERT INTO account VALUES (0, ?)", balance + 1);
      });
    }
  });
  EXPECT_EQ(numberFrom(conn, total), threadCount * rounds);
}

TEST_F(Threads, NoReaderSeesHalfATransfer) {
  given("CREATE INDEX by_balance ON account (balance)");
  onEachThread([&](int thread) {
    Connection own = database.connect();
    std::mt19937 random(thread);
    for (int amount = 1; amount <= rounds; ++amount) {
      const auto from = random() % 5;
      const auto to = random() % 5;
      commitWithRetries(own, [&] {
        own.execute("UPDATE account SET balance = balance - ? WHERE id = ?", amount, from);
        own.execute("UPDATE account SET balance = balance + ? WHERE id = ?", amount, to);
      });
      ASSERT_EQ(rowsOf(own, "SELECT /*+ NO_INDEX */ COUNT(*), SUM(balance) FROM account"),
                Lines{"5|0"});
      ASSERT_EQ(
          rowsOf(own,
                 "SELECT /*+ INDEX(account by_balance) */ COUNT(*), SUM(balance) FROM account"),
          Lines{"5|0"});
    }
  });
}

TEST_F(Threads, AnIndexBuiltDuringWritesMissesNone) {
  onEachThread([&](int thread) {
    Connection own = database.connect({{"AutoCommit", "true"}});
    for (int i = 0; i < rounds; ++i) {
      own.execute("UPSERT INTO account VALUES (?, 1)", thread * rounds + i);
      if (thread == 0 && i == 10) own.execute("CREATE INDEX by_balance ON account (balance)");
    }
  });
  EXPECT_EQ(rows("SELECT /*+ INDEX(account by_balance) */ COUNT(*), SUM(balance) FROM account"),
            Lines{"400|400"});
}

TEST_F(Threads, OpeningWaitsForACloseInProgress) {
  conn.close();
  database.close();
  constexpr int openings = 5;
  onEachThread([&](int) {
    for (int i = 0; i < openings; ++i) {
      DriverManager::getConnection(directory.url() + ";AutoCommit=true")
          .execute("UPDATE account SET balance = balance + 1 WHERE id = 0");
    }
  });
  conn = DriverManager::getConnection(directory.url());
  EXPECT_EQ(numberFrom(conn, total), threadCount * openings);
}

}  // namespace
}  // namespace bennu::test
