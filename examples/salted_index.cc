// Creates a salted log table whose key increases with time, and queries it through an index.
//
// Salting spreads the increasing keys over buckets, which are scanned in parallel. The index
// includes every column that the query needs, so the query never reads the table.
#include <bennu/bennu.h>

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>

namespace {

void loadReadings(bennu::Connection& conn) {
  const std::chrono::sys_days start = std::chrono::year{2024} / 3 / 1;
  bennu::PreparedStatement put = conn.prepareStatement("UPSERT INTO reading VALUES (?, ?, ?)");
  for (int minute = 0; minute < 1000; ++minute) {
    put.setDate(1, start + std::chrono::minutes(minute));
    put.setString(2, "sensor-" + std::to_string(minute % 10));
    put.setInt(3, minute);
    put.addBatch();
  }
  put.executeBatch();
  conn.commit();  // This stores the rows and their index entries atomically.
}

}  // namespace

int main() try {
  bennu::Connection conn = bennu::DriverManager::getConnection("bennu::memory:");
  conn.execute(
      "CREATE TABLE reading (taken DATE NOT NULL, sensor VARCHAR NOT NULL, level INTEGER, "
      "PRIMARY KEY (taken, sensor)) SALT_BUCKETS = 8");
  conn.execute("CREATE INDEX by_sensor ON reading (sensor) INCLUDE (level)");
  loadReadings(conn);

  const std::string sql = "SELECT COUNT(*), MAX(level) FROM reading WHERE sensor = 'sensor-7'";
  std::string plan;
  for (auto [line] : conn.query<std::string>("EXPLAIN " + sql)) plan += line + '\n';
  std::cout << plan;

  const auto [count, highest] = *conn.query<std::int64_t, int>(sql).begin();
  std::cout << count << " readings, the highest " << highest << '\n';

  const bool usedIndex = plan.find("RANGE SCAN OVER BY_SENSOR") != std::string::npos;
  return usedIndex && count == 100 && highest == 997 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const bennu::SQLException& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
