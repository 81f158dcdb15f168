#include "table/store_loader.h"
#include "table/schema_change.h"

#include <algorithm>

namespace bennu {

StoreLoader::Writer::Writer(StoreLoader& loader, Store& store)
    : target_(loader.targetOf(store)),
      file_(loader.ingestion_, store.family()),
      chunksAhead_(target_.freeze.chunks().sealed) {}

void StoreLoader::Writer::add(std::string_view key, std::string_view value) {
  file_.add(key, value);
  written_ = written_ + Extent{1, key.size() + value.size()};
  for (; !chunksAhead_.empty() && chunksAhead_.front()->span.low <= key;
       chunksAhead_ = chunksAhead_.subspan(1)) {
    if (key < chunksAhead_.front()->span.high) chunksAhead_.front()->close();
  }
}

void StoreLoader::Writer::finish() {
  file_.finish();
  target_.rows += written_.rows;
  target_.bytes += written_.bytes;
}

StoreLoader::StoreLoader(Storage& storage, std::span<Store* const> stores) : ingestion_(storage) {
  for (Store* store : stores) targets_.emplace_back(*store);
}

void StoreLoader::addAll(Store& store, ExternalSort& rows, WorkerPool& pool) {
  const std::vector<ExternalSort::Part> parts = rows.finish(mostParts(pool));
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
  finish([&] { ingestion_.commit(); });
}

void StoreLoader::commit(SchemaChange& change) {
  finish([&] { change.publish(ingestion_); });
}

void StoreLoader::finish(const std::function<void()>& ingest) {
  for (Target& target : targets_) target.freeze.retireClosed();
  ingest();
  for (Target& target : targets_) {
    target.store.changedBytes() += target.bytes;
    target.store.chunks().backlog().written += target.rows;
  }
}

}  // namespace bennu
