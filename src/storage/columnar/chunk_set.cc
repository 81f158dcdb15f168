#include "storage/columnar/chunk_set.h"

#include <algorithm>

#include "storage/kv/cursor.h"

namespace bennu {
namespace {

using State = Chunk::State;

void invalidateHeader(WriteBatch& batch, const KeySpace& keySpace, std::uint64_t generation) {
  batch.put(keySpace, chunk_records::prefixOf(chunk_records::header, generation), "");
}

// Generations are never reused, so no later read has to cross these range tombstones.
void removeRecords(WriteBatch& batch, const KeySpace& keySpace, std::uint64_t generation) {
  for (const char kind : {chunk_records::patch, chunk_records::segment, chunk_records::sketch}) {
    batch.deleteRange(keySpace, KeySpan().under(chunk_records::prefixOf(kind, generation)));
  }
  batch.remove(keySpace, chunk_records::prefixOf(chunk_records::header, generation));
}

std::uint64_t generationOf(std::string_view key) {
  takeBytes(key, 1);
  return loadBigEndian(takeBytes(key, sizeof(std::uint64_t)).data(), sizeof(std::uint64_t));
}

bool overlap(const KeySpan& one, const KeySpan& other) {
  return one.low < other.high && other.low < one.high;
}

void setHeader(Chunk& chunk, ChunkHeader header) {
  chunk.isVerified = std::vector<std::atomic<bool>>(header.columns.size());
  chunk.header = std::move(header);
}

void sortByKey(std::vector<ChunkPtr>& chunks) {
  std::ranges::sort(chunks, [](const ChunkPtr& left, const ChunkPtr& right) {
    return left->span.low < right->span.low;
  });
}

}  // namespace

ChunkSet::Freeze::Freeze(ChunkSet& set)
    : set_(set), lock_(set.changeMutex_), chunks_(set.forScan()) {}

std::string ChunkSet::keySpaceNameOf(StoreId store) {
  return std::to_string(store).append(Storage::derivedSuffix);
}

ChunkSet::ChunkSet(Storage& storage, StoreId store, KeySpacePtr keySpace, Placement placement)
    : storage_(storage), store_(store), placement_(placement), keySpace_(std::move(keySpace)) {
  replaceList({});
  try {
    if (keySpace_) load();
  } catch (const SQLException&) {
    // Commits would not patch the chunks that failed to load, so the chunks must not be found the
    // next time that the database is opened.
    if (!storage.options().isReadOnly) dropKeySpace();
  }
}

void ChunkSet::load() {
  if (std::string next; keySpace_->get({&chunk_records::nextGeneration, 1}, nullptr, next)) {
    std::string_view bytes = next;
    nextGeneration_ = takeVarint(bytes);
  }
  ChunkList list;
  WriteBatch leftovers;
  Cursor cursor(*keySpace_, nullptr, Direction::Forward, /*fillsCache=*/false);
  for (bool more = cursor.start(KeySpan().under({chunk_records::header})); more;
       more = cursor.step()) {
    const std::uint64_t generation = generationOf(cursor.key());
    if (generation >= nextGeneration_) failTruncated();
    if (cursor.value().empty()) {
      removeRecords(leftovers, *keySpace_, generation);
      continue;
    }
    Chunk& chunk = *list.sealed.emplace_back(std::make_shared<Chunk>(keySpace_, generation));
    setHeader(chunk, ChunkHeader::decode(cursor.value()));
    chunk.span = chunk.header.span;
    chunk.state = State::Sealed;
  }
  findPatches(list);
  sortByKey(list.sealed);
  if (!leftovers.empty() && !storage_.options().isReadOnly) write(leftovers);
  replaceList(std::move(list));
}

// Finds out which chunks have a patch. It does not count the patches' rows, which would slow down
// opening the database. `list` must be in order of generation.
void ChunkSet::findPatches(const ChunkList& list) const {
  Cursor cursor(*keySpace_, nullptr, Direction::Forward, /*fillsCache=*/false);
  bool more = cursor.start(KeySpan().under({chunk_records::patch}));
  for (const ChunkPtr& chunk : list.sealed) {
    const std::string prefix = chunk_records::prefixOf(chunk_records::patch, chunk->generation);
    if (more && cursor.key() < prefix) more = cursor.skipTo(prefix);
    if (more && cursor.key().starts_with(prefix)) chunk->patchRows = 1;
  }
}

KeySpacePtr ChunkSet::keySpace() const {
  const std::scoped_lock lock(pointerMutex_);
  return keySpace_;
}

ChunkListPtr ChunkSet::forScan() const {
  const std::scoped_lock lock(pointerMutex_);
  return forScan_;
}

ChunkListPtr ChunkSet::forCommit() const {
  const std::scoped_lock lock(pointerMutex_);
  return forCommit_;
}

// Publishes a new list, and waits for every commit that holds the old list to finish. New commits
// proceed in the meantime.
void ChunkSet::replaceList(ChunkList list) {
  list.sealedRows = 0;
  for (const ChunkPtr& chunk : list.sealed) list.sealedRows += chunk->rows();
  ChunkListPtr forScan = std::make_shared<const ChunkList>(std::move(list));
  const auto left = std::make_shared<std::promise<void>>();
  const std::future<void> earlierCommitsFinished =
      std::exchange(commitsFinished_, left->get_future());
  ChunkListPtr forCommit(forScan.get(), [forScan, left](const ChunkList*) { left->set_value(); });
  {
    const std::scoped_lock lock(pointerMutex_);
    forScan_.swap(forScan);
    forCommit_.swap(forCommit);
  }
  forCommit = nullptr;
  if (earlierCommitsFinished.valid()) earlierCommitsFinished.wait();
}

ChunkPtr ChunkSet::begin(KeySpan span) {
  const std::scoped_lock lock(changeMutex_);
  if (isDropped_) return nullptr;
  if (!keySpace_) {
    KeySpacePtr created = storage_.createKeySpace(keySpaceNameOf(store_), placement_);
    const std::scoped_lock pointerLock(pointerMutex_);
    keySpace_ = std::move(created);
  }
  const auto chunk = std::make_shared<Chunk>(keySpace_, nextGeneration_++, std::move(span));

  // If this chunk is never finished, its invalidated header lets the next load() find and delete
  // its patch.
  WriteBatch batch;
  invalidateHeader(batch, *keySpace_, chunk->generation);
  std::string next;
  appendVarint(next, nextGeneration_);
  batch.put(*keySpace_, {&chunk_records::nextGeneration, 1}, next);
  write(batch);

  ChunkList list = *forScan();
  list.building.push_back(chunk);
  replaceList(std::move(list));
  return chunk;
}

void ChunkSet::seal(const ChunkPtr& chunk, ChunkHeader header,
                    std::span<const EncodedColumn> columns) {
  WriteBatch batch;
  for (const auto& [summary, segment, distinct] : columns) {
    if (segment.empty()) continue;
    batch.put(*chunk->keySpace, chunk_records::segmentKey(chunk->generation, summary.column),
              segment);
    batch.put(*chunk->keySpace, chunk_records::sketchKey(chunk->generation, summary.column),
              distinct.bytes());
  }
  batch.put(*chunk->keySpace, chunk_records::prefixOf(chunk_records::header, chunk->generation),
            header.encode());

  const std::scoped_lock lock(changeMutex_);
  if (chunk->state != State::Building) return;
  ChunkList list = *forScan();
  std::vector<ChunkPtr> replaced;
  std::erase_if(list.sealed, [&](const ChunkPtr& older) {
    if (overlap(older->span, chunk->span)) replaced.push_back(older);
    return overlap(older->span, chunk->span);
  });
  for (const ChunkPtr& older : replaced) invalidateHeader(batch, *keySpace_, older->generation);
  write(batch);

  setHeader(*chunk, std::move(header));
  chunk->visibleFrom = storage_.latestSequence();
  chunk->state = State::Sealed;
  std::erase(list.building, chunk);
  const auto position = static_cast<std::ptrdiff_t>(list.firstEndingAbove(chunk->span.low));
  list.sealed.insert(list.sealed.begin() + position, chunk);
  // A scan may hold the old list with a later snapshot, so the replaced chunks must be retired
  // before commits stop patching them.
  for (const ChunkPtr& older : replaced) older->state = State::Retired;
  replaceList(std::move(list));

  batch.clear();
  for (const ChunkPtr& older : replaced) {
    removeRecords(batch, *keySpace_, older->generation);
    deadRows_ += older->rows();
  }
  if (!batch.empty()) write(batch);
}

// A write that reported failure may still have stored the header, so the chunk is closed and later
// retired like any other.
void ChunkSet::abandon(Chunk& chunk) noexcept {
  const std::scoped_lock lock(changeMutex_);
  if (chunk.state == State::Building) chunk.state = State::Closing;
}

void ChunkSet::reportDamage(Chunk& chunk, bool isFileDamaged) {
  chunk.close();
  if (isFileDamaged) storage_.reportDamage(*chunk.keySpace);
}

void ChunkSet::collectGarbage() {
  // Compaction cannot get past a damaged file, so the whole key space must be dropped.
  const KeySpacePtr segments = keySpace();
  if (segments && storage_.isDamaged(*segments)) {
    return dropAll(/*isFinal=*/false);
  }
  const std::scoped_lock lock(changeMutex_);
  retireClosed(/*includesBuilding=*/false);
}

void ChunkSet::retireClosed(bool includesBuilding) {
  if (isDropped_) return;
  const ChunkListPtr current = forScan();
  std::vector<ChunkPtr> closed;
  for (const auto* chunks : {&current->sealed, &current->building}) {
    std::ranges::copy_if(*chunks, std::back_inserter(closed), [&](const ChunkPtr& chunk) {
      const State state = chunk->state;
      return state >= State::Closing || (includesBuilding && state == State::Building);
    });
  }
  if (closed.empty()) return;

  WriteBatch batch;
  for (const ChunkPtr& chunk : closed) invalidateHeader(batch, *keySpace_, chunk->generation);
  write(batch);
  for (const ChunkPtr& chunk : closed) chunk->state = State::Retired;
  std::ranges::sort(closed);
  const auto isClosed = [&](const ChunkPtr& chunk) {
    return std::ranges::binary_search(closed, chunk);
  };
  ChunkList list = *current;
  std::erase_if(list.sealed, isClosed);
  std::erase_if(list.building, isClosed);
  replaceList(std::move(list));

  batch.clear();
  for (const ChunkPtr& chunk : closed) {
    removeRecords(batch, *keySpace_, chunk->generation);
    backlog_.unsealed += chunk->rows();
    deadRows_ += chunk->rows();
  }
  write(batch);
}

void ChunkSet::reclaimSpace(const Cancellation& cancellation, bool isAtOnce) {
  constexpr std::uint64_t minRows = 100'000;
  {
    const std::scoped_lock lock(changeMutex_);
    if (deadRows_ < (isAtOnce ? 1 : std::max(minRows, forScan()->sealedRows / 8))) return;
    deadRows_ = 0;
  }
  try {
    if (const KeySpacePtr segments = keySpace()) segments->compact(cancellation);
  } catch (const SQLException& error) {
    // The next collectGarbage() deals with a damaged file.
    if (!hasCode(error, ErrorCode::Corruption)) throw;
  }
}

void ChunkSet::dropAll(bool isFinal) {
  const std::scoped_lock lock(changeMutex_);
  isDropped_ |= isFinal;
  if (!keySpace_) return;
  // A dropped store receives no more commits, so its chunks stay valid and running scans may keep
  // reading them.
  if (!isFinal) {
    for (const ChunkPtr& chunk : forScan()->sealed) chunk->close();
    retireClosed(/*includesBuilding=*/true);
  }
  for (const ChunkPtr& chunk : forScan()->building) chunk->state = State::Retired;
  dropKeySpace();
}

void ChunkSet::dropKeySpace() {
  storage_.dropKeySpace(*keySpace_);
  const std::scoped_lock lock(pointerMutex_);
  keySpace_ = nullptr;
}

}  // namespace bennu
