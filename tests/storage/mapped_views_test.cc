// Tests views over a RocksDB database that the test writes directly, as another program would.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rocksdb/db.h>

#include <filesystem>
#include <map>
#include <memory>
#include <random>

#include "support/database_test.h"
#include "support/seeds.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using namespace std::string_literals;

class MappedViews : public DatabaseTest {
 protected:
  MappedViews() {
    rocksdb::Options options;
    options.create_if_missing = true;
    options.info_log_level = rocksdb::InfoLogLevel::HEADER_LEVEL;
    EXPECT_TRUE(rocksdb::DB::Open(options, theirs.path(), &owner).ok());
  }

  void put(const std::string& key, const std::string& value) const {
    EXPECT_TRUE(owner->Put({}, key, value).ok());
  }

  void map(std::string_view view, std::string_view properties = "") {
    conn.execute(fmt::format("CREATE VIEW {} SOURCE = ?{}", view, properties),
                 theirs.path().string());
  }

  [[nodiscard]] auto theirFiles() const {
    std::map<std::string, std::pair<std::uintmax_t, std::filesystem::file_time_type>> files;
    for (const auto& entry : std::filesystem::directory_iterator(theirs.path()))
      files[entry.path()] = {entry.file_size(), entry.last_write_time()};
    return files;
  }

  TemporaryDirectory theirs;
  std::unique_ptr<rocksdb::DB> owner;
};

TEST_F(MappedViews, FollowAProgramThatIsRunning) {
  put("a", "1");
  map("v (k VARCHAR PRIMARY KEY, val VARBINARY)", ", FAMILY = 'default'");
  EXPECT_THAT(rows("SELECT k FROM v WHERE val = x'31'"), ElementsAre("a"));
  put("b", "2");
  EXPECT_THAT(rows("SELECT k FROM v ORDER BY k DESC"), ElementsAre("b", "a"));
  EXPECT_TRUE(owner->Delete({}, "a").ok() && owner->Flush({}).ok());
  put("c", "3");
  EXPECT_TRUE(owner->CompactRange({}, nullptr, nullptr).ok());
  EXPECT_THAT(rows("SELECT k FROM v"), ElementsAre("b", "c"));
  EXPECT_THAT(planOf(conn, "SELECT * FROM v WHERE k LIKE 'b%'"), HasSubstr("RANGE SCAN OVER V"));
  EXPECT_SQL_ERROR(505, conn.execute("DELETE FROM v"));
}

TEST_F(MappedViews, ShowNoOldValuesAfterTheOwnerHasFlushed) {
  put("k", "old");
  put("m", "old");
  map("v (k VARCHAR PRIMARY KEY, val VARCHAR)");
  EXPECT_THAT(rows("SELECT * FROM v"), ElementsAre("k|old", "m|old"));
  put("k", "new");
  EXPECT_TRUE(owner->Delete({}, "m").ok() && owner->CompactRange({}, nullptr, nullptr).ok());
  EXPECT_THAT(rows("SELECT * FROM v"), ElementsAre("k|new"));
}

TEST_F(MappedViews, FailRatherThanLeaveOutAMissingFile) {
  put("k", "1");
  map("v (k VARCHAR PRIMARY KEY, val VARCHAR)");
  EXPECT_TRUE(owner->Flush({}).ok());
  owner = nullptr;
  for (const auto& [path, stamp] : theirFiles()) {
    if (path.ends_with(".sst")) std::filesystem::remove(path);
  }
  EXPECT_SQL_ERROR_SAYS(".sst", rows("SELECT * FROM v"));
}

TEST_F(MappedViews, FindALogThatIsKeptElsewhere) {
  const TemporaryDirectory logs;
  rocksdb::Options options = owner->GetOptions();
  options.wal_dir = logs.path();
  owner = nullptr;
  std::filesystem::remove_all(theirs.path());
  ASSERT_TRUE(rocksdb::DB::Open(options, theirs.path(), &owner).ok());
  put("k", "unflushed");
  map("v (k VARCHAR PRIMARY KEY, val VARCHAR)");
  EXPECT_THAT(rows("SELECT * FROM v"), ElementsAre("k|unflushed"));
}

TEST_F(MappedViews, ReadNumbersOfEitherByteOrderAndNeverChangeTheDirectory) {
  put("u\0\0\0\1\2"s, "\2\1\0\0\xff\xfe"s);
  put("z", "too long to be these");
  owner.reset();
  const auto before = theirFiles();
  map("v (name VARCHAR, id INTEGER, little INTEGER, big SMALLINT, PRIMARY KEY (name, id))",
      ", little.BYTE_ORDER = 'LITTLE'");
  // The condition on the key makes this query a seek, which never reads the malformed entry.
  EXPECT_THAT(rows("SELECT * FROM v WHERE name = 'u'"), ElementsAre("u|258|258|-2"));
  EXPECT_SQL_ERROR(201, rows("SELECT * FROM v"));
  conn.execute("DROP VIEW v");
  EXPECT_EQ(theirFiles(), before);
}

TEST_F(MappedViews, AMissingDirectoryFailsOnlyTheStatementsThatNeedIt) {
  map("v (k VARCHAR PRIMARY KEY)");
  EXPECT_SQL_ERROR(103, map("w (k VARCHAR PRIMARY KEY)", ", FAMILY = 'other'"));
  conn.close();
  database.close();
  owner.reset();
  std::filesystem::remove_all(theirs.path());

  conn = DriverManager::getConnection(directory.url());
  EXPECT_SQL_ERROR_SAYS(theirs.path().filename().string(), rows("SELECT * FROM v"));
  conn.execute("DROP VIEW v");
  EXPECT_FALSE(std::filesystem::exists(theirs.path()));
}

TEST_F(MappedViews, RandomKeyPredicatesFindWhatAFilterFinds) {
  const std::vector<std::string> names{"", "a", "a\1", "ab", "b"};
  const std::vector<int> numbers{-32768, -256, -1, 0, 1, 255, 256, 32767};
  for (const std::string& name : names) {
    for (const int number : numbers)
      put(name + '\0' + static_cast<char>(number >> 8) + static_cast<char>(number), "");
  }
  map("big (s VARCHAR, n SMALLINT, PRIMARY KEY (s, n))");
  map("little (s VARCHAR, n SMALLINT, PRIMARY KEY (s, n))", ", BYTE_ORDER = 'LITTLE'");

  forEachSeed(200, [&](std::uint64_t seed) {
    std::mt19937_64 random(seed);
    const auto pick = [&](const auto& choices) { return choices[random() % choices.size()]; };
    const std::array comparisons{"=", "=", "<", "<=", ">", ">=", "<>"};
    const std::string predicate =
        fmt::format("s {} '{}' {} n {} {}", pick(comparisons), pick(names),
                    pick(std::array{"AND", "AND", "OR"}), pick(comparisons), pick(numbers));
    const char* view = seed % 2 == 0 ? "big" : "little";
    EXPECT_EQ(
        rows(fmt::format("SELECT * FROM {} WHERE {}", view, predicate)),
        rows(fmt::format("SELECT * FROM (SELECT * FROM {} LIMIT 1000) WHERE {}", view, predicate)))
        << predicate;
  });
}

}  // namespace
}  // namespace bennu::test
