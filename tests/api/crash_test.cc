// What is left after kill -9 of a process that is busy committing.
#include "support/child_process.h"
#include "support/database_test.h"

#include <csignal>

namespace bennu::test {
namespace {

// Kills a writer in full flow, and returns the last commit that it acknowledged.
int killWriter(const std::string& url) {
  ChildProcess writer({BENNU_WRITER, url, "100000000"});
  int acknowledged = 0;
  while (const std::optional<std::string> line = writer.readLine()) {
    acknowledged = std::stoi(*line);
    if (acknowledged == 100) writer.kill();
  }
  const ProcessResult result = writer.finish();
  EXPECT_EQ(result.status, -SIGKILL) << result.err;
  return acknowledged;
}

class Crash : public testing::TestWithParam<std::string> {};

TEST_P(Crash, LeavesEveryAcknowledgedCommitAndNoPartOfAnother) {
  const TemporaryDirectory directory;
  const int acknowledged = killWriter(directory.url() + ";Durability=" + GetParam());

  Connection conn = DriverManager::getConnection(directory.url());
  for (const std::string hint : {"NO_INDEX", "INDEX(entry by_amount)"}) {
    SCOPED_TRACE(hint);
    const std::string sql = "SELECT /*+ " + hint + " */ COUNT(*), SUM(amount), MAX(id) FROM entry";
    const auto [count, sum, last] = *conn.query<int, int, int>(sql).begin();
    EXPECT_GE(last, acknowledged);
    EXPECT_LE(last, acknowledged + 1);
    EXPECT_EQ(count, 2 * last);
    EXPECT_EQ(sum, 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Durability, Crash, testing::Values("disk", "process"));

}  // namespace
}  // namespace bennu::test
