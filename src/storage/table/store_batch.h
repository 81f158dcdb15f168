// Collects an ordinary (not bulk) commit's changes into one atomic write batch, together with the
// patches for the chunks that the changed rows lie in.
#pragma once

#include <string>
#include <vector>

#include "storage/columnar/chunk.h"
#include "storage/kv/storage.h"
#include "storage/table/row_sink.h"

namespace bennu {

// A batch can be reused for one commit after another. From the first write() until clear(), sealing
// of the written stores waits for the batch.
class StoreBatch final : public RowSink {
 public:
  // write() throws this once the batch has outgrown its limit.
  struct TooLarge : std::exception {};

  explicit StoreBatch(std::size_t maxBytes) : maxBytes_(maxBytes) {}
  StoreBatch(const StoreBatch&) = delete;
  StoreBatch& operator=(const StoreBatch&) = delete;
  ~StoreBatch() override { clear(); }

  void write(Store& store, std::string_view key, std::string_view value) override;

  // Returns the underlying batch, for records that must be stored together with the rows.
  [[nodiscard]] WriteBatch& records() { return batch_; }
  void commit(Storage& storage, Durability durability);
  void clear() noexcept;

 private:
  struct Target {
    Store* store = nullptr;
    ChunkListPtr chunks;
    Chunk* lastChunk = nullptr;
    std::uint64_t bytes = 0;
    std::uint64_t unsealedRows = 0;
    DeletedKeys deleted;
  };

  Target& targetOf(Store& store);
  bool patch(Chunk& chunk, std::string_view key, std::string_view value);

  std::size_t maxBytes_;
  WriteBatch batch_;
  std::vector<Target> targets_;
  std::vector<Chunk*> invalidated_;
  std::vector<Chunk*> patched_;
  std::uint64_t latestSequence_ = 0;
  std::string patchKey_;
};

}  // namespace bennu
