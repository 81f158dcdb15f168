// Tests that a partitioned table returns the same rows as a plain table, through random writes,
// archiving, restoring, dropping, reads of old snapshots and reopening of the database.
#include "extensions/arrow/files_test.h"
#include "support/seeds.h"
#include "support/twin_tables.h"

#include <fmt/ranges.h>

#include <array>

namespace bennu::test {
namespace {

constexpr int rangeCount = 4;

Lines answerOf(Connection& connection, const std::string& sql, bool isOrdered) {
  Lines lines = rowsOf(connection, sql);
  if (!isOrdered) std::ranges::sort(lines);
  return lines;
}

class Trial {
 public:
  Trial(std::uint64_t seed, int spread, std::size_t maxChunkRows)
      : twins_(seed, spread),
        spread_(spread),
        url_(fmt::format("{};Threads=3;Durability=process;ChunkRows={}", directory_.url(),
                         1 + twins_.below(maxChunkRows))) {}

  void run(int queries) {
    std::vector<std::string> ranges;
    for (int range = 0; range < rangeCount; ++range)
      ranges.push_back("PARTITION " + rangeText(range));
    const auto hashes =
        std::to_array<std::string_view>({"", "HASH (n) PARTITIONS 2, ", "HASH PARTITIONS 3, "});
    runAll(twins_.createTables(fmt::format("PARTITION BY {}RANGE (n) ({})",
                                           hashes.at(twins_.below(3)), fmt::join(ranges, ", "))));
    runAll(twins_.upsert(10 * spread_));
    for (int i = 0; i < queries && !testing::Test::HasFailure(); ++i) {
      if (twins_.oneIn(4)) change();
      compare(*writer_, twins_.query());
      if (past_ && twins_.oneIn(2)) compare(*past_, twins_.query());
    }
    runAll({"COMMIT"});
    EXPECT_THAT(rowsOf(*writer_, "CHECK DATABASE"), testing::IsEmpty()) << history_;
  }

 private:
  [[nodiscard]] int startOf(int range) const { return range * spread_ / rangeCount; }

  // Returns the bounds of a range as SQL. The first range has no lower bound, and the last has no
  // upper bound.
  [[nodiscard]] std::string rangeText(int range, std::string_view subject = "VALUES",
                                      std::string_view joint = "") const {
    const std::string low = range == 0 ? "" : fmt::format("{} <= ", startOf(range));
    const std::string high =
        range + 1 == rangeCount ? "" : fmt::format("{} < {}", joint, startOf(range + 1));
    return fmt::format("{}{}{}", low, subject, high);
  }

  void runAll(const std::vector<std::string>& statements) {
    for (const std::string& sql : statements) {
      history_ += sql.substr(0, 400) + ";\n";
      writer_->execute(sql);
    }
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
    if (twins_.oneIn(2)) {
      const std::string sql = twins_.updateOrDelete();
      runAll({onTable(sql, "subject"), onTable(sql, "oracle")});
    }
    runAll(twins_.upsert(spread_));
  }

  void drop(int range) {
    const std::string condition = rangeText(range, "n", range == 0 ? "" : " AND n");
    runAll({"DELETE FROM oracle WHERE " + condition, "COMMIT"});
    alter("DROP", range);
    alter("ADD", range);
    runAll({"COMMIT"});
    isArchived_.at(range) = false;
  }

  void change() {
    const int range = static_cast<int>(twins_.below(rangeCount));
    switch (twins_.below(16)) {
      case 0:
      case 9:
      case 10:
      case 11: return write();
      case 1: return drop(range);
      case 2: return runAll({"COMMIT", "UPDATE STATISTICS subject"});
      case 3: return runAll({"COMMIT", twins_.createIndex()});
      case 4:
        return runAll(
            {"COMMIT", fmt::format("CREATE LOCAL INDEX IF NOT EXISTS own ON subject (n DESC)")});
      case 5: return changeSchema();
      case 6: return reopen();
      case 7: return pinSnapshot();
      case 8: return moveTo(range, false);
      default: return moveTo(range, true);
    }
  }

  // Also drops the old snapshot, because later queries name columns that the snapshot lacks.
  void changeSchema() {
    past_.reset();
    const std::string sql = twins_.alter();
    runAll({"COMMIT", onTable(sql, "subject"), onTable(sql, "oracle"), "COMMIT"});
  }

  void reopen() {
    runAll({"COMMIT"});
    history_ += "-- reopen\n";
    past_.reset();
    writer_.reset();
    writer_ = DriverManager::getConnection(url_);
  }

  void pinSnapshot() {
    history_ += "-- pin a snapshot\n";
    past_ = DriverManager::getConnection(url_);
    past_->setTransactionIsolation(Isolation::RepeatableRead);
    compare(*past_, twins_.query());
  }

  void compare(Connection& connection, const TwinTables::Query& query) {
    std::string sql = onTable(query.sql, "subject");
    const Lines expected = answerOf(connection, onTable(query.sql, "oracle"), query.isOrdered);
    EXPECT_EQ(answerOf(connection, sql, query.isOrdered), expected) << history_ << sql;
    sql.insert(sql.find("*/"), " NO_COLUMNAR ");
    EXPECT_EQ(answerOf(connection, sql, query.isOrdered), expected) << history_ << sql;
  }

  TwinTables twins_;
  int spread_;
  TemporaryDirectory directory_;
  std::string url_;
  std::optional<Connection> writer_ = DriverManager::getConnection(url_);
  std::optional<Connection> past_;
  std::array<bool, rangeCount> isArchived_{};
  std::string history_;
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
