// Tests a process that runs out of file descriptors for a while.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>
#include <chrono>
#include <thread>
#include <vector>

#include "support/database_test.h"
#include "support/sql_errors.h"

namespace bennu::test {
namespace {

// Holds all the free descriptors of the process but `spare`.
class Shortage {
 public:
  explicit Shortage(int spare) {
    ::getrlimit(RLIMIT_NOFILE, &usual_);
    const rlimit low{200, usual_.rlim_max};
    ::setrlimit(RLIMIT_NOFILE, &low);
    for (int file = 0; (file = ::open("/dev/null", O_RDONLY | O_CLOEXEC)) >= 0;)
      files_.push_back(file);
    for (; spare > 0; --spare, files_.pop_back()) ::close(files_.back());
  }
  Shortage(const Shortage&) = delete;
  Shortage& operator=(const Shortage&) = delete;
  ~Shortage() {
    for (const int file : files_) ::close(file);
    ::setrlimit(RLIMIT_NOFILE, &usual_);
  }

 private:
  rlimit usual_{};
  std::vector<int> files_;
};

TEST(DescriptorShortage, WritesResumeOnceItHasPassed) {
  for (const int spare : {0, 1, 2}) {
    const TemporaryDirectory directory;
    Connection conn = DriverManager::getConnection(
        directory.url() + ";AutoCommit=true;Durability=process;MemoryLimit=16MB");
    conn.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR)");
    const auto fails = [&](int key) {
      return catchError(
                 [&] { conn.execute("UPSERT INTO t VALUES (?, RPAD('', 1000000, 'xy'))", key); })
          .has_value();
    };
    int stored = 0;
    {
      const Shortage shortage(spare);
      while (stored < 150 && !fails(stored)) ++stored;
    }
    for (int tries = 0; tries < 300 && fails(stored); ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    conn.execute("UPDATE STATISTICS t");
    EXPECT_THAT(rowsOf(conn, "SELECT COUNT(*) FROM t"),
                testing::ElementsAre(std::to_string(stored + 1)))
        << spare;
  }
}

}  // namespace
}  // namespace bennu::test
