#include "storage/kv/stalled_writes.h"

#include <gmock/gmock.h>

#include <future>

#include "support/temporary_directory.h"

namespace bennu::test {
namespace {

TEST(StalledWrites, AreGivenUpOnlyByTheThreadThatEndsTheProcess) {
  const TemporaryDirectory directory;
  rocksdb::Options options;
  options.create_if_missing = true;
  std::unique_ptr<rocksdb::DB> db;
  ASSERT_TRUE(rocksdb::DB::Open(options, directory.path(), &db).ok());
  ProcessExit exit;
  const auto write = [&] {
    rocksdb::WriteBatch batch;
    EXPECT_TRUE(batch.Put("key", "value").ok());
    return writeUnlessStuck(*db, {}, batch, nullptr, exit);
  };

  exit.begin(*db);
  EXPECT_TRUE(write().ok());

  // A locked log stalls every write.
  ASSERT_TRUE(db->LockWAL().ok());
  EXPECT_TRUE(write().IsIncomplete());
  std::future<rocksdb::Status> other = std::async(std::launch::async, write);
  EXPECT_EQ(other.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  ASSERT_TRUE(db->UnlockWAL().ok());
  EXPECT_TRUE(other.get().ok());
}

}  // namespace
}  // namespace bennu::test
