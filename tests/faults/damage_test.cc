// Corrupts, truncates and deletes each file of a database that was killed with commits in its log.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>
#include <random>
#include <set>

#include "extensions/arrow/files_test.h"
#include "faults/faulty_run.h"
#include "faults/workload.h"
#include "support/seeds.h"

namespace bennu::test {
namespace {

namespace fs = std::filesystem;

void flip(const fs::path& path, std::streamoff offset, int bit) {
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  const int byte = file.seekg(offset).get();
  file.seekp(offset).put(static_cast<char>(byte ^ (1 << bit)));
}

class Damage : public testing::Test {
 protected:
  // A copy of an open database has the same files that a kill would leave.
  Damage() {
    const fs::path live = directory.path() / "live";
    const Lines steps = Workload(3, 40).steps;
    EXPECT_FALSE((FaultyRun{live, smallSizes, "kill", INT_MAX}.run(steps).hasFaultCome));
    Connection connection =
        DriverManager::getConnection("bennu:" + live.string() + ";AutoCommit=true");
    connection.execute("INSERT INTO cold VALUES (1, 1)");
    connection.execute("CREATE TABLE last (k INTEGER PRIMARY KEY)");
    for (int key = 0; key < 5; ++key) connection.execute("INSERT INTO last VALUES (?)", key);
    whole = describeAll(connection);
    copyFolder(live, original);
  }

  // Applies `harm` to a copy of `file`, and returns whether reading the database reported an error.
  // If it did not, the contents must be intact.
  bool isReported(const fs::path& file, const std::function<void(const fs::path&)>& harm,
                  const std::string& properties = "") {
    copyFolder(original, copy);
    harm(copy / fs::relative(file, original));
    const std::optional<SQLException> error = catchError([&] {
      Connection connection = DriverManager::getConnection("bennu:" + copy.string() + properties);
      EXPECT_EQ(describeAll(connection), whole);
    });
    if (error) {
      EXPECT_THAT(error->getErrorCode(), testing::AnyOf(101, 103, 9004)) << error->what();
    }
    return error.has_value();
  }

