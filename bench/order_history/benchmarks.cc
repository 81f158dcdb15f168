// The orders/ benchmarks compare joins with SQLite and DuckDB, and measure queries that outgrow
// MemoryLimit.
#include "order_history/benchmarks.h"

#include <fmt/format.h>

#include <array>

#include "harness/contest.h"
#include "order_history/spill_probe.h"

namespace bench::order_history {
namespace {

struct Report {
  std::string_view name;
  std::string_view sql;
};

constexpr std::string_view fourTables =
    "FROM customers c JOIN orders o ON o.customer_id = c.customer_id JOIN items i ON i.order_id = "
    "o.order_id "
    "JOIN payments p ON p.order_id = o.order_id";

constexpr auto reports = std::to_array<Report>({
    {"four_tables",
     "SELECT region, method, COUNT(*), SUM(quantity * i.cents) {} GROUP BY region, method"},
    {"best_customers",
     "SELECT name, SUM(i.cents) AS spent {} WHERE status = 'shipped' GROUP BY name ORDER BY spent "
     "DESC, name LIMIT 10"},
    {"outer_join",
     "SELECT region, COUNT(*), COUNT(order_id) FROM customers c LEFT JOIN orders o ON "
     "o.customer_id = c.customer_id AND status = 'open' GROUP BY region"},
    {"exists",
     "SELECT status, COUNT(*) FROM orders o WHERE NOT EXISTS (SELECT 1 FROM items i WHERE "
     "i.order_id = o.order_id AND quantity > 6) GROUP BY status"},
    {"correlated_sum",
     "SELECT method, COUNT(*) FROM payments p WHERE cents > (SELECT SUM(i.cents) FROM items i "
     "WHERE i.order_id = p.order_id) GROUP BY method"},
    {"correlated_mean",
     "SELECT COUNT(*), SUM(cents) FROM items i WHERE cents > (SELECT AVG(cents) FROM items o WHERE "
     "o.product = i.product)"},
    {"ranks",
     "SELECT COUNT(*), SUM(cents) FROM (SELECT cents, RANK() OVER (PARTITION BY product ORDER BY "
     "cents DESC) AS r FROM items) x WHERE r <= 3"},
    {"running_total",
     "SELECT MAX(total), SUM(total) FROM (SELECT SUM(cents) OVER (PARTITION BY customer_id ORDER "
     "BY placed) AS total FROM orders JOIN payments USING (order_id)) x"},
});

void measureOneCustomer(benchmark::State& state, Scoreboard& scores, Orders& orders) {
  const std::string sql = fmt::format(
      "SELECT name, placed, product, quantity, i.cents, p.cents {} WHERE c.customer_id = ?",
      fourTables);
  bennu::PreparedStatement bennu = orders.bennu().prepareStatement(sql);
  SqliteStatement sqlite = orders.sqlite().prepare(sql);
  const std::int64_t count = std::min<std::int64_t>(10'000, orders.customers());

  // Each reader returns the sum of the numbers in one customer's order history.
  const auto readBennu = [&](std::int64_t customer) {
    std::int64_t sum = 0;
    bennu.setLong(1, customer);
    for (bennu::ResultSet rows = bennu.executeQuery(); rows.next();) {
      for (int column = 2; column <= 6; ++column) sum += rows.getLong(column);
    }
    return sum;
  };
  const auto readSqlite = [&](std::int64_t customer) {
    std::int64_t sum = 0;
    for (sqlite.bind(1, customer); sqlite.step();) {
      for (int column = 2; column <= 6; ++column) sum += sqlite.getLong(column);
    }
    return sum;
  };
  const auto turnOf = [&](const auto& read) {
    return [&](int round) {
      return timeTurn([&] {
        std::int64_t sum = 0;
        for (std::int64_t i = round * count; i < (round + 1) * count; ++i)
          sum += read(i * 7919 % orders.customers());
        return Answer{{std::to_string(sum)}};
      });
    };
  };
  const std::vector<double> seconds =
      runContest(state, {{"bennu", turnOf(readBennu)}, {"sqlite", turnOf(readSqlite)}});
  const double scale = 1e6 / static_cast<double>(count);
  scores.add({"one customer's history",
              "us",
              seconds[0] * scale,
              "SQLite",
              seconds[1] * scale,
              {Goal::AtMost, 1}});
}

void measureReport(benchmark::State& state, Scoreboard& scores, Orders& orders,
                   const Report& report) {
  const std::string sql = fmt::format(fmt::runtime(report.sql), fourTables);
  bennu::Statement bennu = orders.bennu().createStatement();
  DuckDb& duckDb = orders.duckDb();
  const std::vector<double> seconds = runContest(
      state,
      {{"bennu",
        [&](int /*round*/) { return timeTurn([&] { return answerOf(bennu.executeQuery(sql)); }); }},
       {"duckdb", [&](int /*round*/) { return duckDb.run(sql); }}});
  scores.add({fmt::format("report {}", report.name),
              "ms",
              seconds[0] * 1e3,
              "DuckDB",
              std::max(seconds[1] * 1e3, 1.0),
              {Goal::AtMost, 3}});
}

void measureSpill(benchmark::State& state, Scoreboard& scores, Orders& orders,
                  std::string_view kind) {
  const std::filesystem::path directory = orders.bennuFiles();
  SpillMemory memory;
  runAlone(state, [&] { memory = probeSpill(kind, directory, orders.items()); });
  state.counters["spilled_bytes"] = memory.spilled;
  scores.add({fmt::format("peak memory of a spilling {}", kind),
              "MB",
              memory.peak / 1e6,
              "limit + cache + 100 MB",
              memory.allowed / 1e6,
              {Goal::AtMost, 1}});
}

}  // namespace

void addBenchmarks(Suite& suite, Orders& orders) {
  suite.add("orders/one_customer", 7, measureOneCustomer, std::ref(orders));
  for (const Report& report : reports)
    suite.add(fmt::format("orders/{}", report.name), 3, measureReport, std::ref(orders), report);
  for (const std::string_view kind : {"sort", "aggregate", "join"}) {
    suite.add(fmt::format("orders/spill/{}", kind), 1, measureSpill, std::ref(orders), kind);
  }
}

}  // namespace bench::order_history
