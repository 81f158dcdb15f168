// Interrupts the first opening of a format 1 database at each of its system calls in turn.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "faults/faulty_run.h"
#include "support/child_process.h"

namespace bennu::test {
namespace {

class Migration : public testing::TestWithParam<const char*> {
 protected:
  Migration() {
    const std::string archive = BENNU_FORMATS "/1/database.tar.gz";
    ChildProcess tar({"/bin/tar", "-xzf", archive, "-C", directory.path()});
    EXPECT_EQ(tar.finish().status, 0);
  }

  static Lines contentsOf(const std::filesystem::path& folder, std::string_view properties = "") {
    Connection connection =
        DriverManager::getConnection(fmt::format("bennu:{}{}", folder.string(), properties));
    Lines contents =
        rowsOf(connection, "SELECT table_name, column_name FROM SYSTEM.CATALOG ORDER BY 1, 2");
    for (const char* table : {"shop.every_type", "every_key", "no_key", "stock", "stock_changes"}) {
      const Lines rows = rowsOf(connection, fmt::format("SELECT * FROM {}", table));
      contents.insert(contents.end(), rows.begin(), rows.end());
    }
    return contents;
  }

  TemporaryDirectory directory;
  const std::filesystem::path released = directory.path() / "db";
  const std::filesystem::path copy = directory.path() / "copy";
};

TEST_P(Migration, LeavesTheDatabaseWhole) {
  const Lines expected = contentsOf(released, ";ReadOnly=true");
  FaultyRun plan{copy, "", GetParam(), 1, /*countsOpening=*/true};
  for (;; plan.call += GTEST_FLAG_GET(shuffle) ? 1 : 5) {
    copyFolder(released, copy);
    const bool hasFaultCome = plan.run(Lines{"CREATE SCHEMA later"}).hasFaultCome;
    ASSERT_EQ(contentsOf(copy), expected) << "call " << plan.call;
    if (!hasFaultCome) break;
  }
  EXPECT_GT(plan.call, 10);
}

INSTANTIATE_TEST_SUITE_P(Each, Migration, testing::Values("kill", "power", "error"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace bennu::test
