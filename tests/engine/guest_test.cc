// Tests how the library behaves in a host process: its exit, its forks, its threads and its files.
#include "support/child_process.h"
#include "support/database_test.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

#ifdef __SANITIZE_THREAD__
constexpr bool hasThreadSanitizer = true;
#else
constexpr bool hasThreadSanitizer = false;
#endif

class Guest : public testing::Test {
 protected:
  std::string runHost(const std::string& scenario) {
    // A forked child must abandon what it has inherited, which a sanitizer would call a leak.
    const std::string leaks = scenario == "fork" ? "LSAN_OPTIONS=detect_leaks=0" : "LSAN_OPTIONS=";
    const ProcessResult result =
        ChildProcess({"/usr/bin/env", leaks, BENNU_GUEST, directory.url(), scenario}).finish();
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  }

  Lines entries() {
    Connection conn = DriverManager::getConnection(directory.url());
    return rowsOf(conn.createStatement().executeQuery("SELECT COUNT(*), MIN(id) FROM entry"));
  }

  TemporaryDirectory directory;
};

TEST_F(Guest, EndsWithAStaticConnectionOpen) {
  runHost("return");
  EXPECT_THAT(entries(), ElementsAre("1000|1"));
}

TEST_F(Guest, ExitsWhileAnotherThreadRunsAQuery) {
  runHost("exit");
  EXPECT_THAT(entries(), ElementsAre("1000|1"));
}

TEST_F(Guest, KeepsACommitOfAStaticDestructor) {
  runHost("destructor");
  EXPECT_THAT(entries(), ElementsAre("1001|-1"));
}

TEST_F(Guest, LetsAStaticDestructorReadAndWriteTableFiles) {
  runHost("index");
  Connection conn = DriverManager::getConnection(directory.url());
  EXPECT_THAT(planOf(conn, "SELECT id FROM entry WHERE id + amount = 7"), HasSubstr("BY_SUM"));
  EXPECT_THAT(rowsOf(conn, "CHECK DATABASE"), testing::IsEmpty());
}

TEST_F(Guest, RefusesInheritedHandlesAfterAFork) {
  if (hasThreadSanitizer) GTEST_SKIP() << "TSan lets no child of a process with threads start one.";
  EXPECT_EQ(runHost("fork"),
            "commit refused\nwrite refused\nread refused\nreopen refused\nown database worked\n"
            "child ended with 0\n");
  EXPECT_THAT(entries(), ElementsAre("1001|-1"));
}

TEST_F(Guest, ClosesItsDescriptorsOnExec) {
  const std::string descriptors = runHost("exec");
  EXPECT_THAT(descriptors, HasSubstr("->"));
  EXPECT_THAT(descriptors, Not(HasSubstr(directory.path().string())));
}

// Returns the value of a line of a thread's status file.
std::string statusOf(const std::filesystem::path& task, std::string_view field) {
  std::ifstream status(task / "status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field)) return line.substr(line.find('\t') + 1);
  }
  return "";
}

using GuestThreads = DatabaseTest;

TEST_F(GuestThreads, HaveNamesAndBlockSignals) {
  if (hasThreadSanitizer) GTEST_SKIP() << "TSan has a thread of its own.";
  givenNumbers(200'000);
  EXPECT_THAT(rows("SELECT COUNT(DISTINCT n % 1000) FROM numbers"), ElementsAre("1000"));
  const std::string host = statusOf("/proc/self", "Name:");
  int threads = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    const std::string name = statusOf(task, "Name:");
    const std::string blocked = statusOf(task, "SigBlk:");
    if (task.path().filename() == std::to_string(getpid()) || blocked.empty()) continue;
    ++threads;
    EXPECT_NE(name, host);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGCHLD, SIGUSR1, SIGALRM})
      EXPECT_TRUE(std::stoull(blocked, nullptr, 16) >> (signal - 1) & 1) << name << ' ' << signal;
  }
  EXPECT_GT(threads, 0);
}

}  // namespace
}  // namespace bennu::test
