#include "storage/table/store_batch.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>

#include "storage/codec/row_key.h"
#include "storage/table/store.h"

namespace bennu {

StoreBatch::Target& StoreBatch::targetOf(Store& store) {
  const auto found = std::ranges::find(targets_, &store, &Target::store);
  return found != targets_.end() ? *found
                                 : targets_.emplace_back(&store, store.chunks().forCommit());
}

void StoreBatch::write(Store& store, std::string_view key, std::string_view value) {
  if (batch_.bytes() > maxBytes_) throw TooLarge();
  value.empty() ? batch_.remove(store.keySpace(), key) : batch_.put(store.keySpace(), key, value);

  if (key.front() != rowSpace) return;

  Target& target = targetOf(store);
  target.bytes += key.size() + value.size();
  if (value.empty()) target.deleted.add(key);
  if (!target.lastChunk || !target.lastChunk->span.contains(key)) {
    target.lastChunk = target.chunks->find(key);
  }
  bool isPatched = target.lastChunk && patch(*target.lastChunk, key, value);
  for (const ChunkPtr& chunk : target.chunks->building) {
    if (chunk->span.contains(key)) isPatched |= patch(*chunk, key, value);
  }
  target.unsealedRows += !isPatched;
}

// Adds the write to the chunk's patch. Returns false if the chunk accepts no more patches. If the
// chunk is closing, the batch invalidates its header instead.
bool StoreBatch::patch(Chunk& chunk, std::string_view key, std::string_view value) {
  if (chunk.state == Chunk::State::Sealed && chunk.isOverfull()) chunk.close();
  const Chunk::State state = chunk.state;
  if (state == Chunk::State::Retired) return false;
  if (state == Chunk::State::Closing) {
    if (invalidated_.empty() || invalidated_.back() != &chunk) {
      chunk_records::setPrefix(patchKey_, chunk_records::header, chunk.generation);
      batch_.put(*chunk.keySpace, patchKey_, "");
      invalidated_.push_back(&chunk);
    }
    return false;
  }
  if (patched_.empty() || patched_.back() != &chunk)
    patched_.emplace_back(&chunk)->patchCache.beginWrite();
  ++chunk.patchRows;
  chunk_records::setPrefix(patchKey_, chunk_records::patch, chunk.generation);
  batch_.put(*chunk.keySpace, patchKey_.append(key), value);
  return true;
}

void StoreBatch::commit(Storage& storage, Durability durability) {
  // Even a write that fails may become visible, so the sequence number is noted in either case.
  const absl::Cleanup noteSequence = [&] { latestSequence_ = storage.latestSequence(); };
  storage.write(batch_, durability);
  for (Chunk* chunk : invalidated_) chunk->state = Chunk::State::Retired;
  for (const Target& target : targets_) {
    target.store->changedBytes() += target.bytes;
    target.store->deletedRanges().add(target.deleted);
    target.store->chunks().backlog().written += target.unsealedRows;
  }
}

void StoreBatch::clear() noexcept {
  for (Chunk* chunk : patched_) chunk->patchCache.endWrite(latestSequence_);
  patched_.clear();
  batch_.clear();
  invalidated_.clear();
  targets_.clear();
}

}  // namespace bennu
