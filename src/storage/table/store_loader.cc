#include "storage/table/store_loader.h"

#include <algorithm>

#include "storage/codec/row_key.h"
#include "storage/kv/cursor.h"

namespace bennu {

StoreLoader::Writer::Writer(StoreLoader& loader, Store& store)
    : target_(loader.targetOf(store)),
      file_(loader.ingestion_, store.keySpace()),
      chunksAhead_(target_.freeze.chunks().sealed) {
  const std::scoped_lock lock(target_.mutex);
  if (target_.sampled) keySample_.emplace(*target_.sampled, Store::keySampleWidth);
}

void StoreLoader::Writer::add(std::string_view key, std::string_view value) {
  constexpr std::size_t maxKeySampleBytes = std::size_t{16} << 20;
  file_.add(key, value);
  if (key.front() != rowSpace) return;
  if (value.empty()) deleted_.add(key);
  if (keySample_ && (value.empty() || keySample_->bytesHeld() > maxKeySampleBytes))
    keySample_.reset();
  if (keySample_) keySample_->add(key, value.size());
  written_ = written_ + DataSize{1, key.size() + value.size()};
  for (; !chunksAhead_.empty() && chunksAhead_.front()->span.low <= key;
       chunksAhead_ = chunksAhead_.subspan(1)) {
    if (key < chunksAhead_.front()->span.high) chunksAhead_.front()->close();
  }
}

void StoreLoader::Writer::finish() {
  file_.finish();
  target_.rows += written_.rows;
  target_.bytes += written_.bytes;
  const std::scoped_lock lock(target_.mutex);
  target_.deleted.push_back(deleted_);
  if (!keySample_) {
    target_.sampled = nullptr;
  } else if (written_.rows > 0) {
    target_.keySampleParts.emplace(keySample_->firstKey(), *keySample_);
  }
}

std::optional<Guideposts> StoreLoader::Target::keySample() const {
  if (!sampled) return std::nullopt;
  GuidepostBuilder whole(*sampled, Store::keySampleWidth);
  for (const auto& [firstKey, part] : keySampleParts) whole.append(part);
  // A key space's size includes eight more bytes for each key.
  return whole.finish(bytes + rows * sizeof(std::uint64_t));
}

StoreLoader::StoreLoader(Storage& storage, std::span<Store* const> stores) : ingestion_(storage) {
  for (Store* store : stores) targets_.emplace_back(*store);
}

void StoreLoader::sampleKeysIfEmpty(Store& store, const RowLayout& layout) {
  Cursor cursor(store.keySpace(), nullptr, Direction::Forward, /*fillsCache=*/false);
  if (!cursor.start(KeySpan().under({rowSpace}))) targetOf(store).sampled = &layout;
}

void StoreLoader::addAll(Store& store, ExternalSort& rows, WorkerPool& pool) {
  const std::vector<ExternalSort::Part> parts = rows.finish(maxParts(pool));
  pool.forEach(parts.size(), [&](std::size_t part) {
    Writer writer(*this, store);
    for (ExternalSort::Reader reader(rows, parts[part]); reader.next();) {
      writer.add(reader.key(), reader.value());
    }
    writer.finish();
  });
}

StoreLoader::Target& StoreLoader::targetOf(Store& store) {
  return *std::ranges::find(targets_, &store, [](const Target& each) { return &each.store; });
}

void StoreLoader::retireChunks(Store& store, const KeySpan& span) {
  for (const ChunkPtr& chunk : targetOf(store).freeze.chunks().sealed) {
    if (span.contains(chunk->span.low)) chunk->close();
  }
}

void StoreLoader::commit() {
  commit([](Ingestion& rows) { rows.commit(); });
}

void StoreLoader::commit(absl::FunctionRef<void(Ingestion&)> ingest) {
  for (Target& target : targets_) target.freeze.retireClosed();
  ingest(ingestion_);
  for (Target& target : targets_) {
    target.store.exchangeKeySample(target.keySample());
    target.store.changedBytes() += target.bytes;
    for (const DeletedKeys& keys : target.deleted) target.store.deletedRanges().add(keys);
    target.store.chunks().backlog().written += target.rows;
  }
}

}  // namespace bennu
