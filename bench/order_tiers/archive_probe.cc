#include "order_tiers/archive_probe.h"

#include <bennu/bennu.h>
#include <fmt/format.h>

#include "harness/child_process.h"
#include "harness/process_memory.h"
#include "order_tiers/sales.h"

namespace bench::order_tiers {

double probeArchiving(const std::filesystem::path& directory) {
  ChildProcess child(
      {"/proc/self/exe", "--probe=archive", fmt::format("--data={}", directory.string())});
  return std::stod(child.readLine());
}

bool runArchiveProbe(const Options& options) {
  if (options.probe != "archive") return false;
  bennu::Connection connection = bennu::DriverManager::getConnection(fmt::format(
      "bennu:{};MemoryLimit={}MB;CacheSize=8MB", options.data.string(), archiveLimitMegabytes));
  const std::int64_t before = residentBytes();
  for (int month = 0; month < monthCount; ++month) connection.execute(archiveSql(month));
  fmt::println("{}", peakResidentBytes() - before);
  return true;
}

}  // namespace bench::order_tiers
