// Reads a row as it was before it changed, and uses a TTL condition to make rows expire.
#include <bennu/bennu.h>

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>
#include <thread>

int main() try {
  const bennu::Database db = bennu::Database::open("bennu::memory:;AutoCommit=true");
  bennu::Connection conn = db.connect();
  conn.execute(
      "CREATE TABLE price (item VARCHAR PRIMARY KEY, cents INTEGER) VERSIONS = 10, TTL = 'cents = "
      "0'");
  conn.execute("UPSERT INTO price VALUES ('tea', 300), ('sample', 0)");

  // Writes are timed to the millisecond, and a connection sees only the writes from before its
  // CurrentSCN. The pause ensures that `moment` is later than the write above.
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  const auto [moment] = *conn.query<std::int64_t>("SELECT CAST(NOW() AS BIGINT)").begin();
  conn.execute("UPDATE price SET cents = 350");

  bennu::Connection past = db.connect({{"CurrentSCN", std::to_string(moment)}});
  const auto [before] = *past.query<int>("SELECT cents FROM price WHERE item = 'tea'").begin();
  const auto [after, items] =
      *conn.query<int, int>("SELECT MAX(cents), COUNT(*) FROM price").begin();
  std::cout << "Tea cost " << before << ", and costs " << after << '\n';
  return before == 300 && after == 350 && items == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const bennu::SQLException& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
