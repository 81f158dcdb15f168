// Tests that a partitioned table returns the same rows as a plain table, through random writes,
// archiving, restoring, dropping, reads of old snapshots and reopening of the database.
#include "extensions/arrow/files_test.h"
#include "support/seeds.h"
#include "support/twin_trial.h"

#include <fmt/ranges.h>

#include <array>

namespace bennu::test {
namespace {

constexpr int rangeCount = 4;

class Trial : public TwinTrial {
 public:
  using TwinTrial::TwinTrial;

  void run(int queries) {
    std::vector<std::string> ranges;
    for (int range = 0; range < rangeCount; ++range)
      ranges.push_back("PARTITION " + rangeText(range));
    const auto hashes =
        std::to_array<std::string_view>({"", "HASH (n) PARTITIONS 2, ", "HASH PARTITIONS 3, "});
    runAll(twins().createTables(fmt::format("PARTITION BY {}RANGE (n) ({})",
                                            hashes.at(twins().below(3)), fmt::join(ranges, ", "))));
    runAll(twins().upsert(10 * spread()));
    runQueries(queries, /*queriesForChange=*/4);
    runAll({"COMMIT"});
    EXPECT_THAT(rowsOf(writer(), "CHECK DATABASE"), testing::IsEmpty()) << history();
  }

 private:
  [[nodiscard]] int startOf(int range) const { return range * spread() / rangeCount; }

  // Returns the bounds of a range as SQL. The first range has no lower bound, and the last has no
  // upper bound.
  [[nodiscard]] std::string rangeText(int range, std::string_view subject = "VALUES",
                                      std::string_view joint = "") const {
    const std::string low = range == 0 ? "" : fmt::format("{} <= ", startOf(range));
    const std::string high =
        range + 1 == rangeCount ? "" : fmt::format("{} < {}", joint, startOf(range + 1));
    return fmt::format("{}{}{}", low, subject, high);
  }

  void alter(std::string_view action, int range) {
    runAll({fmt::format("ALTER TABLE subject {} RANGE PARTITION {}", action, rangeText(range))});
  }

  void moveTo(int range, bool archives) {
    if (std::exchange(isArchived_.at(range), archives) == archives) return;
    runAll({"COMMIT"});
    alter(archives ? "ARCHIVE" : "RESTORE", range);
  }

  void write() {
    if (twins().oneIn(2)) runOnBoth(twins().updateOrDelete());
    runAll(twins().upsert(spread()));
  }

  void drop(int range) {
    const std::string condition = rangeText(range, "n", range == 0 ? "" : " AND n");
    runAll({"DELETE FROM oracle WHERE " + condition, "COMMIT"});
    alter("DROP", range);
    alter("ADD", range);
    runAll({"COMMIT"});
    isArchived_.at(range) = false;
  }

  void change() override {
    const int range = static_cast<int>(twins().below(rangeCount));
    switch (twins().below(16)) {
      case 0:
      case 9:
      case 10:
      case 11: return write();
      case 1: return drop(range);
      case 2: return runAll({"COMMIT", "UPDATE STATISTICS subject"});
      case 3: return runAll({"COMMIT", twins().createIndex()});
      case 4:
        return runAll(
            {"COMMIT", fmt::format("CREATE LOCAL INDEX IF NOT EXISTS own ON subject (n DESC)")});
      case 5: runAll({"COMMIT"}); return changeColumns();
      case 6: runAll({"COMMIT"}); return reopen();
      case 7: return pinSnapshot();
      case 8: return moveTo(range, false);
      default: return moveTo(range, true);
    }
  }

  std::array<bool, rangeCount> isArchived_{};
};

TEST(RandomTiers, AgreeWithAPlainTableInRowGroupsOfAFewRows) {
  enableFiles();
  forEachSeed(12,
              [](std::uint64_t seed) { Trial(seed, /*spread=*/12, /*maxChunkRows=*/8).run(100); });
}

TEST(RandomTiers, AgreeWithAPlainTableInRowGroupsOfManyBlocks) {
  enableFiles();
  forEachSeed(
      6, [](std::uint64_t seed) { Trial(seed, /*spread=*/200, /*maxChunkRows=*/400).run(80); });
}

}  // namespace
}  // namespace bennu::test
