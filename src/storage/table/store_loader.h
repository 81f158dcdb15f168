// Writes rows to stores as sorted files, which is far quicker than a batch for many of them.
#pragma once

#include <atomic>
#include <deque>
#include <map>

#include "base/common/external_sort.h"
#include "base/common/worker_pool.h"
#include "storage/kv/ingestion.h"
#include "storage/table/store.h"

namespace bennu {

class SchemaChange;

// The rows go round the patches, so it retires the chunks that they land in. While it lives, no
// commit may write to its stores, and none of them is sealed.
class StoreLoader {
  struct Target;

 public:
  // For one thread. The keys of two writers to one store must not interleave.
  class Writer {
   public:
    Writer(StoreLoader& loader, Store& store);

    // Keys must rise. An empty value deletes its row.
    void add(std::string_view key, std::string_view value);
    void finish();

   private:
    Target& target_;
    Ingestion::Writer file_;
    std::span<const ChunkPtr> chunksAhead_;
    DataSize written_;
    std::optional<GuidepostBuilder> keySample_;
  };

  StoreLoader(Storage& storage, std::span<Store* const> stores);

  // So many parts are written at once. Each makes a file, and many small ones would stall writes.
  [[nodiscard]] static std::size_t maxParts(const WorkerPool& pool) {
    return std::min<std::size_t>(pool.parallelism(), 8);
  }

  // Before any writer is made: if the store has no rows, it is left with a survey.
  void sampleKeysIfEmpty(Store& store, const RowLayout& layout);

  // Writes all that has been sorted, in parallel. Its keys must be distinct.
  void addAll(Store& store, ExternalSort& rows, WorkerPool& pool);

  // For rows that go some other way at the same moment: retires the chunks that start in `span`.
  void retireChunks(Store& store, const KeySpan& span);

  // Stores every row, durably, or throws and stores none.
  void commit();
  // The same, as part of a change to the catalog, which it publishes.
  void commit(SchemaChange& change);

 private:
  struct Target {
    explicit Target(Store& loaded) : store(loaded), freeze(loaded.chunks()) {}

    [[nodiscard]] std::optional<Guideposts> keySample() const;

    Store& store;
    ChunkSet::Freeze freeze;
    std::atomic<std::uint64_t> rows = 0;
    std::atomic<std::uint64_t> bytes = 0;
    std::mutex keySampleMutex;
    const RowLayout* sampled = nullptr;                      // Null if there is to be no survey.
    std::map<std::string, GuidepostBuilder> keySampleParts;  // By their first keys.
  };

  [[nodiscard]] Target& targetOf(Store& store);
  void finish(const std::function<void()>& ingest);

  std::deque<Target> targets_;
  Ingestion ingestion_;
};

}  // namespace bennu
