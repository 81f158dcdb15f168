// Mirrors one table into another by following its change stream, while a writer keeps changing it.
// The follower commits its position together with the rows that it has copied, so it can stop and
// resume at any point.
#include <bennu/bennu.h>

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <future>
#include <iostream>
#include <optional>
#include <string>

namespace {

// Copies the next batch of changes to the mirror, and returns the number of changes copied.
int copyChanges(bennu::Connection& conn) {
  auto [last] = *conn.query<std::int64_t>("SELECT position FROM progress").begin();
  int copied = 0;
  for (const auto& [position, item, event, amount] :
       conn.query<std::int64_t, int, std::string, std::optional<int>>(
           R"(SELECT cdc_position, item, JSON_VALUE("CDC JSON", '$.event_type'),
                     CAST(JSON_VALUE("CDC JSON", '$.post_image.AMOUNT') AS INTEGER)
              FROM stock_changes WHERE cdc_position > ? ORDER BY cdc_position LIMIT 100)",
           last)) {
    if (event == "upsert") {
      conn.execute("UPSERT INTO mirror VALUES (?, ?)", item, amount);
    } else {
      conn.execute("DELETE FROM mirror WHERE item = ?", item);
    }
    last = position;
    ++copied;
  }
  conn.execute("UPDATE progress SET position = ?", last);
  conn.commit();
  return copied;
}

}  // namespace

int main() try {
  const bennu::Database db = bennu::Database::open("bennu::memory:");
  bennu::Connection conn = db.connect();
  conn.execute("CREATE TABLE stock (item INTEGER PRIMARY KEY, amount INTEGER)");
  conn.execute("CREATE CDC stock_changes ON stock INCLUDE (POST) TTL = 86400");
  conn.execute("CREATE TABLE mirror (item INTEGER PRIMARY KEY, amount INTEGER)");
  conn.execute("CREATE TABLE progress AS SELECT CAST(0 AS BIGINT) AS position");

  std::future<void> writer = std::async(std::launch::async, [&db] {
    bennu::Connection own = db.connect({{"AutoCommit", "true"}});
    for (int step = 0; step < 1000; ++step) {
      own.execute("UPSERT INTO stock VALUES (?, 1) ON DUPLICATE KEY UPDATE amount = amount + 1",
                  step % 37);
      if (step % 10 == 0) own.execute("DELETE FROM stock WHERE item = ?", step % 41);
    }
  });
  while (writer.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready)
    copyChanges(conn);
  writer.get();
  while (copyChanges(conn) > 0) continue;

  const auto [differences] = *conn.query<int>(
                                      "SELECT COUNT(*) FROM stock s FULL JOIN mirror m USING "
                                      "(item) WHERE s.amount IS DISTINCT FROM m.amount")
                                  .begin();
  std::cout << differences << " rows differ\n";
  return differences == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const bennu::SQLException& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
