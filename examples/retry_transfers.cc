// Moves money between accounts from several threads. A transaction waits for a row that another has
// changed. If two wait for each other, one is rolled back with a conflict error (523), and must be
// run again.
#include <bennu/bennu.h>

#include <cstdint>
#include <cstdlib>
#include <future>
#include <iostream>
#include <string>
#include <vector>

namespace {

constexpr int conflict = 523;
constexpr int tellerCount = 4;
constexpr int transfersPerTeller = 50;

void transfer(bennu::Connection& conn, const std::string& from, const std::string& to, int amount) {
  while (true) {
    try {
      conn.execute("UPDATE account SET balance = balance - ? WHERE owner = ?", amount, from);
      conn.execute("UPDATE account SET balance = balance + ? WHERE owner = ?", amount, to);
      conn.commit();
      return;
    } catch (const bennu::SQLException& error) {
      conn.rollback();
      if (error.getErrorCode() != conflict) throw;
    }
  }
}

// Threads share the database, and each has a connection of its own.
void runTeller(const bennu::Database& database) {
  bennu::Connection conn = database.connect();
  for (int i = 0; i < transfersPerTeller; ++i) transfer(conn, "ada", "bo", 1);
}

}  // namespace

int main() try {
  const bennu::Database database = bennu::Database::open("bennu::memory:");
  bennu::Connection conn = database.connect();
  conn.execute("CREATE TABLE account (owner VARCHAR PRIMARY KEY, balance BIGINT NOT NULL)");
  conn.execute("INSERT INTO account VALUES ('ada', 1000), ('bo', 0)");
  conn.commit();

  std::vector<std::future<void>> tellers(tellerCount);
  for (auto& teller : tellers)
    teller = std::async(std::launch::async, runTeller, std::cref(database));
  for (auto& teller : tellers) teller.get();

  std::vector<std::int64_t> balances;
  for (auto [owner, balance] :
       conn.query<std::string, std::int64_t>("SELECT owner, balance FROM account ORDER BY owner")) {
    std::cout << owner << " has " << balance << '\n';
    balances.push_back(balance);
  }

  // No transfer was lost, and none was made twice.
  constexpr int moved = tellerCount * transfersPerTeller;
  return balances == std::vector<std::int64_t>{1000 - moved, moved} ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const bennu::SQLException& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
