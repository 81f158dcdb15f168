// Tests that a database's files are private to their owner, unless the owner shares them.
#include <gmock/gmock.h>
#include <filesystem>

#include "support/database_test.h"
#include "support/sql_errors.h"

namespace bennu::test {
namespace {

namespace fs = std::filesystem;

fs::perms sharedPermissionsOf(const fs::path& path) {
  return fs::status(path).permissions() & (fs::perms::group_all | fs::perms::others_all);
}

TEST(Privacy, ANewDatabaseAndItsBackupArePrivate) {
  const TemporaryDirectory parent;
  fs::create_directory(parent.path() / "empty");
  for (const char* name : {"new", "empty"}) {
    const fs::path path = parent.path() / name;
    const std::string backup = path.string() + ".backup";
    DriverManager::getConnection("bennu:" + path.string()).execute("BACKUP TO ?", backup);
    EXPECT_EQ(sharedPermissionsOf(path), fs::perms::none) << name;
    EXPECT_EQ(sharedPermissionsOf(backup), fs::perms::none) << name;
  }
}

TEST(Privacy, OpeningKeepsThePermissionsThatTheOwnerChose) {
  const TemporaryDirectory directory;
  DriverManager::getConnection(directory.url()).close();
  const fs::perms shared = fs::perms::group_read | fs::perms::group_exec;
  fs::permissions(directory.path(), shared, fs::perm_options::add);
  DriverManager::getConnection(directory.url()).close();
  EXPECT_EQ(sharedPermissionsOf(directory.path()), shared);
}

}  // namespace
}  // namespace bennu::test
