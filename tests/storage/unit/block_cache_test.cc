#include <gmock/gmock.h>

#include <string>

#include "storage/kv/storage.h"
#include "storage/kv/write_batch.h"
#include "support/eventually.h"
#include "support/temporary_directory.h"

namespace bennu::test {
namespace {

TEST(BlockCache, FreesAPinnedBlockOfADeletedFileAfterItsLastReader) {
  constexpr std::size_t valueBytes = 1'000'000;
  const TemporaryDirectory directory;
  Storage storage({.directory = directory.path(), .cacheBytes = 100 * valueBytes});
  const KeySpacePtr space = storage.createKeySpace("values", Placement::Own);
  const auto store = [&](const std::string& value) {
    WriteBatch batch;
    batch.put(*space, "key", value);
    storage.write(batch, Durability::Process);
    space->compact(Cancellation());
  };

  const std::string old(valueBytes, 'a');
  store(old);
  {
    PinnedValue pinned;
    ASSERT_TRUE(space->get("key", nullptr, pinned, /*fillsCache=*/true));
    store("new");
    EXPECT_GT(storage.usage().cacheBytes, valueBytes);
    EXPECT_TRUE(pinned.view() == old);
  }
  EXPECT_TRUE(eventually([&] { return storage.usage().cacheBytes < valueBytes; }));
}

}  // namespace
}  // namespace bennu::test
