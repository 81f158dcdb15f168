// Writes rows to stores by ingesting sorted files, which is far faster than a write batch when
// there are many rows.
#pragma once

#include <absl/functional/function_ref.h>
#include <atomic>
#include <deque>
#include <map>

#include "base/common/external_sort.h"
#include "base/common/worker_pool.h"
#include "storage/kv/ingestion.h"
#include "storage/table/store.h"

namespace bennu {

// Ingested rows bypass the patches, so the loader retires the chunks that the rows lie in. While
// the loader exists, no commit may write to its stores, and none of those stores is sealed.
class StoreLoader {
  struct Target;

 public:
  // Writes one sorted file, on one thread. The keys of two writers to the same store must not
  // interleave.
  class Writer {
   public:
    Writer(StoreLoader& loader, Store& store);

    // Keys must be added in ascending order. An empty value deletes the row.
    void add(std::string_view key, std::string_view value);
    void finish();

   private:
    Target& target_;
    Ingestion::Writer file_;
    std::span<const ChunkPtr> chunksAhead_;
    DataSize written_;
    DeletedKeys deleted_;
    std::optional<GuidepostBuilder> keySample_;
  };

  StoreLoader(Storage& storage, std::span<Store* const> stores);

  // Returns the maximum number of parts to write in parallel. Each part makes a file, and many
  // small files would cause RocksDB write stalls.
  [[nodiscard]] static std::size_t maxParts(const WorkerPool& pool) {
    return std::min<std::size_t>(pool.parallelism(), 8);
  }

  // If the store has no rows, makes the load leave a key sample in it. Call this before creating
  // any writer.
  void sampleKeysIfEmpty(Store& store, const RowLayout& layout);

  // Writes all the sorted rows, in parallel. Their keys must be distinct.
  void addAll(Store& store, ExternalSort& rows, WorkerPool& pool);

  // Retires the chunks that start in `span`. Use this when the same atomic step removes the rows of
  // `span` by other means, such as a range tombstone.
  void retireChunks(Store& store, const KeySpan& span);

  // Stores every row durably, or throws and stores none.
  void commit();
  // Works like commit(), but leaves it to `ingest` to commit the ingestion, so that other changes
  // can be part of the same atomic step.
  void commit(absl::FunctionRef<void(Ingestion&)> ingest);

 private:
  struct Target {
    explicit Target(Store& loaded) : store(loaded), freeze(loaded.chunks()) {}

    [[nodiscard]] std::optional<Guideposts> keySample() const;

    Store& store;
    ChunkSet::Freeze freeze;
    std::atomic<std::uint64_t> rows = 0;
    std::atomic<std::uint64_t> bytes = 0;
    std::mutex mutex;
    // The layout of the rows that are sampled, or null if no key sample is being taken.
    const RowLayout* sampled = nullptr;
    // Each writer's part of the key sample, ordered by its first key.
    std::map<std::string, GuidepostBuilder> keySampleParts;
    std::vector<DeletedKeys> deleted;  // The keys that each writer has deleted.
  };

  [[nodiscard]] Target& targetOf(Store& store);

  std::deque<Target> targets_;
  Ingestion ingestion_;
};

}  // namespace bennu
