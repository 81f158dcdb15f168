// A child process for the tests. Usage: bennu_test_writer URL COMMITS
//
// Each commit adds the rows n and -n to the table ENTRY, which has an index, and then the program
// prints a line with n. After the last commit, it keeps the database open until it is killed.
#include <bennu/bennu.h>

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <string>
#include <thread>

int main(int argc, char** argv) try {
  if (argc != 3) return EXIT_FAILURE;
  bennu::Connection conn = bennu::DriverManager::getConnection(argv[1]);
  conn.execute("CREATE TABLE entry (id INTEGER PRIMARY KEY, amount INTEGER) SALT_BUCKETS = 4");
  conn.execute("CREATE INDEX by_amount ON entry (amount)");

  const int commits = std::stoi(argv[2]);
  for (int n = 1; n <= commits; ++n) {
    conn.execute("UPSERT INTO entry VALUES (?, ?)", n, n);
    conn.execute("UPSERT INTO entry VALUES (?, ?)", -n, -n);
    conn.commit();
    std::cout << n << '\n' << std::flush;
  }
  // The wait is bounded, in case the test itself has died.
  std::this_thread::sleep_for(std::chrono::minutes(5));
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