  TemporaryDirectory directory;
  fs::path original = directory.path() / "original";
  fs::path copy = directory.path() / "copy";
  std::string whole;
};

TEST_F(Damage, AFlippedBitInAnyFileGivesAnErrorOrTheRightRows) {
  std::set<std::string> reportedKinds;
  forEachSeed(4, [&](std::uint64_t seed) {
    std::mt19937_64 random(seed);
    for (const fs::path& file : filesUnder(original, "")) {
      if (fs::is_empty(file)) continue;
      const auto offset = static_cast<std::streamoff>(random() % fs::file_size(file));
      const int bit = static_cast<int>(random() % 8);
      SCOPED_TRACE(fmt::format("{}, byte {}, bit {}", file.string(), offset, bit));
      const auto harm = [&](const fs::path& path) { flip(path, offset, bit); };
      if (isReported(file, harm, seed % 2 == 0 ? "" : ";ReadOnly=true"))
        reportedKinds.insert(file.has_extension() ? file.extension().string()
                                                  : file.filename().string().substr(0, 6));
    }
  });
  EXPECT_THAT(reportedKinds,
              testing::IsSupersetOf({".log", ".parquet", ".sst", "CURREN", "FORMAT", "MANIFE"}));
}

// A corrupted record length that is too large makes the rest of the file look like one torn record.
TEST_F(Damage, NoByteNearTheEndOfTheLogOrManifestDropsCommitsInSilence) {
  for (const char* kind : {".log", "MANIFEST"}) {
    const fs::path file = filesUnder(original / "data", kind).back();
    const auto size = static_cast<std::streamoff>(fs::file_size(file));
    for (std::streamoff offset = std::max<std::streamoff>(0, size - 120); offset < size; ++offset) {
      const auto harm = [&](const fs::path& path) { flip(path, offset, 4); };
      for (const char* properties : {"", ";ReadOnly=true"})
        EXPECT_TRUE(isReported(file, harm, properties)) << file << ' ' << offset << properties;
    }
  }
}

TEST_F(Damage, AnyBitOfARecordsTypeIsReported) {
  constexpr int lengthOffset = 4;
  constexpr int headerBytes = 7;
  for (const char* kind : {".log", "MANIFEST"}) {
    const fs::path file = filesUnder(original / "data", kind).back();
    std::ifstream bytes(file, std::ios::binary);
    int length = bytes.seekg(lengthOffset).get();
    length += bytes.get() << 8;
    const int secondType = headerBytes + length + headerBytes - 1;
    for (int bit = 0; bit < 8; ++bit) {
      SCOPED_TRACE(fmt::format("{}, bit {}", file.string(), bit));
      const auto harm = [&](const fs::path& path) { flip(path, secondType, bit); };
      EXPECT_TRUE(isReported(file, harm));
      EXPECT_TRUE(isReported(file, harm, ";ReadOnly=true"));
      const std::optional<SQLException> error =
          catchError([&] { Database::open("bennu:" + copy.string() + ";Salvage=true").close(); });
      EXPECT_EQ(error.has_value(), file.extension() != ".log");
    }
  }
}

TEST_F(Damage, AMissingFileGivesAnErrorOrTheRightRows) {
  int reported = 0;
  for (const fs::path& file : filesUnder(original, "")) {
    SCOPED_TRACE(file);
    for (const char* properties : {"", ";ReadOnly=true"})
      reported += isReported(file, [](const fs::path& path) { fs::remove(path); }, properties);
  }
  EXPECT_GT(reported, 10);
}

TEST_F(Damage, AFileThatIsCutShortGivesAnErrorOrTheRightRows) {
  int reported = 0;
  for (const fs::path& file : filesUnder(original, "")) {
    if (file.extension() == ".log") continue;  // A crash can also leave a truncated log.
    SCOPED_TRACE(file);
    const auto cut = [](const fs::path& path) { fs::resize_file(path, fs::file_size(path) / 2); };
    for (const char* properties : {"", ";ReadOnly=true"})
      reported += isReported(file, cut, properties);
  }
  EXPECT_GT(reported, 10);
}

TEST_F(Damage, CheckFindsAFileThatIsDeletedWhileItIsOpen) {
  Connection connection = DriverManager::getConnection("bennu:" + original.string());
  for (const fs::path& file : filesUnder(original, ".sst")) fs::remove(file);
  EXPECT_THAT(rowsOf(connection, "CHECK TABLE last"),
              testing::Contains(testing::HasSubstr(".sst")));
}

TEST_F(Damage, SalvageOpensADatabaseWithoutTheCommitsFromTheDamageOn) {
  const fs::path log = filesUnder(original, ".log").back();
  flip(log, static_cast<std::streamoff>(fs::file_size(log)) - 1, 0);
  EXPECT_SQL_ERROR(9004, (void)Database::open("bennu:" + original.string()));
  Database::open("bennu:" + original.string() + ";Salvage=true").close();
  Connection connection = DriverManager::getConnection("bennu:" + original.string());
  EXPECT_THAT(rowsOf(connection, "SELECT MAX(k) FROM last"), testing::ElementsAre("3"));
}

// A log ends in zeros if the file's new size reached the disk but its last sectors did not.
TEST_F(Damage, ALogThatEndsInZerosIsTorn) {
  {
    Connection connection =
        DriverManager::getConnection("bennu:" + original.string() + ";AutoCommit=true");
    connection.execute("CREATE TABLE wide (k INTEGER PRIMARY KEY, v VARCHAR)");
    connection.execute("INSERT INTO wide VALUES (1, 'a')");
    connection.execute("INSERT INTO wide VALUES (2, RPAD('', 100000, 'x'))");
    copyFolder(original, copy);
  }
  const fs::path log = filesUnder(copy, ".log").back();
  const std::uintmax_t size = fs::file_size(log);
  fs::resize_file(log, 10 * 4096);
  fs::resize_file(log, size);
  EXPECT_SQL_ERROR(103, (void)Database::open("bennu:" + copy.string() + ";ReadOnly=true"));
  for (const char* properties : {"", ";ReadOnly=true"}) {
    Connection connection = DriverManager::getConnection("bennu:" + copy.string() + properties);
    EXPECT_THAT(rowsOf(connection, "SELECT k FROM wide"), testing::ElementsAre("1"));
  }
}

TEST_F(Damage, ZerosAfterTheLogDoNotHideADamagedTableFile) {
  const fs::path log = filesUnder(original, ".log").back();
  fs::resize_file(log, fs::file_size(log) + 4096);
  for (const fs::path& file : filesUnder(original, ".sst"))
    fs::resize_file(file, fs::file_size(file) / 2);
  EXPECT_SQL_ERROR(9004, (void)Database::open("bennu:" + original.string() + ";ReadOnly=true"));
}

}  // namespace
}  // namespace bennu::test
