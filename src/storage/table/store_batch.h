// An ordinary commit's changes, with the patches of the chunks that they land in, as one atomic
// batch.
#pragma once

#include <string>
#include <vector>

#include "storage/columnar/chunk.h"
#include "storage/kv/storage.h"
#include "storage/table/row_sink.h"

namespace bennu {

// It can serve one commit after another. Sealing waits for it from write() until clear().
class StoreBatch final : public RowSink {
 public:
  StoreBatch() = default;
  StoreBatch(const StoreBatch&) = delete;
  StoreBatch& operator=(const StoreBatch&) = delete;
  ~StoreBatch() override { clear(); }

  void write(Store& store, std::string_view key, std::string_view value) override;

  void commit(Storage& storage, Durability durability);
  void clear() noexcept;

 private:
  struct Target {
    Store* store = nullptr;
    ChunkListPtr chunks;
    Chunk* lastChunk = nullptr;
    std::uint64_t bytes = 0;
    std::uint64_t unsealedRows = 0;
  };

  Target& targetOf(Store& store);
  bool patch(Chunk& chunk, std::string_view key, std::string_view value);

  WriteBatch batch_;
  std::vector<Target> targets_;
  std::vector<Chunk*> invalidated_;
  std::vector<Chunk*> patched_;
  std::uint64_t latestSequence_ = 0;
  std::string patchKey_;
};

}  // namespace bennu
