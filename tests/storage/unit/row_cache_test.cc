// Tests the row cache through the key spaces that use it, against a std::map.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <map>
#include <random>

#include "storage/kv/cached_cursor.h"
#include "storage/kv/ingestion.h"
#include "storage/kv/storage.h"
#include "support/seeds.h"

namespace bennu::test {
namespace {

using Rows = std::map<std::string, std::string>;
using RowList = std::vector<std::pair<std::string, std::string>>;

RowList readSpan(const KeySpace& space, const Snapshot* snapshot, const KeySpan& span,
                 Direction direction) {
  RowList rows;
  CachedCursor cursor(space, snapshot, direction, /*fillsCache=*/true);
  for (bool more = cursor.start(span); more; more = cursor.step())
    rows.emplace_back(cursor.key(), cursor.value());
  if (direction == Direction::Backward) std::ranges::reverse(rows);
  return rows;
}

class Trial {
 public:
  explicit Trial(std::uint64_t seed)
      : random_(seed),
        storage_({.cacheBytes = std::size_t{seed % 3 == 0 ? 256U : 65'536U} << 10}),
        space_(storage_.createKeySpace("1", seed % 2 == 0 ? Placement::Own : Placement::Shared)) {}

  // Returns the number of lookups that the cache answered.
  int run() {
    write(1500);
    for (int step = 0; step < 1200 && !testing::Test::HasFailure(); ++step) {
      if (below(4) == 0) write(below(10) == 0 ? 150 : 2);
      if (below(400) == 0) ingest();
      if (below(60) == 0) deleteRun();
      if (below(40) == 0) older_ = {storage_.snapshot(), rows_};
      read(below(2) == 0 ? nullptr : latest(), rows_);
      if (older_.first) read(older_.first.get(), older_.second);
    }
    return hits_;
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  // Keys share long prefixes, and some are prefixes of others.
  std::string key() {
    const std::size_t number = below(3000);
    return fmt::format("\1{}{:03}{}", number < 1000 ? "a long prefix that keys share" : "b",
                       number / 3, std::string(number % 3, '\0'));
  }

  std::string value() {
    const std::size_t size = below(200) == 0 ? below(20'000) : below(30);
    return std::string(size, 'v') + std::to_string(++version_);
  }

  const Snapshot* latest() { return (latest_ = storage_.snapshot()).get(); }

  void write(std::size_t count) {
    WriteBatch batch;
    for (; count > 0; --count) {
      const std::string written = key();
      if (below(4) == 0) {
        batch.remove(*space_, written);
        rows_.erase(written);
      } else {
        batch.put(*space_, written, rows_[written] = value());
      }
    }
    storage_.write(batch, Durability::Process);
  }

  // Deletes neighbouring rows one at a time, as a queue does.
  void deleteRun() {
    auto row = rows_.lower_bound(key());
    for (std::size_t count = below(200); count > 0 && row != rows_.end(); --count) {
      WriteBatch batch;
      batch.remove(*space_, row->first);
      storage_.write(batch, Durability::Process);
      row = rows_.erase(row);
      if (row != rows_.end()) lookUp(row->first, nullptr, rows_);
    }
  }

  void ingest() {
    Ingestion ingestion(storage_);
    Ingestion::Writer writer(ingestion, *space_);
    const std::string written = key();
    writer.add(written, rows_[written] = value());
    writer.finish();
    ingestion.commit();
  }

  void lookUp(const std::string& wanted, const Snapshot* snapshot, const Rows& rows) {
    std::string found;
    hits_ += space_->cachedRows()->find(wanted, snapshot, found) == CachedRows::Found::Row;
    EXPECT_EQ(space_->get(wanted, snapshot, found) ? found : "",
              rows.contains(wanted) ? rows.at(wanted) : "");
  }

  void read(const Snapshot* snapshot, const Rows& rows) {
    lookUp(key(), snapshot, rows);
    const std::string low = key();
    auto end = rows.lower_bound(low);
    for (std::size_t count = below(150); count > 0 && end != rows.end(); --count) ++end;
    const KeySpan span{low, end == rows.end() ? "\2" : end->first};
    EXPECT_TRUE(readSpan(*space_, snapshot, span,
                         below(2) == 0 ? Direction::Forward : Direction::Backward) ==
                RowList(rows.lower_bound(low), end));
  }

  std::mt19937_64 random_;
  Storage storage_;
  KeySpacePtr space_;
  Rows rows_;
  SnapshotPtr latest_;
  std::pair<SnapshotPtr, Rows> older_;
  int version_ = 0;
  int hits_ = 0;
};

TEST(RowCache, AgreesWithAMapAtEverySnapshot) {
  int hits = 0;
  forEachSeed(12, [&](std::uint64_t seed) { hits += Trial(seed).run(); });
  EXPECT_GT(hits, 1000);
}

// Each writer moves amounts between its own rows, which share their pages with those of the others.
TEST(RowCache, ShowsNoHalfOfAWriteWhilePagesAreLoadedAndEvicted) {
  constexpr int writers = 3;
  constexpr int keys = 900;
  for (const std::size_t cacheBytes : {std::size_t{40} << 10, std::size_t{64} << 20}) {
    Storage storage({.cacheBytes = cacheBytes});
    const KeySpacePtr space = storage.createKeySpace("1", Placement::Own);
    const auto keyOf = [](std::size_t number) { return fmt::format("\1{:04}", number); };
    const auto transfer = [&](int writer) {
      std::mt19937 random(writer);
      std::vector<int> amounts(keys);
      for (int step = 0; step < 8000; ++step) {
        WriteBatch batch;
        std::size_t last = 0;
        for (const int change : {1, -1}) {
          last = random() % (keys / writers) * writers + writer;
          amounts[last] += change;
          amounts[last] == 0 ? batch.remove(*space, keyOf(last))
                             : batch.put(*space, keyOf(last), std::to_string(amounts[last]));
        }
        storage.write(batch, Durability::Process);
        std::string value;
        ASSERT_EQ(space->get(keyOf(last), nullptr, value) ? std::stoi(value) : 0, amounts[last]);
      }
    };
    std::atomic<int> running = writers;
    std::vector<std::future<void>> threads;
    for (int writer = 0; writer < writers; ++writer) {
      threads.push_back(std::async(std::launch::async, [&, writer] {
        transfer(writer);
        --running;
      }));
    }
    for (int round = 0; running > 0 && !HasFailure(); ++round) {
      const SnapshotPtr snapshot = storage.snapshot();
      int total = 0;
      for (const auto& [key, amount] :
           readSpan(*space, snapshot.get(), {"\1", "\2"},
                    round % 2 == 0 ? Direction::Forward : Direction::Backward))
        total += std::stoi(amount);
      EXPECT_EQ(total, 0);
    }
    for (std::future<void>& thread : threads) thread.get();
    EXPECT_LT(storage.usage().rowCacheBytes, cacheBytes);
  }
}

}  // namespace
}  // namespace bennu::test
