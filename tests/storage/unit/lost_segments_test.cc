// Tests records in the segments' column family that are missing or wrong, although RocksDB's own
// checksums are valid.
#include <bennu/bennu.h>
#include <gmock/gmock.h>

#include "storage/columnar/chunk.h"
#include "storage/kv/cursor.h"
#include "storage/kv/storage.h"
#include "support/scan_counts.h"
#include "support/temporary_directory.h"

namespace bennu::test {
namespace {

struct Fault {
  char record;
  bool deletes;
};

// Deletes the second record of the kind that `fault` names, or changes one bit of that record.
void plant(const std::filesystem::path& directory, Fault fault) {
  Storage storage({.directory = directory, .cacheBytes = 1 << 20});
  for (const auto& [name, family] : storage.takeOpenedKeySpaces()) {
    if (!name.ends_with(".segments")) continue;
    Cursor cursor(*family, nullptr, Direction::Forward);
    ASSERT_TRUE(cursor.start(KeySpan().under({fault.record})) && cursor.step());
    std::string value(cursor.value());
    value.back() ^= 1;
    WriteBatch batch;
    fault.deletes ? batch.remove(*family, cursor.key()) : batch.put(*family, cursor.key(), value);
    storage.write(batch, Durability::Disk);
  }
}

class LostSegments : public testing::TestWithParam<Fault> {};

TEST_P(LostSegments, ChangeNoAnswerAndAreMadeAgain) {
  const TemporaryDirectory directory;
  const std::string url = directory.url() + ";AutoCommit=true;ChunkRows=100";
  {
    Connection conn = DriverManager::getConnection(url);
    conn.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)");
    conn.execute("UPSERT INTO t VALUES (0, 1)");
    for (int count = 1; count < 512; count *= 2) {
      conn.execute("UPSERT INTO t SELECT k + ?, v + 1 FROM t", count);
    }
    conn.execute("UPDATE STATISTICS t");
  }
  plant(directory.path(), GetParam());

  Connection conn = DriverManager::getConnection(url);
  const std::string sql = "SELECT SUM(k), SUM(v) FROM t";
  const auto totals = [&] { return *conn.query<int, int>(sql).begin(); };
  EXPECT_EQ(totals(), std::tuple(130'816, 2816));
  conn.execute("UPDATE STATISTICS t");
  EXPECT_EQ(scanCountsOf(conn, sql).fromRows, 0);
  EXPECT_EQ(totals(), std::tuple(130'816, 2816));
}

INSTANTIATE_TEST_SUITE_P(Faults, LostSegments,
                         testing::Values(Fault{chunk_records::segment, true},
                                         Fault{chunk_records::segment, false},
                                         Fault{chunk_records::header, true},
                                         Fault{chunk_records::header, false}));

}  // namespace
}  // namespace bennu::test
