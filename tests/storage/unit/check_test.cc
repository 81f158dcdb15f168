// Tests that CHECK TABLE and CHECK DATABASE find faults that are written directly into storage.
#include <bennu/bennu.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>
#include <functional>
#include <set>

#include "storage/kv/cursor.h"
#include "storage/kv/storage.h"
#include "support/temporary_directory.h"

namespace bennu::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Check : public testing::Test {
 protected:
  // Ids are assigned in order: the table gets 1, its rows 2, the commit 3 and the index 4.
  static constexpr const char* rows = "2";
  static constexpr const char* entries = "4";

  Check() {
    Connection conn = connect();
    conn.execute(
        "CREATE TABLE t (k TINYINT PRIMARY KEY, u TINYINT, v TINYINT) COMPRESSION = 'NONE'");
    conn.execute("CREATE UNIQUE INDEX i ON t (u) INCLUDE (v)");
    conn.execute("UPSERT INTO t VALUES (1, 11, 21), (2, 12, 22), (3, 13, 23)");
  }

  [[nodiscard]] Connection connect() const {
    return DriverManager::getConnection(directory.url() + ";AutoCommit=true");
  }

  using Edit = std::function<void(std::string& key, std::string& value)>;

  // Rewrites the first entry of the column family `name`. If `edit` empties the value, the entry is
  // deleted, and if it changes the key, the entry is copied.
  void plant(const std::string& name, const Edit& edit) const {
    Storage storage({.directory = directory.path(), .cacheBytes = 1 << 20});
    const auto families = storage.takeOpenedKeySpaces();
    const KeySpace& family = *families.at(name);
    Cursor cursor(family, nullptr, Direction::Forward);
    ASSERT_TRUE(cursor.start({"", "\xFF"}));
    std::string key(cursor.key());
    std::string value(cursor.value());
    edit(key, value);
    WriteBatch batch;
    value.empty() ? batch.remove(family, key) : batch.put(family, key, value);
    storage.write(batch, Durability::Disk);
  }

  // Returns the faults that CHECK DATABASE finds. If `mends` is set, also runs each suggested
  // remedy as SQL, and expects the table to be sound afterwards.
  [[nodiscard]] std::vector<std::string> faults(bool mends = true) const {
    Connection conn = connect();
    std::vector<std::string> found;
    std::set<std::string> remedies;
    for (const auto& [table, index, fault, remedy] :
         conn.query<std::string, std::optional<std::string>, std::string, std::string>(
             "CHECK DATABASE")) {
      found.push_back(fmt::format("{}|{}|{}", table, index.value_or(""), fault));
      remedies.insert(remedy);
    }
    if (!mends) return found;
    for (const std::string& remedy : remedies) conn.execute(remedy);
    EXPECT_FALSE(conn.createStatement().executeQuery("CHECK TABLE t").next());
    return found;
  }

  TemporaryDirectory directory;
};

TEST_F(Check, FindsNothingInASoundDatabase) { EXPECT_THAT(faults(), IsEmpty()); }

TEST_F(Check, FindsAMissingEntry) {
  plant(entries, [](std::string& /*key*/, std::string& value) { value.clear(); });
  EXPECT_THAT(faults(), ElementsAre("T|I|The entry (U) = (11) for the row (K) = (1) is missing."));
}

TEST_F(Check, FindsAnEntryWithNoRow) {
  plant(rows, [](std::string& /*key*/, std::string& value) { value.clear(); });
  EXPECT_THAT(faults(), ElementsAre(HasSubstr("(K) = (1) should not be there")));
}

TEST_F(Check, FindsAStaleIncludedColumn) {
  plant(entries, [](std::string& /*key*/, std::string& value) { value.back() += 2; });
  EXPECT_THAT(faults(), ElementsAre(HasSubstr("has other values than the row")));
}

TEST_F(Check, FindsTwoRowsWithOneUniqueValue) {
  plant(rows, [](std::string& key, std::string& /*value*/) { key.back() += 8; });
  EXPECT_THAT(faults(false), ElementsAre(HasSubstr("(K) = (9) is missing"),
                                         HasSubstr("More than one row has (U) = (11)")));
}

TEST_F(Check, FindsARowThatCannotBeRead) {
  plant(rows, [](std::string& /*key*/, std::string& value) { value.pop_back(); });
  EXPECT_THAT(faults(false), ElementsAre(HasSubstr("T||Stored data is damaged")));
}

TEST_F(Check, FindsSegmentsThatDifferFromTheirRows) {
  {
    Connection conn = DriverManager::getConnection(directory.url() + ";ChunkRows=4");
    conn.execute("DROP INDEX i");
    conn.commit();
    conn.execute("UPDATE STATISTICS t");
  }
  plant(rows, [](std::string& /*key*/, std::string& value) { value.back() += 2; });
  EXPECT_THAT(faults(),
              ElementsAre("T||The segments of 3 rows from (K) = (1) differ from their rows."));
}

TEST_F(Check, FindsADamagedFileThoughItsBlocksAreCached) {
  Connection conn = connect();
  EXPECT_EQ(*conn.query<int>("SELECT /*+ NO_INDEX */ SUM(v) FROM t").begin(), std::tuple(66));
  for (const auto& entry : std::filesystem::directory_iterator(directory.path() / "data")) {
    std::fstream file(entry.path());
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    // These bytes are the fields of the first row, which are adjacent only in the table's file.
    const std::size_t at =
        entry.path().extension() == ".sst" ? bytes.find("\x09\x16\x0D\x2A") : std::string::npos;
    if (at != std::string::npos) file.seekp(static_cast<std::streamoff>(at)).put('x');
  }
  EXPECT_THAT(faults(false), ElementsAre(AllOf(HasSubstr("T||"), HasSubstr("checksum"))));
}

}  // namespace
}  // namespace bennu::test
