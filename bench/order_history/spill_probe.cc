#include "order_history/spill_probe.h"

#include <fmt/format.h>

#include <map>

#include "harness/child_process.h"
#include "harness/process_memory.h"
#include "order_history/orders.h"

namespace bench::order_history {
namespace {

constexpr double megabyte = 1 << 20;
constexpr int limitMegabytes = 32;
constexpr int cacheMegabytes = 32;
constexpr double overheadBytes = 100e6;

// Each query reads every column, which is 40 bytes an item, and returns the number of items first.
const std::map<std::string_view, std::string_view> queries{
    {"sort",
     "SELECT COUNT(*), SUM(order_id + line + product + quantity + cents) FROM (SELECT * FROM items "
     "ORDER BY cents, product OFFSET 0) x"},
    {"aggregate",
     "SELECT SUM(n), SUM(c) FROM (SELECT COUNT(*) AS n, SUM(cents) AS c FROM items GROUP BY "
     "product, line, quantity, order_id) x"},
    {"join",
     "SELECT COUNT(*), SUM(a.product + a.quantity + a.cents + b.product + b.quantity + b.cents) "
     "FROM items a JOIN items b ON a.order_id * 5 + a.line = b.order_id * 5 + 4 - b.line"},
};

}  // namespace

SpillMemory probeSpill(std::string_view kind, const std::filesystem::path& directory,
                       std::int64_t items) {
  ChildProcess child({"/proc/self/exe", fmt::format("--probe={}", kind),
                      fmt::format("--data={}", directory.string())});
  requireSameAnswer("bennu", {{child.readLine()}}, "the table", {{std::to_string(items)}});
  const double spilled = std::stod(child.readLine());
  return {std::stod(child.readLine()), (limitMegabytes + cacheMegabytes) * megabyte + overheadBytes,
          spilled};
}

bool runSpillProbe(const Options& options) {
  const auto query = queries.find(options.probe);
  if (query == queries.end()) return false;
  bennu::Connection connection = bennu::DriverManager::getConnection(
      fmt::format("bennu:{};MemoryLimit={}MB;CacheSize={}MB", options.data.string(), limitMegabytes,
                  cacheMegabytes));
  fmt::println("{}",
               answerOf(connection.createStatement().executeQuery(query->second)).at(0).at(0));

  std::int64_t spilled = 0;
  for (const auto& [line] :
       connection.query<std::string>(fmt::format("EXPLAIN ANALYZE {}", query->second))) {
    if (const std::size_t at = line.find("SPILLED "); at != std::string::npos)
      spilled += std::stoll(line.substr(at + 8));
  }
  fmt::println("{}\n{}", spilled, peakResidentBytes());
  return true;
}

}  // namespace bench::order_history
