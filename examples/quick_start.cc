// Creates a table, writes a row and reads it back, first with the JDBC-style calls and then with
// the shorter Connection::query and Connection::execute.
//
// Usage: quick_start [DIR]. DIR must be a new directory. Without DIR, the database is in memory.
#include <bennu/bennu.h>

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <string>

int main(int argc, char** argv) try {
  const std::string directory = argc > 1 ? argv[1] : ":memory:";
  bennu::Connection conn = bennu::DriverManager::getConnection("bennu:" + directory);
  bennu::Statement stmt = conn.createStatement();
  stmt.executeUpdate(
      "CREATE TABLE visit (site VARCHAR NOT NULL, seen DATE NOT NULL, hits BIGINT "
      "CONSTRAINT pk PRIMARY KEY (site, seen)) SALT_BUCKETS = 4");

  bennu::PreparedStatement put = conn.prepareStatement("UPSERT INTO visit VALUES (?, ?, ?)");
  put.setString(1, "example.org");
  put.setDate(2, std::chrono::sys_days{std::chrono::year{2024} / 3 / 1});
  put.setLong(3, 42);
  put.executeUpdate();
  conn.commit();

  std::int64_t total = 0;
  bennu::ResultSet rs = stmt.executeQuery("SELECT site, SUM(hits) total FROM visit GROUP BY site");
  while (rs.next()) {
    std::cout << rs.getString("site") << ' ' << rs.getLong(2) << '\n';
    total += rs.getLong("total");
  }

  // query() and execute() prepare, bind and execute a statement in one call.
  std::int64_t busyHits = 0;
  for (auto [site, hits] : conn.query<std::string, std::optional<std::int64_t>>(
           "SELECT site, hits FROM visit WHERE hits > ?", 10)) {
    std::cout << site << " is busy\n";
    busyHits += hits.value_or(0);
  }
  const std::int64_t deleted = conn.execute("DELETE FROM visit WHERE site = ?", "example.org");
  conn.commit();

  return total == 42 && busyHits == 42 && deleted == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const bennu::SQLException& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
