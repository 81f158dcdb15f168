// A writer and two readers share a database in a bucket. The writer's machine is lost, and a reader
// takes over with every commit.
//
//   failover [s3://bucket/new-prefix]
//
// Each machine is played by a LocalFolder of its own, and the writer's by a child process too.
// Without an argument, the database goes under the prefix in BENNU_TEST_BUCKET.
#include <bennu/bennu.h>
#include <bennu/files.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <string>
#include <thread>

namespace {

constexpr int orderCount = 20;

struct Cluster {
  std::string bucket;
  std::filesystem::path machines;

  [[nodiscard]] bennu::Database openOn(const std::string& machine, bool isReadOnly) const {
    return bennu::Database::open("bennu:" + bucket, {{"LocalFolder", machines / machine},
                                                     {"ReadOnly", isReadOnly ? "true" : "false"},
                                                     {"AutoCommit", "true"}});
  }
};

// Takes orders, and then stops dead without closing anything.
void runWriter(const Cluster& cluster) {
  bennu::Connection connection = cluster.openOn("writer", /*isReadOnly=*/false).connect();
  connection.execute("CREATE TABLE sale (id INTEGER PRIMARY KEY, total DECIMAL(10, 2))");
  for (int id = 1; id <= orderCount; ++id)
    connection.execute("INSERT INTO sale VALUES (?, 9.99)", id);
  std::raise(SIGSTOP);
}

bool comesToSee(const bennu::Database& reader, std::int64_t orders) {
  bennu::Connection connection = reader.connect();
  for (int triesLeft = 300; triesLeft > 0; --triesLeft) {
    bennu::ResultSet count = connection.createStatement().executeQuery("SELECT COUNT(*) FROM sale");
    if (count.next() && count.getLong(1) == orders) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return false;
}

bool failOver(const Cluster& cluster) {
  const pid_t writer = ::fork();
  if (writer == 0) runWriter(cluster);
  if (int status = 0;
      writer < 0 || ::waitpid(writer, &status, WUNTRACED) != writer || !WIFSTOPPED(status))
    return false;

  bennu::Database standby = cluster.openOn("standby", /*isReadOnly=*/true);
  const bennu::Database reports = cluster.openOn("reports", /*isReadOnly=*/true);
  const bool haveOrders = comesToSee(standby, orderCount) && comesToSee(reports, orderCount);

  ::kill(writer, SIGKILL);
  ::waitpid(writer, nullptr, 0);
  std::filesystem::remove_all(cluster.machines / "writer");
  if (!haveOrders) return false;
  std::cout << "Both readers see " << orderCount << " orders, and the writer's machine is lost.\n";

  standby.promote();
  standby.connect().execute("INSERT INTO sale VALUES (?, 25.00)", orderCount + 1);
  if (!comesToSee(reports, orderCount + 1)) return false;
  std::cout << "The standby has taken over, and the other reader sees its order too.\n";
  return true;
}

}  // namespace

int main(int argc, char** argv) try {
  const char* testBucket = std::getenv("BENNU_TEST_BUCKET");  // NOLINT(concurrency-mt-unsafe)
  if (argc < 2 && !testBucket) throw std::runtime_error("Usage: failover s3://bucket/new-prefix");
  const std::string name = "bennu-failover-" + std::to_string(::getpid());
  const Cluster cluster{argc > 1 ? argv[1] : testBucket + ('/' + name),
                        std::filesystem::temp_directory_path() / name};
  bennu::enableFiles();
  const bool hasWorked = failOver(cluster);
  std::filesystem::remove_all(cluster.machines);
  return hasWorked ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
