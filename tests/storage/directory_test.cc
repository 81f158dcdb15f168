// Tests opening directories that are new, that are shared, or that must be rejected and left
// untouched.
#include "support/child_process.h"
#include "support/database_test.h"

#include <map>

namespace bennu::test {
namespace {

class Directory : public testing::Test {
 protected:
  void createDatabase() {
    Connection conn = DriverManager::getConnection(directory.url());
    conn.execute("CREATE TABLE t (k INTEGER PRIMARY KEY)");
    conn.execute("UPSERT INTO t VALUES (1)");
    conn.commit();
  }

  // Returns the contents of every file, keyed by its path.
  [[nodiscard]] std::map<std::string, std::string> contents() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(directory.path())) {
      const std::string name = entry.path().lexically_relative(directory.path());
      files[name] = entry.is_regular_file() ? directory.read(name) : "";
    }
    return files;
  }

  [[nodiscard]] Lines fileNames() const {
    Lines names;
    for (const auto& [name, content] : contents()) names.push_back(name);
    return names;
  }

  TemporaryDirectory directory;
};

TEST_F(Directory, AMissingOneIsCreatedWithItsFormatVersion) {
  Database::open(directory.url() + "/a/b").close();
  EXPECT_EQ(directory.read("a/b/FORMAT"), "bennu 2\n");
}

TEST_F(Directory, KeepsItsDataWhenReopened) {
  createDatabase();
  Connection conn = DriverManager::getConnection(directory.url());
  EXPECT_EQ(rowsOf(conn, "SELECT k FROM t"), Lines{"1"});
}

TEST_F(Directory, ItsManifestDoesNotGrowWithItsAge) {
  Connection conn = DriverManager::getConnection(directory.url() + ";AutoCommit=true");
  conn.execute("CREATE TABLE t (k VARCHAR PRIMARY KEY, v INTEGER)");
  // Each index build creates a file, and the manifest records that file's first and last keys,
  // which take 120 KB.
  for (int round = 1; round <= 60; ++round) {
    conn.execute("UPSERT INTO t VALUES (RPAD('', 60000, 'x'), ?)", round);
    conn.execute("CREATE INDEX by_v ON t (v)");
    conn.execute("DROP INDEX by_v ON t");
  }
  conn.close();
  for (const auto& [name, content] : contents()) EXPECT_LT(content.size(), 6'000'000) << name;
  conn = DriverManager::getConnection(directory.url());
  EXPECT_EQ(rowsOf(conn, "SELECT v FROM t"), Lines{"60"});
}

TEST_F(Directory, ItsFileOfMessagesDoesNotGrowWithEachTable) {
  Connection conn = DriverManager::getConnection(directory.url());
  for (int round = 0; round < 20; ++round) {
    conn.execute("CREATE TABLE t (k INTEGER PRIMARY KEY)");
    conn.execute("DROP TABLE t");
  }
  conn.close();
  EXPECT_LT(directory.read("data/LOG").size(), 20'000);
}

TEST_F(Directory, AllSpellingsOfItsPathShareOneDatabase) {
  std::filesystem::create_directory_symlink(directory.path(), directory.path() / "link");
  Connection first = DriverManager::getConnection(directory.url() + "/db");
  first.execute("CREATE TABLE t (k INTEGER PRIMARY KEY)");
  for (const char* spelling : {"/db/", "/./db/../db", "/link/db"}) {
    Connection other = DriverManager::getConnection(directory.url() + spelling);
    EXPECT_EQ(rowsOf(other, "SELECT k FROM t"), Lines{}) << spelling;
  }
}

TEST_F(Directory, OneWithOtherFilesIsRefused) {
  directory.write("notes.txt", "mine");
  const auto before = contents();
  EXPECT_SQL_ERROR_SAYS("not a Bennu database", Database::open(directory.url()));
  EXPECT_ANY_SQL_ERROR(Database::open(directory.url() + "/notes.txt"));
  EXPECT_EQ(contents(), before);
}

TEST_F(Directory, AnotherProgramsFormatFileIsRefused) {
  directory.write("FORMAT", "something else\n");
  const auto before = contents();
  EXPECT_SQL_ERROR_SAYS("not a Bennu database", Database::open(directory.url()));
  EXPECT_EQ(contents(), before);
}

TEST_F(Directory, ANewerFormatIsRefused) {
  createDatabase();
  directory.write("FORMAT", "bennu 3\n");
  const auto before = contents();
  EXPECT_SQL_ERROR_SAYS("newer", Database::open(directory.url()));
  EXPECT_SQL_ERROR_SAYS("newer", Database::open(directory.url() + ";ReadOnly=true"));
  EXPECT_TRUE(contents() == before);
}

TEST_F(Directory, OneThatAnotherProcessHoldsIsRefusedUntilItEnds) {
  ChildProcess holder({BENNU_WRITER, directory.url(), "1"});
  ASSERT_EQ(holder.readLine(), "1") << holder.finish().err;

  // Only names are compared, because the other process may still be writing to its files.
  const Lines before = fileNames();
  EXPECT_SQL_ERROR_SAYS("another process", Database::open(directory.url()));
  EXPECT_EQ(fileNames(), before);

  holder.kill();
  holder.finish();
  EXPECT_NO_THROW(Database::open(directory.url()).close());
}

TEST_F(Directory, ReadOnlyReadsWhatAnotherProcessHolds) {
  ChildProcess holder({BENNU_WRITER, directory.url(), "1"});
  ASSERT_EQ(holder.readLine(), "1") << holder.finish().err;
  Connection reader = DriverManager::getConnection(directory.url() + ";ReadOnly=true");
  EXPECT_EQ(rowsOf(reader, "SELECT id FROM entry ORDER BY id"), (Lines{"-1", "1"}));
}

TEST_F(Directory, ReadOnlyWritesNothing) {
  EXPECT_ANY_SQL_ERROR(Database::open(directory.url() + "/missing;ReadOnly=true"));
  EXPECT_EQ(fileNames(), Lines{});

  createDatabase();
  const auto before = contents();
  Connection reader = DriverManager::getConnection(directory.url() + ";ReadOnly=true");
  EXPECT_EQ(rowsOf(reader, "SELECT k FROM t"), Lines{"1"});
  reader.close();
  EXPECT_TRUE(contents() == before);
}

}  // namespace
}  // namespace bennu::test
